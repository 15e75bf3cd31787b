#pragma once

#include "model/analysis/activations.h"
#include "model/analysis/distribution.h"
#include "model/analysis/track_choice.h"
#include "model/base/job.h"

namespace wakeline {

struct ListedActivation {
    Activation activation;
    /// The thread's, if it has one.
    std::optional<Duration> period;
    /// From its waking to that of the next. Absent unless it is complete, and nothing is missing in between.
    std::optional<Duration> interval;
    std::optional<Timestamp> expected;

    [[nodiscard]] std::optional<double> dutyCycle() const {
        return shareOf(activation.running, interval.value_or(0));
    }
};
/// Those of the chosen threads that touch the range, refined and in time order.
std::vector<ListedActivation> listActivations(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                              Job& job);

/// What one thread's complete activations come to.
struct ActivationTotals {
    ThreadId thread = 0;
    std::optional<Duration> period = {};
    std::int64_t incomplete = 0;
    Spread response = {};
    Spread running = {};
    Spread interval = {};
    /// Over those that have an interval.
    std::optional<double> dutyCycle = {};
    /// The one with the longest response.
    std::optional<Activation> slowest = {};
};
/// One for each thread in the list, those with the most activations first.
std::vector<ActivationTotals> totalsOfActivations(std::span<const ListedActivation> activations);

} // namespace wakeline
