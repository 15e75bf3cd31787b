#include "model/load/memory_tracker.h"

namespace wakeline {
namespace {

Series joined(const std::vector<Series*>& all) {
    std::vector<std::pair<EventId, std::int64_t>> samples;
    for (const Series* series : all) {
        for (std::size_t at = 0; at < series->size(); ++at)
            samples.emplace_back(series->event(at), series->whole(at));
    }
    std::ranges::sort(samples);
    Series series;
    for (const auto& [event, value] : samples)
        series.append(event, value);
    return series;
}

} // namespace

ThreadId MemoryTracker::ownerOf(const Fact& fact, ThreadId emitter) {
    if (fact.kind == FactKind::OwnMemory)
        return emitter == idleThread ? noThread : ownerOfSpace_[fact.subject] = emitter;
    const auto owner = ownerOfSpace_.find(fact.subject);
    if (owner == ownerOfSpace_.end())
        return noThread;
    // A thread takes its address space apart after it has left it. Then the number may go to another.
    return owner->second == emitter || trace_.threads[owner->second].exitEvent == noEvent ? owner->second
                                                                                          : noThread;
}

void MemoryTracker::finish() {
    if (counters.empty())
        return;
    std::vector<bool> isOfThread(trace_.counters.size());
    for (const auto& [key, index] : counters) {
        const Thread& owner = trace_.threads[key.first];
        trace_.counters[index].pid = owner.pid != unknownTid ? owner.pid : owner.tid;
        isOfThread[index] = true;
    }
    // Perfetto's statistics of a process have the same names, and join in.
    std::map<std::pair<Tid, std::string_view>, std::vector<Series*>> namesakes;
    for (std::size_t index = 0; index < trace_.counters.size(); ++index) {
        Counter& counter = trace_.counters[index];
        if (isOfThread[index] || (counter.name.starts_with("mem.") && !counter.series.isReal()))
            namesakes[{counter.pid, counter.name}].push_back(&counter.series);
    }
    for (const auto& [key, all] : namesakes) {
        Series whole = joined(all);
        for (Series* series : all)
            *series = {};
        *all.front() = std::move(whole);
    }
    std::erase_if(trace_.counters, [](const Counter& counter) {
        return counter.series.empty() && counter.name.starts_with("mem.");
    });
}

} // namespace wakeline
