#include "model/analysis/arrows.h"

#include "model/analysis/frames.h"

namespace wakeline {
namespace {

Arrow::End arrowEndAt(const Trace& trace, EventId event) {
    if (const auto started = intervalStartedBy(trace, event); started && started->lane.holdsSpans())
        return {event, started};
    const ThreadId thread = trace.emitter(event);
    if (thread == noThread)
        return {event};
    // Just before the event, so as to find a span that it ends.
    if (const auto open = spansOpenAt(trace, thread, event - std::min<EventId>(event, 1)); !open.empty())
        return {event, open.front()};
    const auto state = trace.threads[thread].states.intervalAt(event);
    if (!state || !isRow(trace, {LaneRef::states(thread), *state}))
        return {event};
    return {event, IntervalRef{LaneRef::states(thread), *state}};
}

void addFrameArrows(const Trace& trace, IntervalRef span, std::vector<Arrow>& arrows) {
    const SpanKind kind = spanKindAt(trace, span);
    const std::optional<IntervalRef> frame =
        kind == SpanKind::ActualFrame || kind == SpanKind::ExpectedFrame ? span : frameOfSpan(trace, span);
    if (!frame)
        return;
    const auto endAt = [&](IntervalRef ref) {
        return Arrow::End{laneOf(trace, ref.lane)[ref.index].event, ref};
    };
    IntervalRef from = *frame;
    for (const IntervalRef to : spansOfFrame(trace, *frame)) {
        arrows.push_back({endAt(from), endAt(to), std::nullopt, from == span, to == span});
        from = to;
    }
}

} // namespace

std::vector<Arrow> arrowsOf(const Trace& trace, EventId event, std::optional<IntervalRef> span,
                            const Job& job) {
    constexpr std::size_t mostArrows = 400;
    std::vector<Arrow> arrows;
    Interval own{{}, event, event};
    if (span) {
        own = intervalOf(trace, *span);
        addFrameArrows(trace, *span, arrows);
    }
    const bool holdsItsThread = span && span->lane.track == nullptr;
    const auto isInside = [&](EventId one) {
        return one >= own.startEvent && one <= own.endEvent &&
               (holdsItsThread ? trace.emitter(one) == own.thread
                               : one == own.startEvent || one == own.endEvent);
    };
    const std::size_t frameArrows = arrows.size();
    const Column<Flow>& flows = trace.flows;
    for (std::size_t at = flows.countWhile([&](const Flow& flow) { return flow.to < own.startEvent; });
         at < flows.size() && arrows.size() < mostArrows; ++at) {
        job.throwIfCancelled();
        const Flow& flow = flows[at];
        const bool leaves = isInside(flow.from);
        const bool arrives = isInside(flow.to);
        if (leaves || arrives)
            arrows.push_back(
                {arrowEndAt(trace, flow.from), arrowEndAt(trace, flow.to), flow.kind, leaves, arrives});
    }
    std::ranges::stable_sort(std::span(arrows).subspan(frameArrows), {},
                             [](const Arrow& arrow) { return arrow.from.event; });
    return arrows;
}

} // namespace wakeline
