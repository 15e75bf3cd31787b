#pragma once

#include "model/analysis/totals.h"
#include "model/base/job.h"
#include "model/trace/rows.h"

#include <set>
#include <vector>

namespace wakeline {

// More ways to add up a range of time. Only the part of each interval that lies inside it counts.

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
std::vector<StateUsage> usageByState(const Trace& trace, TimeRange range, Job& job);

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
};

/// By total. With `threads`, only the spans on their tracks. Instants are left out.
std::vector<SpanUsage> usageBySpan(const Trace& trace, TimeRange range, const std::set<ThreadId>& threads,
                                   Job& job);

} // namespace wakeline
