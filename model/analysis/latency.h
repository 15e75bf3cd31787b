#pragma once

#include "model/analysis/wait_distribution.h"
#include "model/base/job.h"
#include "model/trace/rows.h"

#include <functional>
#include <set>

namespace wakeline {

// Rankings and statistics of waits. Percentiles and totals count only the exact ones.

enum class WaitKind : std::uint8_t { Wakeup, Preempt, All };
/// As `--kind` spells them, in that order.
constexpr std::array<std::string_view, 3> waitKindNames{"wakeup", "preempt", "all"};

struct WaitQuery {
    WaitKind kind = WaitKind::Wakeup;
    /// A wait that touches it counts whole.
    TimeRange range = {};
    /// Absent for all.
    std::optional<std::set<ThreadId>> threads = {};
    std::optional<std::set<std::uint32_t>> cpus = {};
    /// Only the waits of threads at a real-time or deadline priority.
    bool realTimeOnly = false;
    /// Inclusive.
    Duration shortest = 0;
    Duration longest = std::numeric_limits<Duration>::max();
    /// If set, a further condition, which is called on several threads at once.
    std::function<bool(IntervalRef)> accepts = {};
};

/// A sentence on why the trace cannot have the waits that the query is after, with advice; empty if it can.
std::string whyNoWaits(const Trace& trace, const WaitQuery& query);

/// Longest first, then earliest. Waits that cannot be judged are left out.
std::vector<StateRef> worstWaits(const Trace& trace, const WaitQuery& query, std::size_t most,
                                 const Job& job);

/// Whether a state that touches the query's range is of its threads, CPUs and priorities, and is accepted.
bool isChosen(const Trace& trace, const WaitQuery& query, StateRef state);

/// Percentiles are by nearest rank, so each is the length of a real wait.
struct WaitStatistics {
    struct Inexact {
        std::uint64_t count = 0;
        Duration max = 0;
    };

    std::uint64_t count = 0;
    Duration p50 = 0;
    Duration p99 = 0;
    /// Also of the waits that are at least so long.
    Duration max = 0;
    Duration total = 0;
    Inexact atLeast = {};
    Inexact atMost = {};
    Inexact unjudged = {};

    /// Of exact lengths, which it reorders.
    static WaitStatistics of(std::span<Duration> lengths);

    [[nodiscard]] bool hasMax() const { return count + atLeast.count != 0; }
    [[nodiscard]] bool hasRanked() const { return hasMax() || atMost.count != 0; }
    /// The length and the bound of the wait that leads their ranking.
    [[nodiscard]] Duration longest() const { return std::max(max, atMost.max); }
    [[nodiscard]] Bound boundOfLongest() const;
};

/// Gathers the waits of some threads for their statistics.
class WaitSample {
public:
    void add(const Trace& trace, const WaitQuery& query, ThreadId thread);
    void add(const WaitSample& other);
    WaitStatistics statistics();

private:
    std::vector<Duration> exact_;
    /// By Bound.
    std::array<WaitStatistics::Inexact, 4> inexact_{};
};

struct LatencyReport {
    WaitStatistics all;
    /// Those that waited, by their longest wait.
    std::vector<std::pair<ThreadId, WaitStatistics>> threads;
};

LatencyReport latencyReport(const Trace& trace, const WaitQuery& query, Job& job);

WaitDistribution waitDistribution(const Trace& trace, const WaitQuery& query, const Job& job);

/// "3 waits cannot be judged, because events are missing." Empty for none.
std::string sayUnjudged(const Trace& trace, std::uint64_t count);

} // namespace wakeline
