#include "model/analysis/latency.h"

#include "model/source/advice.h"

#include <algorithm>
#include <queue>

namespace wakeline {
namespace {

Phase phaseOf(WaitKind kind) {
    return kind == WaitKind::Wakeup ? Phase::Woken : Phase::Preempted;
}

/// For a state of the right phase, in the window.
[[gnu::always_inline]] inline bool isWanted(const Trace& trace, const WaitQuery& query, IntervalRef ref,
                                            TimeRange times) {
    const Lane& states = trace.threads[ref.lane.owner].states;
    if (times.length() < query.shortest || times.length() > query.longest || states.isDoubtful(ref.index) ||
        (!trace.gaps.empty() && !isComplete(trace, ref, times)))
        return false;
    const std::int16_t priority = StateTag(states[ref.index + 1].tag).priority();
    const bool isRealTime = priority != unknownPriority && priority < firstNormalPriority;
    return (!query.realTimeOnly || isRealTime) && (!query.accepts || query.accepts(ref));
}

/// Calls `take(index, times)` for each of the thread's waits that the query takes.
template <typename Take>
void forEachWait(const Trace& trace, const WaitQuery& query, EventRange events, ThreadId thread, Take take) {
    if (query.threads && !query.threads->contains(thread))
        return;
    const Lane& states = trace.threads[thread].states;
    const Phase wanted = phaseOf(query.kind);
    // Steps and times are scattered over memory. Each turn asks for the steps of a later batch and for
    // the times of the next, and reads only those that were asked for a turn ago.
    constexpr std::size_t batchSteps = Column<Step>::blockSize;
    constexpr std::size_t stepsInCacheLine = 8;
    std::array<std::array<std::size_t, batchSteps>, 2> batches{};
    std::span<const std::size_t> ready;
    const std::size_t first = states.firstEndingFrom(events.first);
    const std::size_t last = std::min(states.size(), states.firstEndingFrom(events.last) + 1);
    for (std::size_t start = first, turn = 0; start < last || !ready.empty(); start += batchSteps, ++turn) {
        for (std::size_t far = start + 2 * batchSteps; far < std::min(last, start + 3 * batchSteps);
             far += stepsInCacheLine)
            __builtin_prefetch(&states[far]);
        std::array<std::size_t, batchSteps>& batch = batches[turn % 2];
        std::size_t count = 0;
        for (std::size_t index = start; index < std::min(last, start + batchSteps); ++index) {
            batch[count] = index;
            count += StateTag(states[index].tag).phase() == wanted ? 1U : 0U;
        }
        for (const std::size_t wait : std::span(batch).first(count)) {
            trace.events.prefetchTime(states[wait].event);
            trace.events.prefetchTime(states[wait + 1].event);
        }
        for (const std::size_t wait : std::exchange(ready, std::span(batch).first(count))) {
            const TimeRange times = states.times(trace.events, wait);
            if (states[wait].event < events.last &&
                isWanted(trace, query, {LaneRef::states(thread), wait}, times))
                take(wait, times);
        }
    }
}

/// Runs `work(thread, worker)`. Threads are many and mostly short, and neighbours read the same events.
template <typename Work>
void forEachThread(const Trace& trace, const Job& job, Work work) {
    constexpr std::size_t threadsPerTask = 16;
    parallelFor(job, (trace.threads.size() + threadsPerTask - 1) / threadsPerTask,
                [&](std::size_t task, unsigned worker) {
                    for (std::size_t id = task * threadsPerTask;
                         id < std::min(trace.threads.size(), (task + 1) * threadsPerTask); ++id)
                        work(static_cast<ThreadId>(id), worker);
                });
}

/// The longest waits seen so far, with the shortest of them on top.
struct Ranking {
    std::size_t most = 0;
    std::priority_queue<RankedWait> waits = {};

