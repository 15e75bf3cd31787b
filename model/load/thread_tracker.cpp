#include "model/load/thread_tracker.h"

#include "model/base/job.h"
#include "model/base/memory_guard.h"

namespace wakeline {
namespace {

/// The kernel's PID_MAX_LIMIT.
constexpr Tid tidLimit = 1 << 22;

EventId endOfLife(const Thread& thread) {
    const Step lastChange = thread.states.empty() ? Step() : thread.states[thread.states.size() - 1];
    if (StateTag(lastChange.tag).phase() == Phase::Dead)
        return lastChange.event;
    return thread.exitEvent != noEvent && thread.states.empty() ? thread.exitEvent : thread.lastEvent;
}

} // namespace

ThreadTracker::ThreadTracker(Trace& trace, std::function<void(ThreadId, EventId)> retire)
    : trace_(trace), threads_(trace.threads), retire_(std::move(retire)),
      doubtfulDeath_(static_cast<StateId>(trace.strings.states.intern("x").id)) {
    create(0, 0);
    threads_[idleThread].names.push_back({0, trace.strings.names.intern("<idle>").id});
}

ThreadTracker::Slot& ThreadTracker::slotOf(Tid tid) {
    if (tid < 0 || tid >= tidLimit)
        return oddTids_[tid];
    const auto slot = static_cast<std::size_t>(tid);
    if (slot >= byTid_.size())
        byTid_.resize(slot + 1);
    return byTid_[slot];
}

ThreadId ThreadTracker::create(Tid tid, EventId event) {
    const auto id = static_cast<ThreadId>(threads_.size());
    if (id == Cpu::vacant) // a slice's Tag has room for no more
        throw Error("it holds more than 536,870,910 threads");
    if (threads_.size() == threads_.capacity() && threads_.size() * sizeof(Thread) > 1 << 24)
        requireMemory(threads_.size() * sizeof(Thread)); // for the move to a larger array
    Thread& thread = threads_.emplace_back();
    thread.tid = tid;
    thread.firstEvent = event;
    lineages_.push_back({id});
    slotOf(tid) = {id, noName};
    return id;
}

ThreadId ThreadTracker::findSlowly(Tid tid, EventId event) {
    if (tid == unknownTid)
        return noThread;
    if (const ThreadId known = slotOf(tid).thread; known != noThread)
        return known;
    const ThreadId id = create(tid, event);
    if (const auto& start = trace_.info().cutNotes; start && start->names.contains(tid))
        threads_[id].names.push_back({0, trace_.strings.names.intern(start->names.at(tid)).id});
    return id;
}

/// Starts a new life of the tid, and ends the last if there was one.
ThreadId ThreadTracker::replace(Tid tid, EventId event) {
    if (const ThreadId last = slotOf(tid).thread; last != noThread) {
        threads_[last].lastEvent = event;
        retire_(last, event);
    }
    return create(tid, event);
}

ThreadId ThreadTracker::findAndName(Tid tid, NameId name, EventId event) {
    ThreadId id = find(tid, event);
    if (id == noThread || id == idleThread || name == noName)
        return id;
    if (lineages_[id].isBuried) {
        id = replace(tid, event);
        threads_[id].wasBorn = threads_[id].followsDeadThread = true;
    }
    if (const NameId last = threads_[id].lastName(); last != name) {
        const auto rename = looseRenames_.extract({last, name});
        const bool isInOrder = rename && rename.mapped().event >= threads_[id].names.back().from;
        threads_[id].names.push_back({isInOrder ? rename.mapped().event + 1 : event, name});
    }
    lineages_[id].lastNamed = event;
    slotOf(tid).name = name;
    return id;
}

ThreadId ThreadTracker::birth(const Fact& fact, ThreadId parent, EventId event) {
    if (fact.subject == 0)
        return noThread;
    ThreadId child = slotOf(fact.subject).thread;
    const FactKind earlier = child == noThread ? FactKind::None : lineages_[child].unpairedBirth;
    const bool isSecondReport = earlier != FactKind::None &&
                                (earlier == FactKind::Fork) != (fact.kind == FactKind::Fork) &&
                                threads_[child].states.steps().empty();
    if (!isSecondReport) {
        child = replace(fact.subject, event);
        threads_[child].wasBorn = true;
    }
    lineages_[child].unpairedBirth = isSecondReport ? FactKind::None : fact.kind;
    findAndName(fact.subject, fact.subjectName, event);
    if (fact.kind == FactKind::NewProcess)
        threads_[child].pid = fact.subject;
    else if (fact.kind == FactKind::NewThread && parent != noThread && parent != idleThread)
        lineages_[child].root = lineages_[parent].root;
    return child;
}

void ThreadTracker::bury(const Fact& fact) {
    if (fact.other == 0 || fact.other == unknownTid || fact.otherState == doubtfulDeath_)
        return;
    // Under a swapped tid, it is the dead leader of a thread that lives on.
    if (Slot& slot = slotOf(fact.other);
        !threads_[slot.thread].states.steps().empty() &&
        StateTag(threads_[slot.thread].states.steps().back().tag).phase() == Phase::Dead) {
        lineages_[slot.thread].isBuried = true;
        slot.name = unchecked;
    }
}

void ThreadTracker::rename(const Fact& fact, ThreadId emitter, EventId event) {
    if (fact.subject != unknownTid) {
        findAndName(fact.subject, fact.otherName, event);
        // The kernel reports a rename before it makes it.
        findAndName(fact.subject, fact.subjectName, event + 1);
    } else if (emitter != noThread && emitter != idleThread && fact.otherName != noName) {
        // One thread may rename another, so wait and see who has the new name.
        looseRenames_[{fact.otherName, fact.subjectName}] = {emitter, event};
        slotOf(threads_[emitter].tid).name = unchecked;
    }
}

/// A rename that no thread has owned up to is its emitter's, unless that kept its name.
void ThreadTracker::settleLooseRenames() {
    std::map<EventId, std::tuple<ThreadId, NameId, NameId>> inOrder;
    for (const auto& [names, rename] : looseRenames_)
        inOrder[rename.event] = {rename.emitter, names.first, names.second};
    for (const auto& [event, rename] : inOrder) {
        const auto [emitter, oldName, newName] = rename;
        std::vector<Thread::Name>& names = threads_[emitter].names;
        if (names.empty())
            names.push_back({0, oldName});
        if (lineages_[emitter].lastNamed <= event && names.back().name == oldName && newName != noName)
            names.push_back({event + 1, newName});
    }
}

ThreadId ThreadTracker::exec(const Fact& fact, ThreadId caller, EventId event) {
    ThreadId thread = find(fact.subject, event);
    if (thread == idleThread)
        return thread;
    if (caller != noThread && !threads_[thread].followsDeadThread && threads_[thread].firstEvent != event) {
        thread = replace(fact.subject, event);
        threads_[thread].wasBorn = true;
    }
    if (caller != noThread && threads_[thread].names.empty() && !threads_[caller].names.empty())
        threads_[thread].names.push_back({event, threads_[caller].lastName()});
    // Whichever thread calls exec comes out of it as its process's main thread.
    threads_[thread].pid = fact.subject;
    return thread;
}

void ThreadTracker::exit(const Fact& fact, EventId event) {
    const ThreadId thread = findAndName(fact.subject, fact.subjectName, event);
    threads_[thread].exitEvent = event;
}

void ThreadTracker::claimProcess(ThreadId thread, Tid pid) {
    if (pid > 0 && thread != idleThread)
        threads_[thread].claimedPid = pid;
}

void ThreadTracker::finish(EventId lastEvent) {
    const SourceInfo& info = trace_.info();
    settleLooseRenames();
    for (ThreadId id = 0; id < threads_.size(); ++id) {
        Thread& thread = threads_[id];
        if (slotOf(thread.tid).thread != id)
            continue; // the saved tables describe a tid's last life only
        thread.lastEvent = lastEvent;
        if (const auto name = info.savedNames.find(thread.tid);
            thread.names.empty() && name != info.savedNames.end())
            thread.names.push_back({0, trace_.strings.names.intern(name->second).id});
        if (const auto pid = info.savedProcesses.find(thread.tid); pid != info.savedProcesses.end())
            thread.pid = pid->second;
    }
    for (Thread& thread : threads_)
        thread.endOfLife = endOfLife(thread);
    trace_.threadFinder = ThreadFinder(threads_);
    resolvePids();
    groupIntoProcesses();
}

/// Spreads what is known of one thread's pid to its whole lineage. The kernel's word beats a marker's.
void ThreadTracker::resolvePids() {
    for (const auto known : {&Thread::pid, &Thread::claimedPid}) {
        for (ThreadId id = 0; id < threads_.size(); ++id) {
            if (Tid& rootPid = threads_[lineages_[id].root].pid; rootPid == unknownTid)
                rootPid = threads_[id].*known;
        }
    }
    // A pid is also the tid of that process's main thread.
    for (const Thread& thread : threads_) {
        const ThreadId main =
            thread.pid == unknownTid ? noThread : trace_.threadFinder.find(thread.pid, thread.firstEvent);
        if (main != noThread && main != idleThread && lineages_[main].root == main &&
            threads_[main].pid == unknownTid)
            threads_[main].pid = thread.pid;
    }
    for (ThreadId id = 0; id < threads_.size(); ++id)
        threads_[id].pid = threads_[lineages_[id].root].pid;
}

void ThreadTracker::groupIntoProcesses() {
    constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> processOfLeader(threads_.size(), none);
    std::unordered_map<Tid, ThreadId> standIns; // for main threads that the trace never shows
    for (ThreadId id = 0; id < threads_.size(); ++id) {
        const Tid pid = threads_[id].pid;
        ThreadId leader = lineages_[id].root;
        if (pid != unknownTid && pid != threads_[leader].tid) {
            const ThreadId main = trace_.threadFinder.find(pid, threads_[leader].firstEvent);
            leader = main != noThread && threads_[main].pid == pid
                         ? main
                         : standIns.emplace(pid, leader).first->second;
        }
        if (processOfLeader[leader] == none) {
            processOfLeader[leader] = static_cast<std::uint32_t>(trace_.processes.size());
            trace_.processes.push_back({pid, leader, {}});
            if (const auto name = trace_.info().processNames.find(pid);
                name != trace_.info().processNames.end())
                trace_.processes.back().name = name->second;
        }
        std::vector<ThreadId>& members = trace_.processes[processOfLeader[leader]].threads;
        members.insert(id == leader ? members.begin() : members.end(), id);
    }
}

} // namespace wakeline
