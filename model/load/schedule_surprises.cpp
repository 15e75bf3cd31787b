// The part of ScheduleTracker that deals with events which the schedule so far did not lead it to expect.

#include "model/load/schedule_tracker.h"

namespace wakeline {

void ScheduleTracker::refresh(ThreadId thread) {
    if (thread >= threadCount_) {
        threads_.resize(trace_.threads.size());
        threadCount_ = static_cast<ThreadId>(threads_.size());
    }
    ThreadState& state = threads_[thread];
    if (std::exchange(state.era, era_) == era_)
        return;
    const bool wasWaiting = state.status <= Status::Preempted || state.status == Status::Forgotten;
    state.status = wasWaiting ? Status::Forgotten : Status::Unseen;
    state.isBeingWoken = false;
    state.cpu = noShortCpu;
}

void ScheduleTracker::resume(std::uint32_t cpu, Timestamp time, bool isMarked) {
    cpus_[cpu].knownAt = time;
    cpus_[cpu].hasMarkedLoss = isMarked;
}

void ScheduleTracker::sawBeforeFirstSwitch(std::uint32_t cpu, ThreadId emitter, Moment now) {
    bool wasElsewhere = false;
    if (emitter != idleThread && emitter != noThread && stateOf(emitter).status == Status::Unseen)
        wasElsewhere = std::exchange(threads_[emitter].cpu, shortCpu(cpu)) != cpu;
    if (cpus_[cpu].current != emitter || wasElsewhere)
        cpus_[cpu] = {coverage_.hasStarted() ? emitter : noThread, nobody, noThread, now.event, now.time};
}

void ScheduleTracker::sawEmitter(std::uint32_t cpu, ThreadId emitter, Moment now) {
    CpuState& place = cpus_[cpu];
    if (place.hasSwitched && emitter == place.current)
        place.expected = emitter;
    if (emitter == idleThread || emitter == noThread || emitter == place.leaving)
        return;
    ThreadState& state = stateOf(emitter);
    if (state.status > Status::Preempted && state.status != Status::Forgotten)
        return;
    if (now.time - state.switchedAt <= clockSkew_ && state.status == Status::Preempted)
        return;
    withdrawWait(emitter);
    state.status = Status::Running;
    state.cpu = static_cast<ShortCpu>(cpu);
}

/// A thread that is seen to run was in no wait, or in one whose end is unknown.
void ScheduleTracker::withdrawWait(ThreadId thread) {
    Column<Step>& steps = stepsOf(thread);
    if (steps.empty() || steps.back().tag.activity() != Activity::Waiting)
        return;
    const bool followsRunning = steps.size() == 1 || steps[steps.size() - 2].tag.activity() == Activity::Busy;
    if (StateTag(steps.back().tag).phase() == Phase::Woken && followsRunning)
        steps.removeLast();
    else
        steps.back().tag = StateTag::unknown().doubtingPrevious(steps.back().tag.doubtsPrevious());
}

/// The thread that a CPU's first switch takes off it, from the first event that shows it there.
void ScheduleTracker::addOpeningSlice(std::uint32_t cpu, ThreadId thread, EventId event) {
    addSlice(cpu, {event, sliceTag(thread)}, {});
    if (thread == idleThread)
        return;
    withdrawWait(thread);
    if (stepsOf(thread).empty())
        stepsOf(thread).append(trace_.stepMemory, {event, StateTag::running(unknownPriority)});
}

ThreadId ScheduleTracker::meetStranger(Origin origin, ThreadId previous, ThreadId next, const Fact& fact,
                                       Moment now) {
    const CpuState& state = cpus_[origin.cpu];
    const auto isTask = [](ThreadId thread) { return thread != idleThread && thread != noThread; };
    if (!state.hasSwitched) {
        if (state.current != previous || previous == noThread || state.since == now.event)
            return previous;
        addOpeningSlice(origin.cpu, previous, state.since);
    } else if (isTask(previous) && isTask(state.current) && trace_.threads[previous].followsDeadThread &&
               trace_.threads[previous].firstEvent == now.event && !state.hasMarkedLoss) {
        // In an exec, a thread swaps tids with its dead leader well before the event that says so.
        handOver(origin.cpu, state.current, previous, now);
    } else if (isTask(state.current) && trace_.threads[state.current].exitEvent != noEvent &&
               trace_.threads[state.current].lastEvent == noEvent && fact.otherPhase == Phase::Dead &&
               !state.hasMarkedLoss) {
        previous = state.current; // the leader of such a swap
    } else {
        const bool isMismatch = previous != noThread && state.current != noThread;
        if (isMismatch && !state.hasMarkedLoss) {
            ++mismatches_;
            isFollowed_[previous] = isFollowed_[state.current] = false;
            isFollowed_.try_emplace(next, true);
        }
        displace(origin, isMismatch, now);
        return previous;
    }
    trace_.cpus[origin.cpu].details.back().endState = fact.otherState;
    return previous;
}

void ScheduleTracker::handOver(std::uint32_t cpu, ThreadId id, ThreadId successor, Moment now) {
    CpuState& place = cpus_[cpu];
    if (place.current != id || !place.hasSwitched || trace_.threads[id].lastEvent != noEvent)
        return;
    stateOf(successor); // it may move the states
    threads_[successor] = stateOf(id);
    threads_[successor].status = Status::Running;
    threads_[successor].isBeingWoken = false;
    withdrawWait(id);
    threads_[id].status = Status::Unseen;
    stepsOf(id).append(trace_.stepMemory, {now.event, StateTag::unknown()});
    stepsOf(successor).append(
        trace_.stepMemory, {now.event, StateTag::running(threads_[successor].priority).doubtingPrevious()});
    place.current = place.expected = successor;
}

void ScheduleTracker::displace(Origin origin, bool isSwitchMissing, Moment now) {
    const CpuState& state = cpus_[origin.cpu];
    const ThreadId thread = state.current;
    if (thread != idleThread && thread != noThread && stateOf(thread).lastSwitch == state.since &&
        trace_.threads[thread].lastEvent == noEvent) {
        // A wait that began after a gap stands. It is news of the thread.
        if (stepsOf(thread).empty() || stepsOf(thread).back().tag.activity() != Activity::Waiting) {
            threads_[thread].status = Status::Unseen;
            stepsOf(thread).append(trace_.stepMemory, {now.event, StateTag::unknown().doubtingPrevious()});
        }
    }
    if (!isSwitchMissing)
        return;
    const TimeRange times{state.knownAt, now.time};
    if (state.hasMarkedLoss)
        return coverage_.addUnknownOccupant(origin.cpu, times);
    coverage_.addGap({times, origin, now.event, unknownLoss, {Evidence::Sign::SwitchMismatch, thread}});
    forgetAll();
}

/// A recording of chosen threads has every switch of theirs, and mismatches all over. The other threads come
/// and go unseen, even where the switches happen to match.
void ScheduleTracker::doubtUnfollowedThreads() {
    constexpr std::uint64_t fewestMismatches = 4;
    const std::optional<CutNotes>& notes = trace_.info().cutNotes;
    if (!notes && (mismatches_ < fewestMismatches || mismatches_ * 20 < switches_))
        return;
    for (ThreadId id = 0; id < trace_.threads.size(); ++id) {
        Column<Step>& steps = stepsOf(id);
        const bool isFollowed = notes ? !notes->unfollowed.contains(trace_.threads[id].tid) : isFollowed_[id];
        for (std::size_t at = isFollowed ? steps.size() : 1; at < steps.size(); ++at) {
            const Tag next = StateTag(steps[at].tag).isStarved() ? StateTag::unknown() : steps[at].tag;
            if (steps[at - 1].tag.activity() != Activity::Busy)
                steps[at].tag = next.doubtingPrevious();
        }
    }
}

bool ScheduleTracker::switchOutUnusually(ThreadId thread, ThreadState& state, EventId sliceStart) {
    withdrawWait(thread);
    const Column<Step>& steps = stepsOf(thread);
    return sliceStart == noEvent || sliceStart != state.lastSwitch || steps.empty() ||
           steps.back().tag.activity() != Activity::Busy;
}

bool ScheduleTracker::switchInUnusually(ThreadId thread, ThreadState& state, std::uint32_t cpu, Moment now) {
    using Sign = Evidence::Sign;
    const TimeRange unseen{std::max(state.switchedAt, state.wokenAt), now.time};
    const Tag woken = StateTag::woken(state.waker, noShortCpu, false);
    switch (state.status) {
    case Status::Woken:
    case Status::Preempted:
        if (hasMigrations_ && state.cpu != cpu && state.cpu != noShortCpu) {
            // The migration's event may yet come, from a CPU whose clock is ahead.
            if (unseen.length() > clockSkew_)
                coverage_.addContradiction({Sign::RanElsewhere, thread, state.cpu, unseen});
            return false;
        }
        return sleepLikePreemption_ && !hasWakeups_ && state.status == Status::Preempted &&
               StateTag(stepsOf(thread).back().tag).letters() != lettersR_;
    case Status::Blocked:
        unwokenAfterS_ += isInSuspectSleep(thread) ? 1U : 0U;
        if (state.neverSlept()) {
            Step& step = stepsOf(thread).back();
            step.tag = woken.doubtingPrevious(step.tag.doubtsPrevious());
        } else if (hasWakeups_ && state.wokenAt < state.switchedAt - clockSkew_) {
            coverage_.addContradiction({Sign::NeverWoken, thread, noCpu, unseen});
        }
        return false;
    case Status::New:
        trace_.threads[thread].wakeups.append(trace_.stepMemory, state.lastSwitch);
        stepsOf(thread).append(trace_.stepMemory,
                               {state.lastSwitch, StateTag::woken(Context::Thread, noShortCpu, false)});
        return false;
    case Status::Running:
        coverage_.addSuspicion({Sign::RanElsewhere, thread, cpuOrNone(state.cpu), unseen});
        return true;
    case Status::Forgotten: return false; // the gap says what is in doubt
    case Status::Unseen: break;
    }
    return true;
}

bool ScheduleTracker::isAnotherWakeup(const ThreadState& state, Timestamp time) const {
    return hasMigrations_ && state.status == Status::Woken && state.cpu != noShortCpu &&
           time - state.wokenAt > promptly;
}

void ScheduleTracker::wakeUnusually(ThreadId id, ThreadState& state, const Fact& fact, bool completesWaking,
                                    Moment now) {
    if (const auto& start = trace_.info().cutNotes;
        start && stepsOf(id).empty() && start->runnable.contains(trace_.threads[id].tid))
        return;
    using Sign = Evidence::Sign;
    const ShortCpu named = shortCpu(static_cast<std::uint32_t>(fact.other));
    if (fact.kind == FactKind::Waking && state.cpu != noShortCpu && named != state.cpu)
        coverage_.addSuspicion({Sign::RanUnseen, id, cpuOrNone(named), {now.time, now.time}});
    switch (state.status) {
    case Status::Running: return coverage_.excuse(id, now.time - clockSkew_);
    case Status::Blocked: return startWait(id, state, fact, now.event, false);
    case Status::Preempted:
        if (Step& step = stepsOf(id).back();
            sleepLikePreemption_ && StateTag(step.tag).letters() != lettersR_) {
            step.tag = StateTag::switchedOut(Phase::Sleeping, *sleepLikePreemption_)
                           .doubtingPrevious(step.tag.doubtsPrevious());
            startWait(id, state, fact, now.event, false);
        }
        return;
    case Status::Woken:
        if (completesWaking || fact.isFutile())
            return;
        // A thread that was first seen being woken may have been running all along.
        if (!stepsOf(id).back().tag.doubtsPrevious() || state.cpu >= cpus_.size() ||
            cpus_[state.cpu].current != id)
            coverage_.addContradiction(
                {Sign::WokenTwice, id, cpuOrNone(state.cpu), {state.wokenAt, now.time}});
        break;
    case Status::Unseen:
        if (named < cpus_.size() && cpus_[named].current == id)
            cpus_[named].expected = nobody; // its next event will show that it is still there
        break;
    case Status::Forgotten:
    case Status::New: break;
    }
    startWait(id, state, fact, now.event, true);
}

/// A busy CPU may be silent for long only if the trace leaves out its ticks, and its thread need not yield.
bool ScheduleTracker::isSeenToBeBusy(std::uint32_t cpu, Duration silence, std::int16_t waiterPriority) const {
    constexpr Duration twoTicks = 20'000'000;
    if (silence <= twoTicks)
        return true;
    const Column<Cpu::SliceDetail>& details = trace_.cpus[cpu].details;
    const std::int16_t holder = details.empty() ? unknownPriority : details.back().priority;
    const bool needNotYield = holder != unknownPriority && holder < firstNormalPriority &&
                              (waiterPriority == unknownPriority || holder <= waiterPriority);
    return needNotYield &&
           std::ranges::find(trace_.spanTracks, cpu, &SpanTrack::cpu) == trace_.spanTracks.end();
}

Tag ScheduleTracker::closingTag(ThreadId id, std::span<const Presence> presences, Timestamp end) {
    const ThreadState& state = stateOf(id);
    const bool isWaiting =
        state.status == Status::Woken || (state.status == Status::Preempted && !sleepLikePreemption_);
    // Switch records may be of chosen threads only, and a thread that has none may not be among them.
    if (!isWaiting || state.cpu == noShortCpu || (hasHalfSwitches_ && state.switchedAt == -timeLimit) ||
        mayBeMadeUp(id, state, end))
        return StateTag::unknown();
    const bool hasEvents = state.cpu < presences.size() && presences[state.cpu].first;
    const ThreadId holder = hasEvents ? cpus_[state.cpu].current : idleThread;
    const Timestamp queued = std::max(state.wokenAt, state.switchedAt);
    const Timestamp lastNews = hasEvents ? std::max(queued, presences[state.cpu].last) : queued;
    // A thread that gave way to the idle task is throttled, which is no contradiction. Nor is a wait
    // that the end of a cut falls into.
    if (holder == idleThread && state.status == Status::Woken && end - lastNews > promptly &&
        !trace_.info().cutNotes)
        coverage_.addContradiction({Evidence::Sign::NeverRan, id, state.cpu, {queued, lastNews + promptly}});
    if (holder == idleThread || holder == noThread || holder == id ||
        !isSeenToBeBusy(state.cpu, end - presences[state.cpu].last, state.priority))
        return StateTag::unknown();
    return StateTag::starved(state.cpu, state.priority);
}

} // namespace wakeline
