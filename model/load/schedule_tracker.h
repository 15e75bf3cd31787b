#pragma once

#include "model/load/coverage_tracker.h"
#include "model/load/disorder_watch.h"

#include <array>
#include <unordered_map>
#include <vector>

namespace wakeline {

/// Turns switches and wakeups into CPU slices and thread states, and reports what does not add up. A wait is
/// a state, so these are the rules for waits too (docs/semantics.md).
///
/// schedule_tracker.cpp has what a sound trace needs for nearly every event, schedule_shifts.cpp what a
/// guest needs whose CPUs are shifted apart, and schedule_surprises.cpp the rest.
class ScheduleTracker {
public:
    ScheduleTracker(Trace& trace, CoverageTracker& coverage);

    [[nodiscard]] bool hasSwitched(std::uint32_t cpu) const { return cpus_[cpu].hasSwitched; }
    /// The thread whose events on this CPU are no news. The reference stays valid.
    [[nodiscard]] const ThreadId& expectedEmitter(std::uint32_t cpu) const { return cpus_[cpu].expected; }
    /// Events already past at which a step may yet be put.
    void addPendingEvents(std::vector<EventId>& events) const;
    /// Whether S seems to mean runnable: the idle task always leaves in it, and others need no wakeup after
    /// it.
    [[nodiscard]] bool statesSeemShifted() const {
        return idleExits_[0] == 0 && idleExits_[1] != 0 && unwokenAfterS_ >= wokenAfterS_;
    }

    void switchThreads(Origin origin, ThreadId previous, ThreadId next, const Fact& fact, Moment now);
    /// For formats that record the two halves of a switch apart.
    void enter(Origin origin, ThreadId next, const Fact& fact, Moment now);
    void leave(Origin origin, ThreadId previous, const Fact& fact, Moment now);
    void wake(Origin origin, ThreadId id, const Fact& fact, Moment now);
    void migrate(ThreadId id, ShortCpu from, ShortCpu to, Moment now);
    void birth(ThreadId id, Moment now);
    /// A thread that calls exec goes on as `successor`, under the tid of its process.
    void handOver(std::uint32_t cpu, ThreadId id, ThreadId successor, Moment now);

    /// Who emits a CPU's events is all that is known of it until then.
    void sawBeforeFirstSwitch(std::uint32_t cpu, ThreadId emitter, Moment now);
    /// Another than the expected thread emitted an event, so it is running.
    void sawEmitter(std::uint32_t cpu, ThreadId emitter, Moment now);
    /// After a gap, every thread counts as not seen yet.
    void forgetAll() { ++era_; }
    /// A gap in the CPU's own switches ends now.
    void resume(std::uint32_t cpu, Timestamp time, bool isMarked);
    /// On some kernels `R+` also stands for this sleep, and only a wakeup tells which it was.
    void doubtPreemptions(StateId sleepLetters) { sleepLikePreemption_ = sleepLetters; }

    /// Closes the states of a thread that can get no more events.
    void retire(ThreadId id, EventId event);
    /// Closes every CPU's last slice, and the states of the threads that are not retired.
    void finish(std::span<const Presence> presences, Moment last);

private:
    /// Equal to no emitter, known or unknown.
    static constexpr ThreadId nobody = noThread - 1;
    /// No wakeup takes longer to reach a thread that is on its way off the CPU, or a CPU that is idle.
    static constexpr Duration promptly = 1'000'000;

    struct CpuState {
        ThreadId current = noThread;
        ThreadId expected = nobody;
        /// It may emit a few more events, such as its stack, before the next thread really starts.
        ThreadId leaving = noThread;
        /// The event from which `current` is known to be there.
        EventId since = noEvent;
        /// The time of that event, or of the end of a later gap.
        Timestamp knownAt = 0;
        bool hasSwitched = false;
        bool hasMarkedLoss = false;
    };

    enum class Status : std::uint8_t {
        Woken,
        Preempted,
        Blocked,
        Running,
        Unseen,
        /// It was waiting before a gap, and may be still.
        Forgotten,
        /// Created, and not woken yet.
        New
    };
    struct alignas(32) ThreadState {
        Timestamp wokenAt = -timeLimit;
        Timestamp switchedAt = -timeLimit;
        /// The rest, but for `lastSwitch`, holds only while this is the tracker's era.
        std::uint32_t era = 0;
        /// For a New thread, its creation.
        EventId lastSwitch = noEvent;
        /// Where it runs, is queued or last ran.
        ShortCpu cpu = noShortCpu;
        std::int16_t priority = unknownPriority;
        Status status = Status::Unseen;
        /// A Waking has come, and its Wakeup may follow.
        bool isBeingWoken = false;
        Context waker = Context::Unknown;

        /// For a Blocked thread: its Waking came as it left the CPU.
        [[nodiscard]] bool neverSlept() const { return isBeingWoken && wokenAt >= switchedAt - promptly; }
    };
    static_assert(sizeof(ThreadState) == 32);
    /// The events of a wakeup that had not come when the thread got going.
    struct OwedWakeup {
        Timestamp since = 0;
        /// Where that was seen. This CPU's own events are in order.
        std::uint32_t cpu = 0;
        bool waking = false;
        bool wakeup = false;
    };

