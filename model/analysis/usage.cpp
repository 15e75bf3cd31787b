#include "model/analysis/usage.h"

#include <algorithm>
#include <map>

namespace wakeline {
namespace {

/// With damaged time stamps, a sum over threads can overflow.
void addSaturating(Duration& sum, Duration more) {
    sum += std::min(more, std::numeric_limits<Duration>::max() - sum);
}

/// The lane of the spans that nest in this one's; null if there is none.
const Lane* laneBelow(const Trace& trace, LaneRef lane) {
    const std::vector<Lane>& lanes =
        lane.track != nullptr ? lane.track->lanes : trace.threads[lane.owner].spans;
    return (lane.track == nullptr || lane.track->nests) && lane.depth + 1 < lanes.size()
               ? &lanes[lane.depth + 1]
               : nullptr;
}

} // namespace

std::vector<ProcessUsage> usageByProcess(const Trace& trace, const RangeTotals& totals) {
    std::vector<ProcessUsage> usage(trace.processes.size());
    for (const RangeTotals::ThreadTotals& thread : totals.threads) {
        const std::uint32_t process = trace.threads[thread.thread].process;
        usage[process].process = process;
        ++usage[process].threads;
        addSaturating(usage[process].running, thread.running);
        addSaturating(usage[process].waiting, thread.waiting);
    }
    std::erase_if(usage, [](const ProcessUsage& one) { return one.threads == 0; });
    std::ranges::stable_sort(usage, std::greater(), &ProcessUsage::running);
    return usage;
}

std::vector<StateUsage> usageByState(const Trace& trace, TimeRange range, Job& job) {
    std::vector<StateUsage> usage(trace.threads.size());
    parallelFor(job, usage.size(), [&](std::size_t thread, unsigned) {
        const Lane& states = trace.threads[thread].states;
        usage[thread].thread = static_cast<ThreadId>(thread);
        states.forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
            usage[thread].timeOfPhase[static_cast<std::size_t>(StateTag(states[index].tag).phase())] +=
                knownTime(trace, {LaneRef::states(usage[thread].thread), index}, times.clampedTo(range));
        });
        job.setProgress(thread, usage.size());
    });
    std::erase_if(usage, [](const StateUsage& one) {
        return one.in(Phase::Running) + one.in(Phase::Woken) + one.in(Phase::Preempted) +
                   one.in(Phase::Sleeping) + one.in(Phase::Stalled) ==
               0;
    });
    std::ranges::stable_sort(usage, std::greater(),
                             [](const StateUsage& one) { return one.in(Phase::Running); });
    return usage;
}

std::vector<SpanUsage> usageBySpan(const Trace& trace, TimeRange range, const std::set<ThreadId>& threads,
                                   Job& job) {
    std::map<std::pair<SpanKind, NameId>, SpanUsage> usageOfName;
    const std::vector<LaneRef> lanes = spanLanesOf(trace);
    for (const LaneRef& ref : lanes) {
        const SpanKind kind = ref.track != nullptr ? ref.track->kind : SpanKind::Sync;
        if (kind == SpanKind::Instant ||
            (!threads.empty() && !threads.contains(ref.track != nullptr ? ref.track->thread : ref.owner)))
            continue;
        job.setProgress(static_cast<double>(&ref - lanes.data()) / static_cast<double>(lanes.size()));
        const Lane& lane = laneOf(trace, ref);
        const Lane* below = laneBelow(trace, ref);
        lane.forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
            if (lane[index].tag.activity() != Activity::Busy)
                return;
            job.throwIfCancelled();
            const NameId name = lane[index].tag.value();
            SpanUsage& usage =
                usageOfName.try_emplace({kind, name}, SpanUsage{trace.strings.names[name], kind})
                    .first->second;
            const TimeRange inside{std::max(times.start, range.start), std::min(times.end, range.end)};
            ++usage.count;
            usage.incomplete += isComplete(trace, {ref, index}, times) ? 0 : 1;
            addSaturating(usage.total, inside.length());
            addSaturating(usage.self, inside.length() -
                                          (below != nullptr ? below->totals(trace.events, inside).busy : 0));
            if (inside.length() > usage.max) {
                usage.max = inside.length();
                usage.longest = {ref, index};
            }
        });
    }
    std::vector<SpanUsage> all;
    all.reserve(usageOfName.size());
    for (const auto& [key, usage] : usageOfName)
        all.push_back(usage);
    std::ranges::sort(all, {},
                      [](const SpanUsage& one) { return std::tuple(-one.total, one.name, one.kind); });
    return all;
}

} // namespace wakeline
