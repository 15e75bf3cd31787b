#pragma once

#include "model/base/job.h"
#include "model/trace/rows.h"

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

    /// Whether it asks for the waits that a load has ranked and counted already.
    [[nodiscard]] bool takesEveryWakeup() const {
        return kind == WaitKind::Wakeup && window == TimeRange() && !threads && !realTimeOnly &&
               shortest == 0 && longest == std::numeric_limits<Duration>::max() && !accepts;
    }
};

/// A sentence on why the trace cannot have the waits that the query is after, with advice; empty if it can.
std::string whyNoWaits(const Trace& trace, const WaitQuery& query);

/// Longest first, then earliest.
std::vector<StateRef> worstWaits(const Trace& trace, const WaitQuery& query, std::size_t most,
                                 const Job& job);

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

WaitDistribution waitDistribution(const Trace& trace, const WaitQuery& query, const Job& job);

/// The length of every wait of one thread that the query takes, appended to `lengths`.
void collectWaits(const Trace& trace, const WaitQuery& query, ThreadId thread,
                  std::vector<Duration>& lengths);

} // namespace wakeline
