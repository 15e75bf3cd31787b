#pragma once

#include "model/job.h"
#include "model/rows.h"

#include <functional>
#include <set>

namespace wakeline {

// Rankings and statistics of waits. Only complete ones count.

enum class WaitKind : std::uint8_t { Wakeup, Preempt };

struct WaitQuery {
    WaitKind kind = WaitKind::Wakeup;
    /// A wait that touches it counts whole.
    TimeRange window = {};
    /// Absent for all.
    std::optional<std::set<ThreadId>> threads = {};
    /// Only the waits after which the thread ran at a real-time or deadline priority.
    bool realTimeOnly = false;
    /// Inclusive.
    Duration shortest = 0;
    Duration longest = std::numeric_limits<Duration>::max();
    /// If set, a further test, which is called on several threads at once.
    std::function<bool(IntervalRef)> accepts = {};
};

/// Longest first, then earliest.
std::vector<StateRef> worstWaits(const Trace& trace, const WaitQuery& query, std::size_t most,
                                 const Job& job);

/// Why a trace can have no such waits, and what to record; empty if it can.
std::string_view whyNoWaits(const Trace& trace, WaitKind kind);

/// Percentiles are by nearest rank, so each is the length of a real wait.
struct WaitStatistics {
    std::uint64_t count = 0;
    Duration p50 = 0;
    Duration p99 = 0;
    Duration max = 0;
    Duration total = 0;

    /// Reorders `lengths`.
    static WaitStatistics of(std::span<Duration> lengths);
};

struct LatencyReport {
    WaitStatistics all;
    /// Those that waited, by their longest wait.
    std::vector<std::pair<ThreadId, WaitStatistics>> threads;
};

LatencyReport latencyReport(const Trace& trace, const WaitQuery& query, Job& job);

/// Counts of waits by length, in four bins for each power of ten.
struct WaitHistogram {
    static constexpr std::size_t binsPerDecade = 4;
    static constexpr std::size_t binCount = 19 * binsPerDecade;

    /// The shortest length in a bin; for `binCount`, the longest there can be.
    static Duration edge(std::size_t bin);
    static std::size_t binOf(Duration length);

    std::array<std::uint64_t, binCount> counts{};
};

struct WaitDistribution {
    WaitHistogram histogram;
    /// The longest wait that starts in each of some equal parts of the window, so that no peak is averaged
    /// away.
    std::vector<StateRef> peaks;
};

WaitDistribution waitDistribution(const Trace& trace, const WaitQuery& query, std::size_t parts,
                                  const Job& job);

/// The length of every wait of one thread that the query takes, appended to `lengths`.
void collectWaits(const Trace& trace, const WaitQuery& query, ThreadId thread,
                  std::vector<Duration>& lengths);

} // namespace wakeline
