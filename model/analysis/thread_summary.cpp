#include "model/analysis/thread_summary.h"

#include <cmath>

namespace wakeline {

ThreadSummary ThreadSummary::of(const Trace& trace, ThreadId thread, TimeRange range, Job& job) {
    const TrackChoice only = TrackChoice::ofThread(thread);
    ThreadSummary summary;
    summary.thread = thread;
    summary.range = range;
    if (const std::vector<StateUsage> states = usageByState(trace, range, job, only); !states.empty())
        summary.states = states.front();
    summary.cpus = usageByCpu(trace, range, only, job);
    summary.wakers = wakerTotals(trace, range, only, job);
    for (const Migration& move : migrationsWithin(trace, range, only, job))
        ++summary.migrations[{move.from, move.to}];
    summary.activations = listActivations(trace, range, only, job);
    if (summary.activations.empty())
        return summary;
    summary.totals = totalsOfActivations(summary.activations).front();

    std::array<std::vector<Distribution::Sample>, DutyCycle + 1> samples;
    for (std::size_t place = 0; place < summary.activations.size(); ++place) {
        const ListedActivation& listed = summary.activations[place];
        const Activation& one = listed.activation;
        if (!one.isComplete())
            continue;
        samples[Response].push_back({one.times.start, one.times.length(), place});
        samples[Running].push_back({one.times.start, one.running, place});
        if (listed.interval)
            samples[Period].push_back({one.times.start, *listed.interval, place});
        if (const std::optional<double> duty = listed.dutyCycle())
            samples[DutyCycle].push_back({one.times.start, std::llround(*duty * fullDuty), place});
    }
    for (std::size_t measure = 0; measure < samples.size(); ++measure)
        summary.measures[measure] = Distribution::of(samples[measure]);
    return summary;
}

} // namespace wakeline
