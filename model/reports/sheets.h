#pragma once

#include "model/analysis/comparison.h"
#include "model/analysis/usage.h"
#include "model/reports/sheet.h"

#include <memory>

namespace wakeline {

// The results of analyses as tables. A sheet has one row for each element of its result, in order.

template <typename T>
using Shared = std::shared_ptr<const T>;

template <typename T>
Shared<T> share(T value) {
    return std::make_shared<const T>(std::move(value));
}

Sheet waitsSheet(const Shared<Trace>& trace, const Shared<std::vector<StateRef>>& waits);
Sheet latencySheet(const Shared<Trace>& trace, const Shared<LatencyReport>& report);
Sheet comparisonSheet(const Clock& clock, const Shared<Comparison>& comparison);
Sheet threadUsageSheet(const Shared<Trace>& trace, const Shared<WindowTotals>& totals);
Sheet processUsageSheet(const Shared<Trace>& trace, const Shared<std::vector<ProcessUsage>>& usage,
                        Duration window);
Sheet stateUsageSheet(const Shared<Trace>& trace, const Shared<std::vector<StateUsage>>& usage);
Sheet spanUsageSheet(const Shared<Trace>& trace, const Shared<std::vector<SpanUsage>>& usage);

} // namespace wakeline
