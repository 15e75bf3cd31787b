#include "model/trace/threads.h"

namespace wakeline {

NameId Thread::nameAt(EventId event) const {
    if (names.empty())
        return noName;
    return std::prev(std::ranges::upper_bound(names.begin() + 1, names.end(), event, {}, &Name::from))->name;
}

ThreadFinder::ThreadFinder(const std::vector<Thread>& threads) {
    lives_.reserve(threads.size());
    for (ThreadId id = 0; id < threads.size(); ++id)
        lives_.push_back({threads[id].tid, threads[id].firstEvent, id});
    // Threads are numbered in order of appearance, so the lives of one tid are in order already.
    std::ranges::stable_sort(lives_, {}, &Life::tid);
}

ThreadId ThreadFinder::find(Tid tid, EventId event) const {
    const auto after = std::ranges::upper_bound(lives_, std::pair(tid, event), {}, [](const Life& life) {
        return std::pair(life.tid, life.firstEvent);
    });
    if (after != lives_.begin() && std::prev(after)->tid == tid)
        return std::prev(after)->thread;
    return after != lives_.end() && after->tid == tid ? after->thread : noThread;
}

} // namespace wakeline
