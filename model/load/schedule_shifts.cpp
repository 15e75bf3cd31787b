// The part of ScheduleTracker for a guest whose CPUs may each be shifted by an amount of their own. Where the
// amounts are known, a wakeup that comes after its run is set aside. Other disorder only makes waits
// incomplete.

#include "model/load/schedule_tracker.h"

namespace wakeline {
namespace {

constexpr ProblemWording shiftedCpus{
    "shifted_cpus",
    "Some events come after the runs that they led to, as when trace-cmd shifts a guest's CPUs by different "
    "amounts. They start no wait, or an incomplete one, and other waits across CPUs are inexact."};

} // namespace

bool ScheduleTracker::switchInAmidShifts(ThreadId thread, const ThreadState& state, std::uint32_t cpu,
                                         Moment now) {
    const bool isDoubtful = mayBeMadeUp(thread, state, now.time);
    if (isDoubtful)
        trace_.diagnostics.add(shiftedCpus);
    const bool isUnwoken = state.status == Status::Blocked && !state.neverSlept();
    if (clocksAreShifted() && (isUnwoken || state.status > Status::Running))
        owedWakeups_[thread] = {now.time, cpu, true, true};
    const Tid tid = trace_.threads[thread].tid;
    const bool isElsewhere = hasMigrations_ && state.cpu != cpu && state.cpu != noShortCpu;
    if ((isUnwoken && hasWakeups_) || isElsewhere || state.status == Status::Running || isStranger(state))
        disorder_->sawDisorder(tid, now.time);
    disorder_->sawRun(tid, cpu, now.time);
    return isDoubtful;
}

bool ScheduleTracker::wakeAmidShifts(std::uint32_t cpu, ThreadId id, const ThreadState& state, bool isWaking,
                                     Moment now) {
    const Tid tid = trace_.threads[id].tid;
    const bool lacksWaking = !state.isBeingWoken || now.time - state.wokenAt > promptly;
    const bool startsWait = state.status == Status::Blocked || isStranger(state);
    if (!isWaking && hasWakings_ && lacksWaking && startsWait)
        disorder_->sawDisorder(tid, now.time);
    if (isWaking || !hasWakings_ || startsWait)
        disorder_->sawWakeup(tid, cpu, now.time);
    return clocksAreShifted() && takeLateWakeup(cpu, id, state, isWaking, now);
}

bool ScheduleTracker::isStranger(const ThreadState& state) const {
    return state.status == Status::Unseen && (clocksAreShifted() || disorder_->hasSeenDisorder());
}

bool ScheduleTracker::takeLateWakeup(std::uint32_t cpu, ThreadId id, const ThreadState& state, bool isWaking,
                                     Moment now) {
    OwedWakeup& owed = owedWakeups_[id];
    if (cpu != owed.cpu && now.time - owed.since <= clockSkew_ &&
        std::exchange(isWaking ? owed.waking : owed.wakeup, false)) {
        coverage_.excuse(id, owed.since);
        if (isWaking || !hasWakings_) {
            trace_.threads[id].wakeups.append(trace_.stepMemory, now.event);
            trace_.diagnostics.add(shiftedCpus);
        }
        return true;
    }
    // The thread's own CPU may report the Wakeup, and the waker's only the Waking.
    if (!isWaking && hasWakings_ && !state.isBeingWoken && state.status > Status::Preempted &&
        state.status != Status::Running)
        owed = {now.time, cpu, true, false};
    return false;
}

bool ScheduleTracker::mayBeMadeUp(ThreadId thread, const ThreadState& state, Timestamp endOfWait) const {
    if (!disorder_ || endOfWait <= state.switchedAt + clockSkew_) // it can hide no sleep that matters
        return false;
    const Tid tid = trace_.threads[thread].tid;
    if (state.status == Status::Preempted)
        return disorder_->doubtsPreemption(tid, {state.switchedAt, endOfWait});
    return state.status == Status::Woken && disorder_->doubtsWakeup(tid, {state.switchedAt, endOfWait});
}

} // namespace wakeline
