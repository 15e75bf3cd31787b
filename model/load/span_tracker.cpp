#include "model/load/span_tracker.h"

namespace wakeline {

std::uint32_t& SpanTracker::depthOf(ThreadId thread) {
    if (thread >= depths_.size())
        depths_.resize(trace_.threads.size());
    return depths_[thread];
}

void SpanTracker::begin(ThreadId thread, NameId name, EventId event) {
    std::vector<Lane>& lanes = trace_.threads[thread].spans;
    const std::uint32_t depth = depthOf(thread)++;
    if (depth == lanes.size())
        lanes.emplace_back();
    lanes[depth].steps().append(trace_.stepMemory, {event, Tag(Activity::Busy, name)});
}

void SpanTracker::end(ThreadId thread, EventId event) {
    std::uint32_t& depth = depthOf(thread);
    if (depth == 0)
        trace_.diagnostics.add(Problem::UnmatchedSpanEnd);
    else
        trace_.threads[thread].spans[--depth].steps().append(trace_.stepMemory, {event, Tag()});
}

void SpanTracker::retire(ThreadId id, EventId event) {
    Thread& thread = trace_.threads[id];
    std::uint32_t& depth = depthOf(id);
    trace_.diagnostics.add(Problem::UnfinishedSpan, depth);
    while (depth > 0) {
        Column<Step>& steps = thread.spans[--depth].steps();
        // No span outlives its thread.
        const bool exited = thread.exitEvent != noEvent && thread.exitEvent > steps.back().event;
        steps.append(trace_.stepMemory, {exited ? thread.exitEvent : event, Tag().doubtingPrevious()});
    }
}

} // namespace wakeline
