#pragma once

#include "model/trace/trace.h"

#include <unordered_map>
#include <vector>

namespace wakeline {

/// Keeps track of who is who: which thread a tid means now, its names, and its process.
class ThreadTracker {
public:
    explicit ThreadTracker(Trace& trace);

    /// The thread that has this tid now. It is created if the tid is new.
    ThreadId find(Tid tid, EventId event) {
        const auto slot = static_cast<std::uint32_t>(tid);
        if (slot < byTid_.size() && byTid_[slot].thread != noThread) [[likely]]
            return byTid_[slot].thread;
        return findSlowly(tid, event);
    }
    /// The same, for an event that also gives the thread's name.
    ThreadId find(Tid tid, NameId name, EventId event) {
        const auto slot = static_cast<std::uint32_t>(tid);
        // Idle has another name on each CPU. It shares the test for an unchanged name, to save a branch.
        if (slot < byTid_.size() && (byTid_[slot].name == name) + (slot == 0) != 0) [[likely]]
            return byTid_[slot].thread;
        return name == noName ? find(tid, event) : findAndName(tid, name, event);
    }

    /// Handles a Fork, NewThread or NewProcess. Returns the thread that had the tid before, or `noThread`.
    ThreadId birth(const Fact& fact, ThreadId parent, EventId event);
    void rename(const Fact& fact, ThreadId emitter, EventId event);
    void exec(const Fact& fact, EventId event);
    void exit(const Fact& fact, EventId event);
    void claimProcess(ThreadId thread, Tid pid);

    /// Fills in missing names, and groups the threads into processes.
    void finish(EventId lastEvent);

private:
    struct Slot {
        ThreadId thread = noThread;
        /// Equal to no name while the slot is empty.
        NameId name = std::numeric_limits<NameId>::max();
    };
    struct Lineage {
        /// The earliest thread known to be in the same process.
        ThreadId root = 0;
        /// One birth is reported by up to two events. This is the first, until the second comes.
        FactKind unpairedBirth = FactKind::None;
    };

    Slot& slotOf(Tid tid);
    ThreadId findSlowly(Tid tid, EventId event);
    ThreadId findAndName(Tid tid, NameId name, EventId event);
    ThreadId create(Tid tid, EventId event);
    void resolvePids();
    void groupIntoProcesses();

    Trace& trace_;
    std::vector<Thread>& threads_;
    std::vector<Lineage> lineages_;
    std::vector<Slot> byTid_;
    /// Tids that no kernel hands out.
    std::unordered_map<Tid, Slot> oddTids_;
};

} // namespace wakeline
