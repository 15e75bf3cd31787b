#pragma once

#include "model/analysis/activation_list.h"
#include "model/analysis/thread_moves.h"
#include "model/analysis/usage.h"

#include <map>

namespace wakeline {

/// What one thread did in a range of time.
struct ThreadSummary {
    enum Measure : std::uint8_t { Response, Running, Period, DutyCycle };
    /// A duty cycle of 1, in the samples.
    static constexpr std::int64_t fullDuty = 1'000'000;

    ThreadId thread = 0;
    TimeRange range;
    StateUsage states;
    std::vector<CpuUsage> cpus;
    std::vector<WakerTotals> wakers;
    /// How often it moved from one CPU to another.
    std::map<std::pair<ShortCpu, ShortCpu>, std::int64_t> migrations;
    std::vector<ListedActivation> activations;
    ActivationTotals totals;
    /// By Measure. A sample's source is its place in `activations`.
    std::array<Distribution, DutyCycle + 1> measures;

    static ThreadSummary of(const Trace& trace, ThreadId thread, TimeRange range, Job& job);
};

} // namespace wakeline
