#include "model/analysis/latency.h"

#include "model/base/text.h"
#include "model/source/advice.h"

#include <algorithm>
#include <queue>

namespace wakeline {
namespace {

bool isOfKind(Tag state, WaitKind kind) {
    const unsigned phases = (kind != WaitKind::Preempt ? 1U << static_cast<unsigned>(Phase::Woken) : 0) |
                            (kind != WaitKind::Wakeup ? 1U << static_cast<unsigned>(Phase::Preempted) : 0);
    return (phases >> static_cast<unsigned>(StateTag(state).phase()) & 1) != 0;
}

/// At the end of the state or, if that was not seen, in the thread's last run.
std::int16_t priorityAfter(const Lane& states, std::size_t index) {
    const StateTag next(states[index + 1].tag);
    if (next.phase() == Phase::Running)
        return next.priority();
    if (next.isStarved())
        return next.starvedPriority();
    constexpr std::size_t farthest = 8;
    for (std::size_t back = 1; back <= std::min(index, farthest); ++back) {
        if (const StateTag earlier(states[index - back].tag); earlier.phase() == Phase::Running)
            return earlier.priority();
    }
    return unknownPriority;
}

/// For a state of the right phase, in the range.
[[gnu::always_inline]] inline bool isWanted(const Trace& trace, const WaitQuery& query, StateRef wait,
                                            TimeRange times) {
    return times.length() >= query.shortest && times.length() <= query.longest &&
           ((!query.realTimeOnly && !query.cpus && !query.accepts) || isChosen(trace, query, wait));
}

[[gnu::always_inline]] inline Bound quickBoundOf(const Trace& trace, const Lane& states, StateRef wait,
                                                 TimeRange times) {
    return trace.gaps.empty() && !states.isDoubtful(wait.index) ? Bound::Exact : boundOf(trace, wait, times);
}

/// Calls `take(wait, times, bound)` for each of the thread's waits that the query takes.
template <typename Take>
void forEachWait(const Trace& trace, const WaitQuery& query, EventRange events, ThreadId thread, Take take) {
    if (query.threads && !query.threads->contains(thread))
        return;
    const Lane& states = trace.threads[thread].states;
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
            count += isOfKind(states[index].tag, query.kind) ? 1U : 0U;
        }
        for (const std::size_t wait : std::span(batch).first(count)) {
            trace.events.prefetchTime(states[wait].event);
            trace.events.prefetchTime(states[wait + 1].event);
        }
        for (const std::size_t wait : std::exchange(ready, std::span(batch).first(count))) {
            const TimeRange times = states.times(trace.events, wait);
            if (const StateRef ref{thread, static_cast<std::uint32_t>(wait)};
                states[wait].event < events.last && isWanted(trace, query, ref, times))
                take(ref, times, quickBoundOf(trace, states, ref, times));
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
    if (query.kind != WaitKind::Preempt && !trace.hasWakeups)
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
        states.walk(trace.events, query.range, isTooShort, [&](std::size_t index, TimeRange times) {
            const StateRef wait{thread, static_cast<std::uint32_t>(index)};
            if (times.length() >= ranking.threshold() && isOfKind(states[index].tag, query.kind) &&
                quickBoundOf(trace, states, wait, times) != Bound::None &&
                isWanted(trace, query, wait, times))
                ranking.offer({times.length(), states[index].event, wait});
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

bool isChosen(const Trace& trace, const WaitQuery& query, StateRef state) {
    const Lane& states = trace.threads[state.thread].states;
    // What is not known may be what is asked for, but only of a wait that cannot be judged anyway.
    const bool hasEnd = states[state.index + 1].tag.activity() == Activity::Busy ||
                        StateTag(states[state.index + 1].tag).isStarved();
    if (query.realTimeOnly) {
        const std::int16_t priority = priorityAfter(states, state.index);
        if (priority == unknownPriority ? hasEnd : priority >= firstNormalPriority)
            return false;
    }
    if (const std::uint32_t cpu = query.cpus ? likelyCpuOf(trace, state) : noCpu;
        cpu != noCpu && !query.cpus->contains(cpu))
        return false;
    return !query.accepts || query.accepts({LaneRef::states(state.thread), state.index});
}

Bound WaitStatistics::boundOfLongest() const {
    if (atMost.max > max || !hasMax())
        return atMost.count != 0 ? Bound::AtMost : Bound::None;
    return atLeast.count != 0 && atLeast.max == max ? Bound::AtLeast : Bound::Exact;
}

void WaitSample::add(const Trace& trace, const WaitQuery& query, ThreadId thread) {
    forEachWait(trace, query, trace.events.within(query.range), thread,
                [&](StateRef, TimeRange times, Bound bound) {
                    if (bound == Bound::Exact)
                        return exact_.push_back(times.length());
                    WaitStatistics::Inexact& waits = inexact_[static_cast<std::size_t>(bound)];
                    waits = {waits.count + 1, std::max(waits.max, times.length())};
                });
}

void WaitSample::add(const WaitSample& other) {
    exact_.insert(exact_.end(), other.exact_.begin(), other.exact_.end());
    for (std::size_t bound = 0; bound < inexact_.size(); ++bound)
        inexact_[bound] = {inexact_[bound].count + other.inexact_[bound].count,
                           std::max(inexact_[bound].max, other.inexact_[bound].max)};
}

WaitStatistics WaitSample::statistics() {
    const auto inexact = [&](Bound bound) { return inexact_[static_cast<std::size_t>(bound)]; };
    WaitStatistics statistics = WaitStatistics::of(exact_);
    statistics.atLeast = inexact(Bound::AtLeast);
    statistics.atMost = inexact(Bound::AtMost);
    statistics.unjudged = inexact(Bound::None);
    statistics.max = std::max(statistics.max, statistics.atLeast.max);
    return statistics;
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

LatencyReport latencyReport(const Trace& trace, const WaitQuery& query, Job& job) {
    std::vector<WaitSample> ofWorker(job.threads());
    std::vector<WaitStatistics> ofThread(trace.threads.size());
    forEachThread(trace, job, [&](ThreadId thread, unsigned worker) {
        WaitSample sample;
        sample.add(trace, query, thread);
        ofThread[thread] = sample.statistics();
        ofWorker[worker].add(sample);
        job.setProgress(thread, ofThread.size());
    });
    for (; ofWorker.size() > 1; ofWorker.pop_back())
        ofWorker.front().add(ofWorker.back());
    LatencyReport report{ofWorker.front().statistics(), {}};
    for (ThreadId thread = 0; thread < ofThread.size(); ++thread) {
        if (ofThread[thread].hasRanked())
            report.threads.emplace_back(thread, ofThread[thread]);
    }
    std::ranges::stable_sort(report.threads, std::greater(),
                             [](const auto& entry) { return entry.second.longest(); });
    return report;
}

WaitDistribution waitDistribution(const Trace& trace, const WaitQuery& query, const Job& job) {
    const EventRange events = trace.events.within(query.range);
    std::vector<WaitTally> tallies(job.threads(), WaitTally(query.range.clampedTo(trace.loadedTimes())));
    forEachThread(trace, job, [&](ThreadId thread, unsigned worker) {
        const Lane& states = trace.threads[thread].states;
        forEachWait(trace, query, events, thread, [&](StateRef wait, TimeRange times, Bound bound) {
            tallies[worker].add(wait, states[wait.index].event, times, bound);
        });
    });
    return WaitTally::sumOf(tallies);
}

std::string sayUnjudged(const Trace& trace, std::uint64_t count) {
    if (count == 0)
        return {};
    return counted(count, "wait") + " cannot be judged, because " +
           (trace.gaps.empty() ? (count == 1 ? "its end was not seen." : "their ends were not seen.")
                               : "events are missing.");
}

} // namespace wakeline
