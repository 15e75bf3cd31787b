#include "model/load/span_tracker.h"

namespace wakeline {

std::vector<SpanTracker::OpenMarker>& SpanTracker::markersOf(ThreadId thread) {
    if (thread >= markers_.size())
        markers_.resize(trace_.threads.size());
    if (!inherited_.empty()) [[unlikely]]
        inheritMarkers(thread);
    return markers_[thread];
}

void SpanTracker::inheritMarkers(ThreadId thread) {
    const auto names = inherited_.extract(trace_.threads[thread].tid);
    if (!names)
        return;
    for (const std::string& name : names.mapped()) {
        const std::uint32_t depth = open(thread, trace_.strings.names.intern(name).id, 0, 0);
        markers_[thread].push_back({depth, noName, true});
    }
}

std::uint32_t SpanTracker::open(ThreadId thread, NameId name, EventId event, std::uint32_t floor) {
    const std::vector<OpenMarker>& markers = markersOf(thread);
    const std::uint32_t depth = std::max(floor, markers.empty() ? 0 : markers.back().depth + 1);
    std::vector<Lane>& lanes = trace_.threads[thread].spans;
    if (depth == lanes.size())
        lanes.emplace_back();
    lanes[depth].steps().append(trace_.stepMemory, {event, Tag(Activity::Busy, name)});
    return depth;
}

void SpanTracker::close(ThreadId thread, std::uint32_t depth, Step end) {
    trace_.threads[thread].spans[depth].steps().append(trace_.stepMemory, end);
}

void SpanTracker::abandon(ThreadId id, std::uint32_t depth, Step end) {
    Thread& thread = trace_.threads[id];
    // No span outlives its thread.
    const bool exited =
        thread.exitEvent != noEvent && thread.exitEvent > thread.spans[depth].steps().back().event;
    close(id, depth, {exited ? thread.exitEvent : end.event, end.tag.doubtingPrevious()});
    trace_.diagnostics.add(Problem::UnfinishedSpan);
}

void SpanTracker::begin(ThreadId thread, NameId name, MarkerRole role, EventId event, std::uint32_t floor) {
    const std::uint32_t depth = open(thread, name, event, floor);
    markers_[thread].push_back({depth, role == MarkerRole::InterfaceClient ? name : noName});
}

void SpanTracker::end(ThreadId thread, EventId event) {
    std::vector<OpenMarker>& markers = markersOf(thread);
    if (markers.empty())
        return trace_.diagnostics.add(Problem::UnmatchedSpanEnd);
    close(thread, markers.back().depth, {event, Tag().doubtingPrevious(markers.back().isInherited)});
    markers.pop_back();
}

void SpanTracker::retire(ThreadId id, EventId event) {
    if (id >= markers_.size())
        return;
    for (const OpenMarker& marker : std::exchange(markers_[id], {}))
        abandon(id, marker.depth, {event, Tag()});
}

NameId SpanTracker::clientMarkerOf(ThreadId thread, std::uint32_t floor) {
    const std::vector<OpenMarker>& markers = markersOf(thread);
    return markers.empty() || markers.back().depth < floor ? noName : markers.back().clientName;
}

} // namespace wakeline
