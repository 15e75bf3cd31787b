#pragma once

#include "model/trace/trace.h"

#include <map>
#include <unordered_map>

namespace wakeline {

/// Turns rss_stat into counters of processes. The event names an address space, and not its process, which
/// is known only at the end. So each thread gets counters of its own, and those of one process are then
/// joined.
class MemoryTracker {
public:
    explicit MemoryTracker(Trace& trace) : trace_(trace) {}

    /// The thread whose address space an OwnMemory or OtherMemory is about; `noThread` if none is known.
    ThreadId ownerOf(const Fact& fact, ThreadId emitter);
    /// By owner and name: the place among the trace's counters.
    std::map<std::pair<ThreadId, NameId>, std::size_t> counters;

    /// Call it once the processes are known and the counters have their names.
    void finish();

private:
    Trace& trace_;
    std::unordered_map<Tid, ThreadId> ownerOfSpace_;
};

} // namespace wakeline
