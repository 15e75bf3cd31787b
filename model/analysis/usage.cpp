#include "model/analysis/usage.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace wakeline {
namespace {

/// Adds a slice, or a running state, to what its thread ran on its CPU.
void addRun(const Trace& trace, IntervalRef ref, TimeRange inside, CpuUsage& usage) {
    const Duration known = knownTime(trace, ref, inside);
    usage.running += known;
    usage.slices += known > 0 ? 1 : 0;
    if (known > usage.longest) {
        usage.longest = known;
        usage.longestStart = laneOf(trace, ref.lane)[ref.index].event;
    }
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

RangeTotals narrowedTo(const Trace& trace, RangeTotals totals, const TrackChoice& tracks, Job& job) {
    if (tracks.isAll)
        return totals;
    parallelFor(job, totals.threads.size(), [&](std::size_t place, unsigned) {
        RangeTotals::ThreadTotals& sum = totals.threads[place];
        if (tracks.hasThread(sum.thread))
            return;
        sum = {sum.thread};
        if (tracks.cpus.empty())
            return;
        const Lane& states = trace.threads[sum.thread].states;
        states.forEach(trace.events, totals.range, [&](std::size_t index, TimeRange times) {
            const Activity activity = states[index].tag.activity();
            if (activity != Activity::Busy && activity != Activity::Waiting)
                return;
            const bool isRunning = activity == Activity::Busy;
            if (tracks.hasCpu(isRunning
                                  ? trace.origin(states[index].event).cpu
                                  : likelyCpuOf(trace, {sum.thread, static_cast<std::uint32_t>(index)})))
                (isRunning ? sum.running : sum.waiting) +=
                    knownTime(trace, {LaneRef::states(sum.thread), index}, times.clampedTo(totals.range));
        });
        job.setProgress(place, totals.threads.size());
    });
    std::erase_if(totals.threads, [](const auto& sum) { return sum.running == 0 && sum.waiting == 0; });
    std::ranges::stable_sort(totals.threads, std::greater(),
                             [](const auto& sum) { return std::pair(sum.running, sum.waiting); });
    return totals;
}

std::vector<CpuUsage> usageByCpu(const Trace& trace, TimeRange range, const TrackChoice& tracks, Job& job) {
    const std::optional<TimeRange> recorded = recordedPartOf(trace, range);
    if (!recorded)
        return {};
    range = *recorded;
    std::vector<std::unordered_map<ThreadId, CpuUsage>> ofCpu(trace.cpus.size());
    parallelFor(job, ofCpu.size(), [&](std::size_t place, unsigned) {
        const auto cpu = static_cast<std::uint32_t>(place);
        if (!tracks.hasCpu(cpu))
            return;
        const Lane& slices = trace.cpus[cpu].slices;
        slices.forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
            job.throwIfCancelled();
            if (const ThreadId thread = slices[index].tag.value(); thread != Cpu::vacant)
                addRun(trace, {LaneRef::slices(cpu), index}, times.clampedTo(range), ofCpu[cpu][thread]);
        });
        job.setProgress(place, ofCpu.size());
    });
    for (const ThreadId thread : tracks.threads) {
        const Lane& states = trace.threads[thread].states;
        states.forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
            job.throwIfCancelled();
            const std::uint32_t cpu = trace.origin(states[index].event).cpu;
            if (states[index].tag.activity() == Activity::Busy && cpu < ofCpu.size() && !tracks.hasCpu(cpu))
                addRun(trace, {LaneRef::states(thread), index}, times.clampedTo(range), ofCpu[cpu][thread]);
        });
    }
    std::vector<CpuUsage> all;
    for (std::uint32_t cpu = 0; cpu < ofCpu.size(); ++cpu) {
        for (auto [thread, usage] : ofCpu[cpu]) {
            usage.cpu = cpu;
            usage.thread = thread;
            usage.cpuShare = shareOf(usage.running, range.length() - trace.cpus[cpu].gaps.timeWithin(range));
            if (thread != idleThread)
                usage.threadShare =
                    shareOf(usage.running, knownTotals(trace, LaneRef::states(thread), range).busy);
            if (usage.running > 0)
                all.push_back(usage);
        }
    }
    std::ranges::sort(all, {},
                      [](const CpuUsage& one) { return std::tuple(one.cpu, -one.running, one.thread); });
    return all;
}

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

std::vector<StateUsage> usageByState(const Trace& trace, TimeRange range, Job& job,
                                     const TrackChoice& tracks) {
    std::vector<StateUsage> usage(trace.threads.size());
    parallelFor(job, usage.size(), [&](std::size_t thread, unsigned) {
        const Lane& states = trace.threads[thread].states;
        usage[thread].thread = static_cast<ThreadId>(thread);
        if (!tracks.hasThread(usage[thread].thread))
            return;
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

std::vector<SpanUsage> usageBySpan(const Trace& trace, TimeRange range, const TrackChoice& tracks, Job& job,
                                   SpanGrouping grouping) {
    std::map<std::tuple<SpanKind, NameId, ThreadId, std::uint32_t>, SpanUsage> usageOfName;
    const std::vector<LaneRef> lanes = spanLanesOf(trace);
    for (const LaneRef& ref : lanes) {
        const SpanKind kind = ref.track != nullptr ? ref.track->kind : SpanKind::Sync;
        if (kind == SpanKind::Instant || !tracks.hasSpans(ref))
            continue;
        SpanUsage blank{.name = {}, .kind = kind};
        if (grouping == SpanGrouping::ByNameAndOwner) {
            blank.thread = ref.track != nullptr ? ref.track->thread : ref.owner;
            blank.cpu = ref.track != nullptr ? ref.track->cpu : noCpu;
        }
        job.setProgress(static_cast<double>(&ref - lanes.data()) / static_cast<double>(lanes.size()));
        const Lane& lane = laneOf(trace, ref);
        const Lane* below = laneBelow(trace, ref);
        lane.forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
            if (lane[index].tag.activity() != Activity::Busy)
                return;
            job.throwIfCancelled();
            const NameId name = lane[index].tag.value();
            blank.kind = spanKindAt(trace, {ref, index});
            SpanUsage& usage =
                usageOfName.try_emplace({blank.kind, name, blank.thread, blank.cpu}, blank).first->second;
            usage.name = trace.strings.names[name];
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
    std::ranges::sort(all, {}, [](const SpanUsage& one) {
        return std::tuple(-one.total, one.name, one.kind, one.thread, one.cpu);
    });
    return all;
}

} // namespace wakeline
