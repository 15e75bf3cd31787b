#include "model/analysis/frames.h"

#include "model/trace/labels.h"

namespace wakeline {
namespace {

/// A frame's markers lie under a looper's at most.
constexpr std::uint32_t deepestOfFrame = 4;
/// SurfaceFlinger's and the app's time stamps of one moment differ a little.
constexpr Duration frameSlack = 1'000'000;

template <typename Take>
void forEachBusy(const Trace& trace, LaneRef ref, TimeRange range, Take take) {
    const Lane& lane = laneOf(trace, ref);
    lane.forEach(trace.events, range, [&](std::size_t index, TimeRange) {
        if (lane[index].tag.activity() == Activity::Busy)
            take(IntervalRef{ref, index}, trace.strings.names[lane[index].tag.value()]);
    });
}

EventRange eventsOfSpan(const Trace& trace, IntervalRef span) {
    const Lane& lane = laneOf(trace, span.lane);
    return {lane[span.index].event, lane[span.index + 1].event};
}

void addFramesOfTrack(const Trace& trace, std::uint32_t index, TimeRange range,
                      std::vector<IntervalRef>& frames) {
    const SpanTrack& track = trace.spanTracks[index];
    for (std::uint32_t depth = 0; track.kind == SpanKind::ActualFrame && depth < track.lanes.size(); ++depth)
        forEachBusy(trace, LaneRef::ofTrack(trace, index, depth), range,
                    [&](IntervalRef frame, std::string_view) { frames.push_back(frame); });
}

void sortByStart(const Trace& trace, std::vector<IntervalRef>& spans) {
    std::ranges::sort(spans, {}, [&](IntervalRef span) { return eventsOfSpan(trace, span).first; });
}

} // namespace

std::vector<IntervalRef> framesDuring(const Trace& trace, TimeRange range) {
    std::vector<IntervalRef> frames;
    for (std::uint32_t index = 0; index < trace.spanTracks.size(); ++index)
        addFramesOfTrack(trace, index, range, frames);
    sortByStart(trace, frames);
    return frames;
}

Frame frameAt(const Trace& trace, EventProbe& probe, IntervalRef ref) {
    Frame frame{ref, spanAt(trace, ref)};
    frame.isFromMarkers = frame.span.track->title == markedFramesTitle;
    if (!frame.isFromMarkers) {
        frame.layer = probe.field(frame.span.startEvent, "layer");
        frame.expected = probe.number(frame.span.startEvent, "expected_dur_ns");
        if (const auto due = probe.number(frame.span.startEvent, "expected_ts_ns"))
            frame.due = shifted(*due, trace.machine.offset); // a field stays on its file's clock
        return frame;
    }
    frame.layer = nameOfProcessOf(trace, frame.span.thread);
    if (const Duration period = laneOf(trace, ref.lane)[ref.index + 1].tag.value(); period != 0)
        frame.expected = period;
    return frame;
}

std::vector<IntervalRef> spansOfFrame(const Trace& trace, IntervalRef frame) {
    const Span whole = spanAt(trace, frame);
    if (whole.thread == noThread)
        return {};
    const bool isFromMarkers = whole.track->title == markedFramesTitle;
    const std::string_view token = isFromMarkers ? "" : tokenOfFrame(whole.name);
    std::vector<IntervalRef> own;
    std::vector<IntervalRef> doFrames;
    std::vector<IntervalRef> draws;
    for (const ThreadId thread : trace.processes[trace.threads[whole.thread].process].threads) {
        const std::size_t depths = trace.threads[thread].spans.size();
        for (std::uint32_t depth = 0; depth < depths && (depth < deepestOfFrame || isFromMarkers); ++depth)
            forEachBusy(trace, LaneRef::spans(thread, depth),
                        {whole.times.start - frameSlack, whole.times.end + frameSlack},
                        [&](IntervalRef span, std::string_view name) {
                            const MarkerRole role = roleOfMarker(name);
                            const bool isOwn = isFromMarkers
                                                   ? eventsOfSpan(trace, span).first == whole.startEvent
                                                   : !token.empty() && tokenOfMarker(name) == token;
                            if (isOwn)
                                own.push_back(span);
                            else if (role == MarkerRole::DoFrame)
                                doFrames.push_back(span);
                            else if (role == MarkerRole::DrawFrame && isFromMarkers)
                                draws.push_back(span);
                        });
    }
    const auto startsIn = [&](IntervalRef inner, IntervalRef outer) {
        const EventId start = eventsOfSpan(trace, inner).first;
        return start > eventsOfSpan(trace, outer).first && start < eventsOfSpan(trace, outer).last;
    };
    // An app's lesser markers have the token too.
    const auto isLesser = [&](IntervalRef span) {
        return roleOfMarker(spanAt(trace, span).name) == MarkerRole::None;
    };
    if (!std::ranges::all_of(own, isLesser))
        std::erase_if(own, isLesser);
    if (own.empty())
        return own;
    sortByStart(trace, own);
    const IntervalRef first = own.front();
    std::ranges::copy_if(draws, std::back_inserter(own),
                         [&](IntervalRef draw) { return startsIn(draw, first); });
    // A doFrame that starts late takes a newer token, which only its DrawFrame shows.
    const auto around = std::ranges::find_if(doFrames, [&](IntervalRef one) { return startsIn(first, one); });
    if (around != doFrames.end() && roleOfMarker(spanAt(trace, first).name) == MarkerRole::DrawFrame)
        own.push_back(*around);
    sortByStart(trace, own);
    // What lies inside one of them may repeat the token.
    std::vector<IntervalRef> outermost;
    for (const IntervalRef span : own) {
        if (std::ranges::none_of(outermost, [&](IntervalRef outer) {
                return outer.lane.owner == span.lane.owner && startsIn(span, outer);
            }))
            outermost.push_back(span);
    }
    return outermost;
}

std::optional<IntervalRef> frameOfSpan(const Trace& trace, IntervalRef span) {
    const Span own = spanAt(trace, span);
    if (own.track != nullptr ||
        (roleOfMarker(own.name) == MarkerRole::None && tokenOfMarker(own.name).empty()))
        return std::nullopt;
    std::vector<IntervalRef> frames;
    for (const std::uint32_t track : trace.processes[trace.threads[own.thread].process].spanTracks)
        addFramesOfTrack(trace, track, own.times, frames);
    const auto found = std::ranges::find_if(
        frames, [&](IntervalRef frame) { return std::ranges::count(spansOfFrame(trace, frame), span) != 0; });
    return found == frames.end() ? std::nullopt : std::optional(*found);
}

} // namespace wakeline
