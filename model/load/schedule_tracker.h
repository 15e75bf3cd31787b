#pragma once

#include "model/trace/trace.h"

#include <vector>

namespace wakeline {

/// Turns switches and wakeups into CPU slices and thread states. A wait is a state, so these are the rules
/// for waits too (docs/semantics.md).
class ScheduleTracker {
public:
    explicit ScheduleTracker(Trace& trace);

    [[nodiscard]] bool hasSwitched(std::uint32_t cpu) const { return cpus_[cpu].hasSwitched; }
    /// The event from which the CPU's thread is known to be there.
    [[nodiscard]] EventId occupiedSince(std::uint32_t cpu) const { return cpus_[cpu].since; }
    /// Who emits a CPU's events is all that is known of it until then.
    void sawBeforeFirstSwitch(std::uint32_t cpu, ThreadId emitter, EventId event) {
        if (cpus_[cpu].current != emitter)
            cpus_[cpu] = {emitter, event, false};
    }
    void switchThreads(std::uint32_t cpuNumber, ThreadId previous, ThreadId next, const Fact& fact,
                       EventId event);
    /// For formats that record the two halves of a switch apart.
    void enter(std::uint32_t cpuNumber, ThreadId next, const Fact& fact, EventId event);
    void leave(std::uint32_t cpuNumber, ThreadId previous, const Fact& fact, EventId event);
    void wake(ThreadId id, const Fact& fact, EventId event);
    /// After a gap, every thread counts as not seen yet.
    void forgetAll() { ++era_; }

    /// Closes the states of a thread that can get no more events.
    void retire(ThreadId id, EventId event);
    /// Closes every CPU's last slice.
    void finish(EventId lastEvent);

private:
    struct CpuState {
        ThreadId current = noThread;
        EventId since = noEvent;
        bool hasSwitched = false;
    };
    enum class Status : std::uint8_t { Unseen, Running, Waiting, Blocked };
    struct alignas(16) ThreadState {
        /// `status` and `waker` hold only while this is the tracker's era.
        std::uint32_t era = 0;
        EventId lastSwitch = noEvent;
        Status status = Status::Unseen;
        /// A Waking has come, and its Wakeup may follow.
        bool isBeingWoken = false;
        Context waker = Context::Unknown;
    };

    ThreadState& stateOf(ThreadId thread);
    void addOpeningSlice(std::uint32_t cpu, ThreadId thread, EventId event);
    void addSlice(std::uint32_t cpu, Step step, Cpu::SliceDetail detail);
    /// The CPU is found without the thread that should be on it.
    void displace(const CpuState& state, EventId event);
    void loseTrackOf(ThreadId thread, EventId event);
    /// `sliceStart` is the switch that put the thread on this CPU, or `noEvent` if that was not seen.
    void switchOut(ThreadId thread, EventId sliceStart, const Fact& fact, EventId event);
    void switchIn(ThreadId thread, const Fact& fact, EventId event);

    Trace& trace_;
    std::vector<CpuState> cpus_;
    std::vector<ThreadState> threads_;
    std::uint32_t era_ = 0;
    std::uint64_t mismatches_ = 0;
};

} // namespace wakeline
