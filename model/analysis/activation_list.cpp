#include "model/analysis/activation_list.h"

#include "model/base/memory_guard.h"

#include <map>

namespace wakeline {
namespace {

std::optional<Duration> intervalAfter(const Trace& trace, std::span<const Activation> activations,
                                      std::size_t at) {
    if (at + 1 == activations.size() || !activations[at].isComplete() || !activations[at + 1].hasStart)
        return std::nullopt;
    const Activation& one = activations[at];
    const TimeRange cycle{one.wokenAt(), activations[at + 1].wokenAt()};
    const Lane& states = trace.threads[one.thread].states;
    for (std::size_t index = one.lastState; index < activations[at + 1].firstState; ++index) {
        if (states.isDoubtful(index))
            return std::nullopt;
    }
    return trace.scheduleGaps.overlaps(cycle) ? std::nullopt : std::optional(cycle.length());
}

ActivationTotals totalsOfOneThread(const std::vector<const ListedActivation*>& activations) {
    ActivationTotals totals{activations.front()->activation.thread, activations.front()->period};
    std::vector<Duration> responses;
    std::vector<Duration> runs;
    std::vector<Duration> intervals;
    Duration running = 0;
    Duration whole = 0;
    for (const ListedActivation* listed : activations) {
        const Activation& one = listed->activation;
        if (!one.isComplete()) {
            ++totals.incomplete;
            continue;
        }
        responses.push_back(one.times.length());
        runs.push_back(one.running);
        if (!totals.slowest || one.times.length() > totals.slowest->times.length())
            totals.slowest = one;
        if (listed->interval) {
            intervals.push_back(*listed->interval);
            running += one.running;
            whole += *listed->interval;
        }
    }
    totals.response = Spread::of(std::move(responses));
    totals.running = Spread::of(std::move(runs));
    totals.interval = Spread::of(std::move(intervals));
    totals.dutyCycle = shareOf(running, whole);
    return totals;
}

} // namespace

std::vector<ListedActivation> listActivations(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                              Job& job) {
    // A timer can have been due well before its thread was woken.
    constexpr Duration latest = 1'000'000'000;
    std::vector<ListedActivation> rows;
    std::vector<Activation> activations;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        job.throwIfCancelled();
        if (!tracks.hasThread(thread))
            continue;
        findActivations(trace, thread, activations);
        const Rhythm rhythm = rhythmOf(activations);
        if (rows.size() + activations.size() > rows.capacity())
            requireMemory(2 * (rows.size() + activations.size()) * sizeof(ListedActivation));
        std::optional<Timestamp> expected;
        for (std::size_t at = 0; at < activations.size(); ++at) {
            const Activation& activation = activations[at];
            if (activation.times.end >= range.start && activation.times.start - latest <= range.end)
                rows.push_back({activation, rhythm.period, intervalAfter(trace, activations, at), expected});
            expected = expectedAfter(activation, rhythm);
        }
    }
    // In time order, which is also the quickest in which to read the timers' events.
    const auto sort = [&] {
        std::ranges::sort(rows, {}, [](const ListedActivation& row) {
            return std::tuple(row.activation.times.start, row.activation.thread, row.activation.firstState);
        });
    };
    sort();
    constexpr std::size_t rowsPerTask = 4096;
    parallelFor(job, (rows.size() + rowsPerTask - 1) / rowsPerTask, [&](std::size_t task, unsigned) {
        EventProbe probe(trace);
        for (std::size_t at = task * rowsPerTask; at < std::min(rows.size(), (task + 1) * rowsPerTask); ++at)
            refine(trace, probe, rows[at].activation, rows[at].expected);
        job.setProgress(task * rowsPerTask, rows.size());
    });
    std::erase_if(rows, [&](const ListedActivation& row) { return !row.activation.times.touches(range); });
    sort();
    return rows;
}

std::vector<ActivationTotals> totalsOfActivations(std::span<const ListedActivation> activations) {
    std::map<ThreadId, std::vector<const ListedActivation*>> ofThread;
    for (const ListedActivation& listed : activations)
        ofThread[listed.activation.thread].push_back(&listed);
    std::vector<ActivationTotals> all;
    all.reserve(ofThread.size());
    for (const auto& [thread, some] : ofThread)
        all.push_back(totalsOfOneThread(some));
    std::ranges::stable_sort(all, std::greater(),
                             [](const ActivationTotals& one) { return one.response.count; });
    return all;
}

} // namespace wakeline
