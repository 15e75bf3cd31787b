#include "model/analysis/run_queues.h"

#include <algorithm>

namespace wakeline {
namespace {

Series runningSum(std::vector<std::pair<EventId, int>>& changes) {
    std::ranges::sort(changes);
    Series series;
    std::int64_t count = 0;
    for (std::size_t at = 0; at < changes.size(); ++at) {
        count += changes[at].second;
        if (at + 1 == changes.size() || changes[at + 1].first != changes[at].first)
            series.append(changes[at].first, count);
    }
    series.summarize();
    return series;
}

} // namespace

std::vector<Stay> staysOf(const Trace& trace, ThreadId thread, std::size_t index,
                          std::span<const Migration> moves) {
    const Step& start = trace.threads[thread].states[index];
    const Step& end = trace.threads[thread].states[index + 1];
    const std::uint32_t ranOn = end.tag.activity() == Activity::Busy ? trace.origin(end.event).cpu : noCpu;
    const StateTag tag(start.tag);
    Stay stay{start.event, end.event,
              tag.phase() == Phase::Woken ? tag.targetCpu() : trace.origin(start.event).cpu};
    if (stay.cpu >= trace.cpus.size())
        stay.cpu = StateTag(end.tag).isStarved() ? StateTag(end.tag).starvedCpu() : ranOn;
    std::vector<Stay> stays;
    for (const Migration& move : moves) {
        stays.push_back({stay.start, move.event, cpuOrNone(move.from)});
        stay = {move.event, end.event, cpuOrNone(move.to)};
    }
    if (ranOn != noCpu && stay.cpu != ranOn)
        stay.cpu = noCpu;
    stays.push_back(stay);
    return stays;
}

std::vector<Stay> staysOf(const Trace& trace, StateRef wait) {
    const Lane& states = trace.threads[wait.thread].states;
    std::vector<Migration> moves;
    for (std::size_t at = trace.migrations.countWhile(
             [&](const Migration& move) { return move.event < states[wait.index].event; });
         at < trace.migrations.size() && trace.migrations[at].event < states[wait.index + 1].event; ++at) {
        if (trace.migrations[at].thread == wait.thread)
            moves.push_back(trace.migrations[at]);
    }
    return staysOf(trace, wait.thread, wait.index, moves);
}

std::vector<Series> runnableCounts(const Trace& trace, const std::vector<std::uint32_t>& cpus, Job& job) {
    std::vector<std::vector<Migration>> movesOfThread(trace.threads.size());
    for (std::size_t at = 0; at < trace.migrations.size(); ++at)
        movesOfThread[trace.migrations[at].thread].push_back(trace.migrations[at]);
    std::vector<std::vector<std::pair<EventId, int>>> changesOfCpu(trace.cpus.size());
    for (const std::uint32_t cpu : cpus)
        changesOfCpu[cpu].emplace_back(0, 0);
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        job.throwIfCancelled();
        const Lane& states = trace.threads[thread].states;
        const std::vector<Migration>& moves = movesOfThread[thread];
        for (std::size_t index = 0; index < states.size(); ++index) {
            if (states[index].tag.activity() != Activity::Waiting || states.isDoubtful(index) ||
                (!trace.gaps.empty() && !intervalOf(trace, {LaneRef::states(thread), index}).complete))
                continue;
            const auto first = std::ranges::lower_bound(moves, states[index].event, {}, &Migration::event);
            const auto last =
                std::ranges::lower_bound(first, moves.end(), states[index + 1].event, {}, &Migration::event);
            for (const Stay& stay : staysOf(trace, thread, index, {first, last})) {
                if (stay.cpu == noCpu || changesOfCpu[stay.cpu].empty())
                    continue;
                changesOfCpu[stay.cpu].emplace_back(stay.start, 1);
                changesOfCpu[stay.cpu].emplace_back(stay.end, -1);
            }
        }
    }
    std::vector<Series> counts(cpus.size());
    parallelFor(job, cpus.size(),
                [&](std::size_t at, unsigned) { counts[at] = runningSum(changesOfCpu[cpus[at]]); });
    return counts;
}

Series migrationsOf(const Trace& trace, std::uint32_t cpu) {
    Series series;
    for (std::size_t at = 0; at < trace.migrations.size(); ++at) {
        if (const Migration& move = trace.migrations[at]; move.to == cpu || move.from == cpu)
            series.append(move.event, move.to == cpu ? 1 : -1);
    }
    series.summarize();
    return series;
}

Series idleStatesOf(const Trace& trace, std::uint32_t cpu) {
    const IdleLog& log = trace.cpus[cpu].idle;
    Series series;
    for (std::size_t at = 0; at < log.events.size(); ++at)
        series.append(log.events[at], log.states[at]);
    series.summarize();
    return series;
}

} // namespace wakeline
