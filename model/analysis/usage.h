#pragma once

#include "model/analysis/totals.h"
#include "model/analysis/track_choice.h"
#include "model/base/job.h"
#include "model/trace/rows.h"

#include <set>
#include <vector>

namespace wakeline {

// More ways to add up a range of time. Only the part of each interval that lies inside it counts.

/// Keeps the chosen threads, and what all others ran on the chosen CPUs or waited for them.
RangeTotals narrowedTo(const Trace& trace, RangeTotals totals, const TrackChoice& tracks, Job& job);

/// What one thread ran on one CPU.
struct CpuUsage {
    std::uint32_t cpu = 0;
    ThreadId thread = 0;
    Duration running = 0;
    std::int64_t slices = 0;
    /// Of the time in which the CPU was recorded.
    std::optional<double> cpuShare = {};
    /// Of what the thread ran on all CPUs; absent for the idle task.
    std::optional<double> threadShare = {};
    /// The first event of its longest slice.
    EventId longestStart = 0;
    Duration longest = 0;
};
/// Of the chosen CPUs, with their idle time, and of the chosen threads. By CPU, and then busiest first.
std::vector<CpuUsage> usageByCpu(const Trace& trace, TimeRange range, const TrackChoice& tracks, Job& job);

struct ProcessUsage {
    std::uint32_t process = 0;
    std::int64_t threads = 0;
    Duration running = 0;
    Duration waiting = 0;
};

/// Busiest first.
std::vector<ProcessUsage> usageByProcess(const Trace& trace, const RangeTotals& totals);

struct StateUsage {
    ThreadId thread = 0;
    std::array<Duration, static_cast<std::size_t>(Phase::Dead) + 1> timeOfPhase{};

    [[nodiscard]] Duration in(Phase phase) const { return timeOfPhase[static_cast<std::size_t>(phase)]; }
};

/// The threads with a known state in the range, busiest first.
std::vector<StateUsage> usageByState(const Trace& trace, TimeRange range, Job& job,
                                     const TrackChoice& tracks = {});

struct SpanUsage {
    std::string_view name;
    SpanKind kind = SpanKind::Sync;
    std::int64_t count = 0;
    Duration total = 0;
    /// Less the spans nested in them.
    Duration self = 0;
    Duration max = -1;
    IntervalRef longest = {};
    std::int64_t incomplete = 0;
    /// Whose they are, if they are counted by owner.
    ThreadId thread = noThread;
    std::uint32_t cpu = noCpu;
};
enum class SpanGrouping : std::uint8_t { ByName, ByNameAndOwner };
/// By total. Instants are left out.
std::vector<SpanUsage> usageBySpan(const Trace& trace, TimeRange range, const TrackChoice& tracks, Job& job,
                                   SpanGrouping grouping = SpanGrouping::ByName);

} // namespace wakeline
