#include "model/load/schedule_tracker.h"

namespace wakeline {
namespace {

Tag sliceTag(ThreadId thread) {
    return {thread == idleThread ? Activity::None : Activity::Busy, thread};
}

/// A thread that is switched out was running, so a wait that it seemed to be in was none.
void withdrawWait(Column<Step>& steps) {
    if (steps.empty() || steps.back().tag.activity() != Activity::Waiting)
        return;
    const bool followsRunning = steps.size() == 1 || steps[steps.size() - 2].tag.activity() == Activity::Busy;
    if (StateTag(steps.back().tag).phase() == Phase::Woken && followsRunning)
        steps.removeLast();
    else
        steps.back().tag = StateTag::unknown().doubtingPrevious(steps.back().tag.doubtsPrevious());
}

} // namespace

ScheduleTracker::ScheduleTracker(Trace& trace) : trace_(trace), cpus_(trace.info().cpuCount) {
    trace.cpus.resize(cpus_.size());
}

[[gnu::always_inline]] inline ScheduleTracker::ThreadState& ScheduleTracker::stateOf(ThreadId thread) {
    if (thread >= threads_.size()) [[unlikely]]
        threads_.resize(trace_.threads.size());
    ThreadState& state = threads_[thread];
    if (state.era != era_) [[unlikely]]
        state = {era_, state.lastSwitch};
    return state;
}

inline void ScheduleTracker::switchOut(ThreadId thread, EventId sliceStart, const Fact& fact, EventId event) {
    ThreadState& state = stateOf(thread);
    bool endsKnownSlice = sliceStart != noEvent && sliceStart == state.lastSwitch;
    Column<Step>& steps = trace_.threads[thread].states.steps();
    if (state.status != Status::Running) [[unlikely]] {
        withdrawWait(steps);
        endsKnownSlice = endsKnownSlice && !steps.empty() && steps.back().tag.activity() == Activity::Busy;
    }
    steps.append(
        trace_.stepMemory,
        {event, StateTag::switchedOut(fact.otherPhase, fact.otherState).doubtingPrevious(!endsKnownSlice)});
    state.status = fact.otherPhase == Phase::Preempted ? Status::Waiting : Status::Blocked;
    state.lastSwitch = event;
}

inline void ScheduleTracker::switchIn(ThreadId thread, const Fact& fact, EventId event) {
    ThreadState& state = stateOf(thread);
    const bool isSurprise = state.status <= Status::Running;
    trace_.threads[thread].states.steps().append(
        trace_.stepMemory, {event, StateTag::running(fact.subjectPriority).doubtingPrevious(isSurprise)});
    state.status = Status::Running;
    state.isBeingWoken = false;
    state.lastSwitch = event;
}

inline void ScheduleTracker::addSlice(std::uint32_t cpu, Step step, Cpu::SliceDetail detail) {
    trace_.cpus[cpu].slices.steps().append(trace_.stepMemory, step);
    trace_.cpus[cpu].details.append(trace_.stepMemory, detail);
}

void ScheduleTracker::displace(const CpuState& state, EventId event) {
    if (state.current != idleThread && state.current != noThread &&
        stateOf(state.current).lastSwitch == state.since)
        loseTrackOf(state.current, event);
}

void ScheduleTracker::enter(std::uint32_t cpuNumber, ThreadId next, const Fact& fact, EventId event) {
    CpuState& state = cpus_[cpuNumber];
    const bool isOccupied = state.hasSwitched && state.current != noThread;
    if (isOccupied) {
        // A recording of chosen tasks has no record of the idle task's going.
        mismatches_ += state.current != idleThread ? 1U : 0U;
        displace(state, event);
    }
    addSlice(cpuNumber, {event, sliceTag(next).doubtingPrevious(isOccupied)}, {fact.subjectPriority, 0});
    if (next != idleThread)
        switchIn(next, fact, event);
    state = {next, event, true};
}

void ScheduleTracker::leave(std::uint32_t cpuNumber, ThreadId previous, const Fact& fact, EventId event) {
    CpuState& state = cpus_[cpuNumber];
    Cpu& cpu = trace_.cpus[cpuNumber];
    const bool isExpected = state.hasSwitched && state.current == previous;
    if (!state.hasSwitched) {
        addOpeningSlice(cpuNumber, previous, state.current == previous ? state.since : event);
    } else if (state.current == noThread) { // its coming is missing, and was no earlier than the last going
        Step& vacancy = cpu.slices.steps().back();
        vacancy.tag = sliceTag(previous).doubtingPrevious(vacancy.tag.doubtsPrevious());
        mismatches_ += previous != idleThread ? 1U : 0U;
    } else if (!isExpected) {
        ++mismatches_;
        displace(state, event);
        addSlice(cpuNumber, {event, sliceTag(previous).doubtingPrevious()}, {});
    }
    cpu.details.back().endState = fact.otherState;
    addSlice(cpuNumber, {event, Tag(Activity::None, Cpu::vacant).doubtingPrevious(!isExpected)}, {});
    if (previous != idleThread)
        switchOut(previous, isExpected ? state.since : noEvent, fact, event);
    state = {noThread, event, true};
}

void ScheduleTracker::switchThreads(std::uint32_t cpuNumber, ThreadId previous, ThreadId next,
                                    const Fact& fact, EventId event) {
    CpuState& state = cpus_[cpuNumber];
    Cpu& cpu = trace_.cpus[cpuNumber];
    const bool isExpected = state.hasSwitched && state.current == previous;
    if (isExpected) [[likely]] {
        cpu.details.back().endState = fact.otherState;
    } else if (state.hasSwitched) {
        mismatches_ += previous != noThread && state.current != noThread ? 1U : 0U;
        displace(state, event);
    } else if (state.current == previous && previous != noThread && state.since < event) {
        addOpeningSlice(cpuNumber, previous, state.since);
        cpu.details.back().endState = fact.otherState;
    }
    addSlice(cpuNumber, {event, sliceTag(next).doubtingPrevious(!isExpected)}, {fact.subjectPriority, 0});
    if (previous != idleThread && previous != noThread)
        switchOut(previous, isExpected ? state.since : noEvent, fact, event);
    if (next != idleThread)
        switchIn(next, fact, event);
    state = {next, event, true};
}

/// The thread that a CPU's first switch takes off it, from the first event that shows it there.
void ScheduleTracker::addOpeningSlice(std::uint32_t cpu, ThreadId thread, EventId event) {
    addSlice(cpu, {event, sliceTag(thread)}, {});
    if (thread == idleThread)
        return;
    Column<Step>& steps = trace_.threads[thread].states.steps();
    withdrawWait(steps);
    if (steps.empty())
        steps.append(trace_.stepMemory, {event, StateTag::running(unknownPriority)});
}

void ScheduleTracker::loseTrackOf(ThreadId thread, EventId event) {
    stateOf(thread).status = Status::Unseen;
    if (trace_.threads[thread].lastEvent == noEvent) // not retired
        trace_.threads[thread].states.steps().append(trace_.stepMemory,
                                                     {event, StateTag::unknown().doubtingPrevious()});
}

void ScheduleTracker::wake(ThreadId id, const Fact& fact, EventId event) {
    if (id == idleThread)
        return;
    ThreadState& state = stateOf(id);
    Thread& thread = trace_.threads[id];
    const bool isWaking = fact.kind == FactKind::Waking;
    if (isWaking || !state.isBeingWoken) {
        thread.wakeups.append(trace_.stepMemory, event);
        state.waker = fact.context;
    }
    const bool completesWaking = std::exchange(state.isBeingWoken, isWaking) && !isWaking;
    const Tag woken = StateTag::woken(state.waker, isWaking ? -1 : fact.other);
    if (state.status == Status::Blocked || state.status == Status::Unseen) {
        thread.states.steps().append(trace_.stepMemory,
                                     {event, woken.doubtingPrevious(state.status == Status::Unseen)});
        state.status = Status::Waiting;
    } else if (completesWaking && state.status == Status::Waiting) {
        Step& step = thread.states.steps().back();
        if (step.event == thread.wakeups.back())
            step.tag = woken.doubtingPrevious(step.tag.doubtsPrevious());
    }
}

void ScheduleTracker::retire(ThreadId id, EventId event) {
    Thread& thread = trace_.threads[id];
    if (!thread.states.steps().empty())
        thread.states.steps().append(trace_.stepMemory, {event, StateTag::unknown().doubtingPrevious()});
}

void ScheduleTracker::finish(EventId lastEvent) {
    for (Cpu& cpu : trace_.cpus) {
        if (cpu.details.empty())
            continue;
        cpu.slices.steps().append(trace_.stepMemory, {lastEvent, Tag().doubtingPrevious()});
        trace_.hasSwitches = true;
    }
    for (Thread& thread : trace_.threads) {
        trace_.hasWakeups = trace_.hasWakeups || !thread.wakeups.empty();
        if (!trace_.hasSwitches) // every thread that was woken would seem to wait for ever
            thread.states = {};
    }
    trace_.diagnostics.add(Problem::SwitchMismatch, mismatches_);
}

} // namespace wakeline
