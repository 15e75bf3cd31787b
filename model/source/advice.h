#pragma once

#include "model/source/trace_source.h"

#include <string>

namespace wakeline {

// What a trace lacks, and how to get it from the tool that recorded the trace.

enum class Lack : std::uint8_t {
    Switches,
    Wakeups,
    Priorities,
    /// The events that say on which CPU a waiting thread is queued.
    Queues,
    Interrupts,
    /// The timer's interrupt and others that x86 does not pass through a handler.
    InterruptVectors,
    IdleStates,
    Frequencies,
    Timers,
    Futexes,
    Disks,
    /// Whatever says in which function a thread slept.
    Stacks,
    SwitchStacks,
    Samples,
    SystemCalls,
    /// Android's markers of frames and of an app's life.
    AppMarkers,
    Binder,
    BufferSpace,
    AllCpus,
    AllThreads,
};

/// A clause to follow a colon, with no full stop: "add -e sched_waking" for a trace.dat.
std::string_view adviceOn(Lack lack, const SourceInfo& source);

/// "No wakeup events were recorded: add -e sched_waking."
std::string sayNotRecorded(std::string_view what, Lack lack, const SourceInfo& source);

} // namespace wakeline
