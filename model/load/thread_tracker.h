#pragma once

#include "model/trace/trace.h"

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

namespace wakeline {

/// Keeps track of who is who: which thread a tid means now, its names, and its process.
class ThreadTracker {
public:
    /// `retire(thread, event)` is called when a thread's tid goes to another.
    ThreadTracker(Trace& trace, std::function<void(ThreadId, EventId)> retire);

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

    /// Handles a Fork, NewThread or NewProcess. Returns the child, or `noThread`.
    ThreadId birth(const Fact& fact, ThreadId parent, EventId event);
    /// Handles a switch that takes a dead thread off. The next event that names its tid starts another.
    void bury(const Fact& fact);
    void rename(const Fact& fact, ThreadId emitter, EventId event);
    /// Returns the thread that comes out of it. `caller` is set if that had another tid.
    ThreadId exec(const Fact& fact, ThreadId caller, EventId event);
    void exit(const Fact& fact, EventId event);
    void claimProcess(ThreadId thread, Tid pid);

    /// Fills in missing names, and groups the threads into processes.
    void finish(EventId lastEvent);

private:
    static constexpr NameId unchecked = std::numeric_limits<NameId>::max();

    struct Slot {
        ThreadId thread = noThread;
        /// `unchecked` while the next event that names the tid needs a closer look.
        NameId name = unchecked;
    };
    struct Lineage {
        /// The earliest thread known to be in the same process.
        ThreadId root = 0;
        /// One birth is reported by up to two events. This is the first, until the second comes.
        FactKind unpairedBirth = FactKind::None;
        bool isBuried = false;
        /// The last event that was seen to give its name, since it emitted a rename that names no thread.
        EventId lastNamed = 0;
    };
    struct LooseRename {
        ThreadId emitter = 0;
        EventId event = 0;
    };

    Slot& slotOf(Tid tid);
    ThreadId findSlowly(Tid tid, EventId event);
    ThreadId findAndName(Tid tid, NameId name, EventId event);
    ThreadId create(Tid tid, EventId event);
    ThreadId replace(Tid tid, EventId event);
    void settleLooseRenames();
    void resolvePids();
    void groupIntoProcesses();

    Trace& trace_;
    std::vector<Thread>& threads_;
    std::function<void(ThreadId, EventId)> retire_;
    /// Old kernels and trace-cmd's plugin also print this for a thread that is only parked.
    StateId doubtfulDeath_;
    /// Renames that name no thread, by old and new name, until a thread turns up with that change.
    std::map<std::pair<NameId, NameId>, LooseRename> looseRenames_;
    std::vector<Lineage> lineages_;
    std::vector<Slot> byTid_;
    /// Tids that no kernel hands out.
    std::unordered_map<Tid, Slot> oddTids_;
};

} // namespace wakeline
