#pragma once

#include "model/trace/rows.h"

#include <array>
#include <bit>
#include <span>
#include <tuple>
#include <vector>

namespace wakeline {

/// Counts of waits by length, in four bins for each power of ten.
struct WaitHistogram {
    static constexpr std::size_t binsPerDecade = 4;
    static constexpr std::size_t binCount = 19 * binsPerDecade;

    /// The shortest length in a bin; for `binCount`, the longest there can be.
    static Duration edge(std::size_t bin) { return table.edges[bin]; }

    static std::size_t binOf(Duration length) {
        // A doubling crosses at most two edges.
        const std::size_t bin = table.firstBinOfWidth[std::bit_width(static_cast<std::uint64_t>(length))];
        return std::min(binCount - 1,
                        bin + (length >= edge(bin + 1) ? 1U : 0U) + (length >= edge(bin + 2) ? 1U : 0U));
    }

    std::array<std::uint64_t, binCount> counts{};

private:
    struct Table {
        std::array<Duration, binCount + 2> edges{};
        /// The bin of the least length that has so many bits.
        std::array<std::uint8_t, 64> firstBinOfWidth{};

        Table();
    };
    static const Table table;
};

struct WaitDistribution {
    static constexpr std::size_t stretches = 200;

    /// Of the exact waits, as are the peaks.
    WaitHistogram histogram;
    /// By Bound.
    std::array<std::uint64_t, 4> counts{};
    /// The longest wait that starts in each of the range's equal stretches, so that no peak is averaged away.
    std::vector<StateRef> peaks;

    [[nodiscard]] std::uint64_t count(Bound bound) const { return counts[static_cast<std::size_t>(bound)]; }
};

struct RankedWait {
    Duration length = -1;
    EventId event = 0;
    StateRef state;

    /// Longer comes first, then earlier.
    bool operator<(const RankedWait& other) const {
        return std::tie(other.length, event) < std::tie(length, other.event);
    }
};

/// One worker's share of a distribution. Waits may come in any order.
class WaitTally {
public:
    explicit WaitTally(TimeRange range);

    void add(StateRef wait, EventId start, TimeRange times, Bound bound) {
        ++counts_[static_cast<std::size_t>(bound)];
        if (bound != Bound::Exact)
            return;
        ++histogram_.counts[WaitHistogram::binOf(times.length())];
        const auto stretch = static_cast<Duration>(
            static_cast<double>(std::max<Duration>(0, times.start - start_)) * stretchesPerTick_);
        RankedWait& peak = peaks_[std::min(static_cast<std::size_t>(stretch), peaks_.size() - 1)];
        if (times.length() >= peak.length) [[unlikely]]
            peak = std::min(peak, {times.length(), start, wait});
    }

    static WaitDistribution sumOf(std::span<const WaitTally> tallies);

private:
    Timestamp start_;
    double stretchesPerTick_;
    WaitHistogram histogram_;
    std::array<std::uint64_t, 4> counts_{};
    std::array<RankedWait, WaitDistribution::stretches> peaks_;
};

} // namespace wakeline
