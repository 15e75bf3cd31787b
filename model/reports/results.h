#pragma once

#include "model/analysis/comparison.h"
#include "model/analysis/usage.h"
#include "model/tables/rows.h"

namespace wakeline {

// The results of analyses as tables. A row's index is that of its element in the result.

Rows waitRows(const Shared<Trace>& trace, const Shared<std::vector<StateRef>>& waits);
/// Their number and percentiles, and those that have only a bound.
std::string sayWaits(const Clock& clock, WaitKind kind, const WaitStatistics& waits);
Rows latencyRows(const Shared<Trace>& trace, const Shared<LatencyReport>& report);
/// `what` is absent for waits.
Rows comparisonRows(const Clock& clock, const Shared<Comparison>& comparison,
                    std::optional<Lengths> what = {});
/// A sentence on the rows that have too few samples to be ranked; empty if there is none.
std::string sayUnranked(const Comparison& comparison);
Rows cpuTimeRows(const Clock& clock, const Shared<std::vector<CpuTimeChange>>& changes);
Rows threadUsageRows(const Shared<Trace>& trace, const Shared<RangeTotals>& totals);
/// `length` is that of the range which the usage covers.
Rows processUsageRows(const Shared<Trace>& trace, const Shared<std::vector<ProcessUsage>>& usage,
                      Duration length);
Rows spanUsageRows(const Shared<Trace>& trace, const Shared<std::vector<SpanUsage>>& usage);

} // namespace wakeline
