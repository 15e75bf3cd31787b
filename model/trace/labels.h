#pragma once

#include "model/trace/rows.h"

#include <string>

namespace wakeline {

// How the window and the command line name a trace's things. All of it is plain text.

/// The thread's name at that event, or `<...>` if it has none.
std::string nameOfThread(const Trace& trace, ThreadId thread, EventId event = noEvent);
/// "audio 157"
std::string labelOfThread(const Trace& trace, ThreadId thread, EventId event = noEvent);
std::string nameOfProcess(const Trace& trace, const Process& process);
/// With no folder: "surfaceflinger".
std::string shortNameOfProcess(const Trace& trace, const Process& process);
/// The same, for any of its threads.
std::string nameOfProcessOf(const Trace& trace, ThreadId thread);
/// "CPU 1", or "an unknown CPU"
std::string labelOfCpu(std::uint32_t cpu);
/// "CPUs 0, 2 and 3"
std::string labelOfCpus(const std::vector<std::uint32_t>& cpus);
/// "real-time 80", "nice 0" or "deadline", from the kernel's priority.
std::string labelOfPriority(int priority);
/// "player 153 on CPU 0", or "softirq TIMER on CPU 1"
std::string labelOfWaker(const Trace& trace, const Waker& waker);
/// "filemap_fault, for I/O". Where the file has no symbols, it says how to get them.
std::string labelOfBlockedReason(const Trace& trace, const BlockedReason& reason);
/// "≥ ", "≤ " or nothing, to go before a wait's length.
std::string_view signOfBound(Bound bound);
/// "Waiting", "Sleeping"...
std::string_view nameOfPhase(Phase phase);

/// The handler that did the waking, if an interrupt did and its entry and exit were recorded.
std::optional<IntervalRef> interruptOf(const Trace& trace, const Waker& waker);

} // namespace wakeline
