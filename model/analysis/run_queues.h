#pragma once

#include "model/base/job.h"
#include "model/trace/rows.h"

#include <span>
#include <vector>

namespace wakeline {

// Which CPU a waiting thread was queued on.

/// From one event to another on one CPU, which is `noCpu` where the trace does not say.
struct Stay {
    EventId start = 0;
    EventId end = 0;
    std::uint32_t cpu = noCpu;
};

/// Covers the wait at `index` of the thread's states. `moves` are the thread's migrations during it.
///
/// A thread is queued where it was preempted or where sched_wakeup put it, and then wherever it migrates. If
/// that is not where it ran, it moved at a time that nobody recorded, so its last stay is unknown. With only
/// a sched_waking, which comes before the CPU is chosen, it is taken to have been queued where it ran.
std::vector<Stay> staysOf(const Trace& trace, ThreadId thread, std::size_t index,
                          std::span<const Migration> moves);

/// The same, with the migrations looked up.
std::vector<Stay> staysOf(const Trace& trace, StateRef wait);

/// For each of `cpus`, how many threads were waiting for it. Only complete waits count.
std::vector<Series> runnableCounts(const Trace& trace, const std::vector<std::uint32_t>& cpus, Job& job);

/// 1 at each migration to the CPU, and -1 at each from it.
Series migrationsOf(const Trace& trace, std::uint32_t cpu);

/// The CPU's idle state, which is IdleLog::awake when it is in none.
Series idleStatesOf(const Trace& trace, std::uint32_t cpu);

} // namespace wakeline
