#include "model/load/schedule_tracker.h"

namespace wakeline {

ScheduleTracker::ScheduleTracker(Trace& trace, CoverageTracker& coverage)
    : trace_(trace), coverage_(coverage), clockSkew_(trace.info().clockSkew), cpus_(trace.info().cpuCount),
      lettersR_(static_cast<StateId>(trace.strings.states.intern("R").id)),
      lettersS_(static_cast<StateId>(trace.strings.states.intern("S").id)) {
    trace.cpus.resize(cpus_.size());
    if (clocksAreShifted() || trace.info().mayHideShifts)
        disorder_.emplace(clocksAreShifted() ? clockSkew_ : worstShift);
}

[[gnu::always_inline]] inline void ScheduleTracker::switchOut(ThreadId thread, std::uint32_t cpu,
                                                              EventId sliceStart, const Fact& fact,
                                                              Moment now) {
    ThreadState& state = stateOf(thread);
    bool isDoubtful = false;
    if (state.status != Status::Running || sliceStart != state.lastSwitch) [[unlikely]] {
        // With clocks that differ, its switch in on another CPU can be sorted first.
        if (state.status == Status::Running && sliceStart != noEvent && state.cpu != cpu &&
            now.time - state.switchedAt <= clockSkew_)
            return;
        isDoubtful = switchOutUnusually(thread, state, sliceStart);
    }
    stepsOf(thread).append(
        trace_.stepMemory,
        {now.event, StateTag::switchedOut(fact.otherPhase, fact.otherState).doubtingPrevious(isDoubtful)});
    state.status = fact.otherPhase == Phase::Preempted ? Status::Preempted : Status::Blocked;
    state.lastSwitch = now.event;
    state.switchedAt = now.time;
    state.cpu = static_cast<ShortCpu>(cpu);
}

[[gnu::always_inline]] inline void ScheduleTracker::switchIn(ThreadId thread, std::uint32_t cpu,
                                                             const Fact& fact, Moment now) {
    ThreadState& state = stateOf(thread);
    bool isDoubtful = false;
    if (disorder_) [[unlikely]]
        isDoubtful = switchInAmidShifts(thread, state, cpu, now);
    if (state.status > Status::Preempted || (hasMigrations_ && state.cpu != cpu) || sleepLikePreemption_)
        [[unlikely]]
        isDoubtful |= switchInUnusually(thread, state, cpu, now);
    stepsOf(thread).append(trace_.stepMemory,
                           {now.event, StateTag::running(fact.subjectPriority).doubtingPrevious(isDoubtful)});
    state.status = Status::Running;
    state.isBeingWoken = false;
    state.lastSwitch = now.event;
    state.switchedAt = now.time;
    state.cpu = static_cast<ShortCpu>(cpu);
    state.priority = fact.subjectPriority;
}

void ScheduleTracker::switchThreads(Origin origin, ThreadId previous, ThreadId next, const Fact& fact,
                                    Moment now) {
    CpuState& state = cpus_[origin.cpu];
    ++switches_;
    bool isExpected = state.hasSwitched && state.current == previous;
    if (isExpected) [[likely]] {
        trace_.cpus[origin.cpu].details.back().endState = fact.otherState;
    } else {
        previous = meetStranger(origin, previous, next, fact, now);
        isExpected = state.hasSwitched && state.current == previous;
    }
    addSlice(origin.cpu, {now.event, sliceTag(next).doubtingPrevious(!isExpected)},
             {fact.subjectPriority, 0});
    if (previous == idleThread)
        ++idleExits_[fact.otherState == lettersS_ ? 1 : 0];
    else if (previous != noThread)
        switchOut(previous, origin.cpu, isExpected ? state.since : noEvent, fact, now);
    if (next != idleThread)
        switchIn(next, origin.cpu, fact, now);
    state = {next, next, previous, now.event, now.time, true};
}

void ScheduleTracker::enter(Origin origin, ThreadId next, const Fact& fact, Moment now) {
    CpuState& state = cpus_[origin.cpu];
    hasHalfSwitches_ = true;
    const bool isOccupied = state.hasSwitched && state.current != noThread;
    if (isOccupied) // a recording of chosen tasks has no record of the idle task's going
        displace(origin, state.current != idleThread, now);
    addSlice(origin.cpu, {now.event, sliceTag(next).doubtingPrevious(isOccupied)}, {fact.subjectPriority, 0});
    if (next != idleThread)
        switchIn(next, origin.cpu, fact, now);
    state = {next, next, state.leaving, now.event, now.time, true};
}

void ScheduleTracker::leave(Origin origin, ThreadId previous, const Fact& fact, Moment now) {
    CpuState& state = cpus_[origin.cpu];
    Cpu& cpu = trace_.cpus[origin.cpu];
    const bool isExpected = state.hasSwitched && state.current == previous;
    if (!state.hasSwitched) {
        addOpeningSlice(origin.cpu, previous, state.current == previous ? state.since : now.event);
    } else if (!isExpected) { // the record of its coming is missing, and one record makes no slice
        displace(origin, state.current != noThread || previous != idleThread, now);
        addSlice(origin.cpu, {now.event, sliceTag(previous).doubtingPrevious()}, {});
    }
    cpu.details.back().endState = fact.otherState;
    addSlice(origin.cpu, {now.event, Tag(Activity::None, Cpu::vacant).doubtingPrevious(!isExpected)}, {});
    if (previous != idleThread)
        switchOut(previous, origin.cpu, isExpected ? state.since : noEvent, fact, now);
    state = {noThread, nobody, previous, now.event, now.time, true};
}

void ScheduleTracker::startWait(ThreadId id, ThreadState& state, const Fact& fact, EventId event,
                                bool doubtsPrevious) {
    state.status = Status::Woken;
    state.cpu = shortCpu(static_cast<std::uint32_t>(fact.other));
    state.priority = fact.subjectPriority;
    const Tag woken = StateTag::woken(state.waker, state.cpu, fact.kind == FactKind::Wakeup);
    stepsOf(id).append(trace_.stepMemory, {event, woken.doubtingPrevious(doubtsPrevious)});
}

void ScheduleTracker::wake(Origin origin, ThreadId id, const Fact& fact, Moment now) {
    if (id == idleThread)
        return;
    ThreadState& state = stateOf(id);
    Thread& thread = trace_.threads[id];
    const bool isWaking = fact.kind == FactKind::Waking;
    if (disorder_ && wakeAmidShifts(origin.cpu, id, state, isWaking, now)) [[unlikely]]
        return;
    const bool completesWaking = std::exchange(state.isBeingWoken, isWaking) && !isWaking &&
                                 (fact.other == state.cpu || !isAnotherWakeup(state, now.time));
    if (completesWaking) {
        hasBothWakeEvents_ = true;
    } else {
        thread.wakeups.append(trace_.stepMemory, now.event);
        state.waker = fact.context;
        hasWakeups_ = true;
        hasWakings_ |= isWaking;
    }
    if (completesWaking && state.status == Status::Woken) {
        state.cpu = shortCpu(static_cast<std::uint32_t>(fact.other));
        Step& step = thread.states.steps().back();
        step.tag = StateTag::woken(state.waker, state.cpu, true).doubtingPrevious(step.tag.doubtsPrevious());
    } else if (state.status == Status::Blocked && (fact.other == state.cpu || !isWaking)) {
        wokenAfterS_ += isInSuspectSleep(id) ? 1U : 0U;
        startWait(id, state, fact, now.event, false);
    } else {
        wakeUnusually(id, state, fact, completesWaking, now);
    }
    state.wokenAt = now.time;
}

void ScheduleTracker::migrate(ThreadId id, ShortCpu from, ShortCpu to, Moment now) {
    hasMigrations_ = true;
    if (id == idleThread)
        return;
    ThreadState& state = stateOf(id);
    if (state.cpu != from && state.cpu != noShortCpu)
        coverage_.addSuspicion({Evidence::Sign::RanUnseen, id, cpuOrNone(from), {now.time, now.time}});
    state.cpu = to;
}

void ScheduleTracker::birth(ThreadId id, Moment now) {
    ThreadState& state = stateOf(id);
    state.status = Status::New;
    state.lastSwitch = now.event;
}

void ScheduleTracker::addPendingEvents(std::vector<EventId>& events) const {
    for (const CpuState& cpu : cpus_)
        events.push_back(cpu.since);
    for (const ThreadState& thread : threads_) {
        if (thread.status == Status::New)
            events.push_back(thread.lastSwitch);
    }
}

void ScheduleTracker::retire(ThreadId id, EventId event) {
    if (!stepsOf(id).empty())
        stepsOf(id).append(trace_.stepMemory, {event, StateTag::unknown().doubtingPrevious()});
}

void ScheduleTracker::finish(std::span<const Presence> presences, Moment last) {
    trace_.hasSwitches = std::ranges::any_of(cpus_, &CpuState::hasSwitched);
    trace_.hasWakeups = hasWakeups_;
    trace_.hasWakings = hasWakings_;
    trace_.hasBothWakeEvents = hasBothWakeEvents_;
    for (ThreadId id = 0; id < trace_.threads.size(); ++id) {
        if (!trace_.hasSwitches) // every thread that was woken would seem to wait for ever
            trace_.threads[id].states = {};
        Column<Step>& steps = stepsOf(id);
        if (trace_.threads[id].lastEvent != noEvent || steps.empty())
            continue;
        if (Step& step = steps.back(); step.event == last.event && step.tag.activity() == Activity::Waiting)
            step.tag = StateTag::unknown().doubtingPrevious(step.tag.doubtsPrevious()); // none of it was seen
        else
            steps.append(trace_.stepMemory,
                         {last.event, closingTag(id, presences, last.time).doubtingPrevious()});
    }
    doubtUnfollowedThreads();
    for (const CpuState& cpu : cpus_)
        coverage_.sawLastSwitch(cpu.knownAt);
    for (Cpu& cpu : trace_.cpus) {
        if (!cpu.details.empty())
            cpu.slices.steps().append(trace_.stepMemory, {last.event, Tag().doubtingPrevious()});
    }
}

} // namespace wakeline
