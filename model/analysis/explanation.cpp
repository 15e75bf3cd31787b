#include "model/analysis/explanation.h"

#include "model/analysis/binder.h"
#include "model/trace/stack_reader.h"

#include <algorithm>

namespace wakeline {
namespace {

Explanation explainWithin(const Trace& trace, StateRef state, TimeRange range, const Job& job) {
    Explanation explanation{
        state, waitAt(trace, state.thread, state.index).value_or(Wait()), staysOf(trace, state), {}, {}};
    EventProbe probe(trace);
    CpuAccount account(trace, probe, job);
    account.addWait(state, range);
    explanation.shares = account.shares();
    const Wait& wait = explanation.wait;
    StackReader stacks(trace);
    explanation.stack = wait.waker ? stacks.ofEvent(wait.waker->event) : stacks.ofSwitch(wait.startEvent);
    for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu) {
        job.throwIfCancelled();
        if (cpu == explanation.wait.cpu ||
            std::ranges::find(explanation.stays, cpu, &Stay::cpu) != explanation.stays.end())
            continue;
        if (const Duration idle = idleTimeOf(trace, cpu, explanation.wait.times.clampedTo(range)); idle > 0)
            explanation.idleCpus.emplace_back(cpu, idle);
    }
    return explanation;
}

} // namespace

Explanation explain(const Trace& trace, StateRef state, const Job& job) {
    return explainWithin(trace, state, {}, job);
}

StateExplanation explainState(const Trace& trace, StateRef ref, const Job& job) {
    StateExplanation explanation{stateAt(trace, ref.thread, ref.index), {}, {}, {}, {}};
    const TimeRange times = explanation.state.times;
    if (const auto wait = waitAfterSleep(trace, ref.thread, ref.index))
        explanation.waker = wait->waker;
    StackReader stacks(trace);
    if (isAsleep(explanation.state.phase))
        explanation.stack = stacks.ofSwitch(explanation.state.startEvent);
    if (explanation.waker)
        explanation.wakerStack = stacks.ofEvent(explanation.waker->event);
    explanation.path = criticalPath(trace, ref.thread, times, job);
    EventProbe probe(trace);
    CpuAccount account(trace, probe, job);
    if (const auto call = binderCallAt(trace, ref.thread, explanation.state.startEvent);
        call && explanation.state.phase != Phase::Running)
        explanation.call = explainCall(trace, probe, *call, job);
    const CriticalPath::Segment* longestWait = nullptr;
    for (const CriticalPath::Segment& segment : explanation.path.segments) {
        if (segment.phase == Phase::Running) {
            account.addCpu(trace.origin(trace.threads[segment.thread].states[segment.index].event).cpu,
                           segment.times);
        } else if (segment.isWait()) {
            account.addWait({segment.thread, segment.index}, segment.times);
            if (longestWait == nullptr || segment.times.length() > longestWait->times.length())
                longestWait = &segment;
        } else {
            account.addUnknown(segment.phase == Phase::Unknown ? "not recorded" : "asleep, behind no thread",
                               segment.times.length());
        }
    }
    account.addUnknown("beyond the longest path that is followed",
                       times.end - (explanation.path.segments.empty()
                                        ? times.start
                                        : explanation.path.segments.back().times.end));
    explanation.shares = account.shares();
    if (longestWait != nullptr && longestWait->times.length() >= times.length() / 10)
        explanation.delay =
            explainWithin(trace, {longestWait->thread, longestWait->index}, longestWait->times, job);
    return explanation;
}

std::optional<StateRef> stateNear(const Trace& trace, Tid tid, Timestamp time) {
    std::optional<StateRef> found;
    bool isWait = false;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        const Lane& states = trace.threads[thread].states;
        if (trace.threads[thread].tid != tid)
            continue;
        states.forEach(trace.events, {time, time}, [&](std::size_t index, TimeRange) {
            const Phase phase = StateTag(states[index].tag).phase();
            const bool isThisWait = states[index].tag.activity() == Activity::Waiting;
            if (phase != Phase::Unknown && phase != Phase::Dead && (isThisWait || !isWait)) {
                found = {thread, static_cast<std::uint32_t>(index)};
                isWait = isThisWait;
            }
        });
    }
    return found;
}

} // namespace wakeline