    [[nodiscard]] Duration threshold() const { return waits.size() < most ? 0 : waits.top().length; }
    void offer(const RankedWait& wait) {
        waits.push(wait);
        if (waits.size() > most)
            waits.pop();
    }
};

bool hasPriorities(const Trace& trace) {
    for (const Cpu& cpu : trace.cpus) {
        for (std::size_t slice = 0; slice < cpu.slices.size(); ++slice) {
            if (cpu.details[slice].priority != unknownPriority)
                return true;
        }
    }
    return false;
}

} // namespace

std::string whyNoWaits(const Trace& trace, const WaitQuery& query) {
    if (!trace.hasSwitches)
        return sayNotRecorded("switch events", Lack::Switches, trace.info());
    if (query.kind == WaitKind::Wakeup && !trace.hasWakeups)
        return sayNotRecorded("wakeup events", Lack::Wakeups, trace.info());
    if (query.realTimeOnly && !hasPriorities(trace))
        return sayNotRecorded("priorities", Lack::Priorities, trace.info());
    return {};
}

std::vector<StateRef> worstWaits(const Trace& trace, const WaitQuery& query, std::size_t most,
                                 const Job& job) {
    if (most == 0)
        return {};
    std::vector<Ranking> rankings(job.threads(), {most});
    forEachThread(trace, job, [&](ThreadId thread, unsigned worker) {
        if (query.threads && !query.threads->contains(thread))
            return;
        Ranking& ranking = rankings[worker];
        const Lane& states = trace.threads[thread].states;
        const auto isTooShort = [&](const Summary& summary, TimeRange) {
            const Duration least = std::max(query.shortest, ranking.threshold());
            return summary.waiting < least || summary.longest < static_cast<float>(least);
        };
        states.walk(trace.events, query.window, isTooShort, [&](std::size_t index, TimeRange times) {
            if (times.length() >= ranking.threshold() &&
                StateTag(states[index].tag).phase() == phaseOf(query.kind) &&
                isWanted(trace, query, {LaneRef::states(thread), index}, times))
                ranking.offer(
                    {times.length(), states[index].event, {thread, static_cast<std::uint32_t>(index)}});
        });
    });
    Ranking all{most};
    for (Ranking& ranking : rankings) {
        for (; !ranking.waits.empty(); ranking.waits.pop())
            all.offer(ranking.waits.top());
    }
    std::vector<StateRef> worst;
    for (; !all.waits.empty(); all.waits.pop())
        worst.push_back(all.waits.top().state);
    std::reverse(worst.begin(), worst.end());
    return worst;
}

WaitStatistics WaitStatistics::of(std::span<Duration> lengths) {
    WaitStatistics statistics{lengths.size()};
    if (lengths.empty())
        return statistics;
    for (const Duration length : lengths) {
        statistics.max = std::max(statistics.max, length);
        statistics.total += std::min(length, std::numeric_limits<Duration>::max() - statistics.total);
    }
    const auto rank = [&](std::size_t percent) {
        return lengths.begin() + static_cast<std::ptrdiff_t>((lengths.size() * percent + 99) / 100 - 1);
    };
    std::nth_element(lengths.begin(), rank(50), lengths.end());
    statistics.p50 = *rank(50);
    std::nth_element(rank(50), rank(99), lengths.end());
    statistics.p99 = *rank(99);
    return statistics;
}

void collectWaits(const Trace& trace, const WaitQuery& query, ThreadId thread,
                  std::vector<Duration>& lengths) {
    forEachWait(trace, query, trace.events.within(query.window), thread,
                [&](std::size_t, TimeRange times) { lengths.push_back(times.length()); });
}

LatencyReport latencyReport(const Trace& trace, const WaitQuery& query, Job& job) {
    std::vector<std::vector<Duration>> lengthsOfWorker(job.threads());
    std::vector<WaitStatistics> ofThread(trace.threads.size());
    forEachThread(trace, job, [&](ThreadId thread, unsigned worker) {
        std::vector<Duration>& lengths = lengthsOfWorker[worker];
        const std::size_t first = lengths.size();
        collectWaits(trace, query, thread, lengths);
        ofThread[thread] = WaitStatistics::of(std::span(lengths).subspan(first));
        job.setProgress(thread, ofThread.size());
    });
    std::vector<Duration>& all = lengthsOfWorker.front();
    for (; lengthsOfWorker.size() > 1; lengthsOfWorker.pop_back())
        all.insert(all.end(), lengthsOfWorker.back().begin(), lengthsOfWorker.back().end());
    LatencyReport report{WaitStatistics::of(all), {}};
    for (ThreadId thread = 0; thread < ofThread.size(); ++thread) {
        if (ofThread[thread].count != 0)
            report.threads.emplace_back(thread, ofThread[thread]);
    }
    std::ranges::stable_sort(report.threads, std::greater(),
                             [](const auto& entry) { return entry.second.max; });
    return report;
}

WaitDistribution waitDistribution(const Trace& trace, const WaitQuery& query, const Job& job) {
    if (query.takesEveryWakeup())
        return trace.wakeupDistribution;
    const EventRange events = trace.events.within(query.window);
    std::vector<WaitTally> tallies(job.threads(),
                                   WaitTally({std::max(query.window.start, trace.loadedTimes().start),
                                              std::min(query.window.end, trace.loadedTimes().end)}));
    forEachThread(trace, job, [&](ThreadId thread, unsigned worker) {
        const Lane& states = trace.threads[thread].states;
        forEachWait(trace, query, events, thread, [&](std::size_t index, TimeRange times) {
            tallies[worker].add({thread, static_cast<std::uint32_t>(index)}, states[index].event, times);
        });
    });
    return WaitTally::sumOf(tallies);
}

} // namespace wakeline
