#pragma once

#include "model/trace/rows.h"

#include <set>

namespace wakeline {

/// The tracks that an analysis covers: all, or else those listed.
struct TrackChoice {
    bool isAll = true;
    /// A CPU stands for its interrupts, frequency and idle states too, and a thread for all its spans.
    std::set<std::uint32_t> cpus = {};
    std::set<ThreadId> threads = {};
    /// Indexes of the trace's counters and span tracks.
    std::set<std::uint32_t> counters = {};
    std::set<std::uint32_t> spanTracks = {};
    std::set<std::uint32_t> idleCpus = {};

    static TrackChoice ofThread(ThreadId thread) { return {.isAll = false, .threads = {thread}}; }

    [[nodiscard]] bool hasCpu(std::uint32_t cpu) const { return isAll || cpus.contains(cpu); }
    [[nodiscard]] bool hasThread(ThreadId thread) const { return isAll || threads.contains(thread); }
    [[nodiscard]] bool hasCounter(const Trace& trace, std::uint32_t index) const {
        return counters.contains(index) || hasCpu(trace.counters[index].cpu);
    }
    [[nodiscard]] bool hasSpans(LaneRef lane) const {
        return lane.track == nullptr ? hasThread(lane.owner)
                                     : spanTracks.contains(lane.owner) || hasThread(lane.track->thread) ||
                                           hasCpu(lane.track->cpu);
    }
    bool operator==(const TrackChoice&) const = default;
};

/// What the trace holds of a range. Absent if that is nothing.
inline std::optional<TimeRange> recordedPartOf(const Trace& trace, TimeRange range) {
    const TimeRange loaded = trace.loadedTimes();
    if (trace.events.empty() || !range.touches(loaded) || !range.clampedTo(loaded).touches(trace.times))
        return std::nullopt;
    return range.clampedTo(loaded).clampedTo(trace.times);
}

/// Absent if the whole is nothing.
inline std::optional<double> shareOf(Duration some, Duration whole) {
    return whole > 0 ? std::optional(static_cast<double>(some) / static_cast<double>(whole)) : std::nullopt;
}

/// With damaged time stamps, a sum over threads can overflow.
inline void addSaturating(Duration& sum, Duration more) {
    sum += std::min(more, std::numeric_limits<Duration>::max() - sum);
}

} // namespace wakeline