    [[gnu::always_inline]] ThreadState& stateOf(ThreadId thread) {
        if (thread >= threadCount_ || threads_[thread].era != era_) [[unlikely]]
            refresh(thread);
        return threads_[thread];
    }
    Column<Step>& stepsOf(ThreadId thread) { return trace_.threads[thread].states.steps(); }
    void addSlice(std::uint32_t cpu, Step step, Cpu::SliceDetail detail) {
        trace_.cpus[cpu].slices.steps().append(trace_.stepMemory, step);
        trace_.cpus[cpu].details.append(trace_.stepMemory, detail);
    }
    bool isInSuspectSleep(ThreadId thread) {
        return idleExits_[1] != 0 && StateTag(stepsOf(thread).back().tag).letters() == lettersS_;
    }
    static Tag sliceTag(ThreadId thread) {
        return {thread == idleThread ? Activity::None : Activity::Busy, thread};
    }

    /// `sliceStart` is the switch that put the thread on this CPU, or `noEvent` if that was not seen.
    void switchOut(ThreadId thread, std::uint32_t cpu, EventId sliceStart, const Fact& fact, Moment now);
    void switchIn(ThreadId thread, std::uint32_t cpu, const Fact& fact, Moment now);
    void startWait(ThreadId id, ThreadState& state, const Fact& fact, EventId event, bool doubtsPrevious);

    void refresh(ThreadId thread);
    /// Returns the thread that the switch really takes off. The CPU's current one is that, if nothing is
    /// missing.
    ThreadId meetStranger(Origin origin, ThreadId previous, ThreadId next, const Fact& fact, Moment now);
    void addOpeningSlice(std::uint32_t cpu, ThreadId thread, EventId event);
    /// The CPU is found without the thread that should be on it.
    void displace(Origin origin, bool isSwitchMissing, Moment now);
    void doubtUnfollowedThreads();
    void withdrawWait(ThreadId thread);
    /// Each of these two returns whether the thread's last state is to be doubted.
    bool switchInUnusually(ThreadId thread, ThreadState& state, std::uint32_t cpu, Moment now);
    bool switchOutUnusually(ThreadId thread, ThreadState& state, EventId sliceStart);
    /// For a Wakeup that follows a Waking, onto another CPU than the thread was last known to be on.
    [[nodiscard]] bool isAnotherWakeup(const ThreadState& state, Timestamp time) const;
    void wakeUnusually(ThreadId id, ThreadState& state, const Fact& fact, bool completesWaking, Moment now);
    [[nodiscard]] Tag closingTag(ThreadId id, std::span<const Presence> presences, Timestamp end);
    [[nodiscard]] bool isSeenToBeBusy(std::uint32_t cpu, Duration silence, std::int16_t waiterPriority) const;

    [[nodiscard]] bool clocksAreShifted() const { return clockSkew_ > usualClockSkew; }
    /// Returns whether the wait that ends here may be made up.
    bool switchInAmidShifts(ThreadId thread, const ThreadState& state, std::uint32_t cpu, Moment now);
    /// Returns whether the event belongs to a run that has already begun, and so starts no wait.
    bool wakeAmidShifts(std::uint32_t cpu, ThreadId id, const ThreadState& state, bool isWaking, Moment now);
    bool takeLateWakeup(std::uint32_t cpu, ThreadId id, const ThreadState& state, bool isWaking, Moment now);
    /// To be first seen without a wakeup is a sign of disorder only where there is other reason to expect it.
    [[nodiscard]] bool isStranger(const ThreadState& state) const;
    [[nodiscard]] bool mayBeMadeUp(ThreadId thread, const ThreadState& state, Timestamp endOfWait) const;

    Trace& trace_;
    CoverageTracker& coverage_;
    Duration clockSkew_;
    std::vector<CpuState> cpus_;
    std::vector<ThreadState> threads_;
    ThreadId threadCount_ = 0;
    std::uint32_t era_ = 0;
    bool hasMigrations_ = false;
    bool hasHalfSwitches_ = false;
    bool hasWakeups_ = false;
    bool hasWakings_ = false;
    bool hasBothWakeEvents_ = false;
    std::uint64_t switches_ = 0;
    std::uint64_t mismatches_ = 0;
    /// At mismatches: true for a thread that only ever came on, and false for one that came or went unseen.
    std::unordered_map<ThreadId, bool> isFollowed_;
    /// Only if the clocks are shifted.
    std::unordered_map<ThreadId, OwedWakeup> owedWakeups_;
    /// Only if they may be.
    std::optional<DisorderWatch> disorder_;
    std::optional<StateId> sleepLikePreemption_;
    StateId lettersR_;
    StateId lettersS_;
    /// In any other state, and in S.
    std::array<std::uint64_t, 2> idleExits_{};
    /// Counted only once the idle task has left in S.
    std::uint64_t wokenAfterS_ = 0;
    std::uint64_t unwokenAfterS_ = 0;
};

} // namespace wakeline
