#include "views/session/flow_trail.h"

#include "model/analysis/findings/app_findings.h"
#include "views/session/session.h"

namespace wakeline {

std::optional<IntervalRef> spanOfTrace(const Trace& trace, std::optional<IntervalRef> interval) {
    if (!interval || !interval->lane.holdsSpans())
        return std::nullopt;
    const LaneRef lane = interval->lane;
    const bool isOwn = lane.track == nullptr ||
                       (lane.owner < trace.spanTracks.size() && lane.track == &trace.spanTracks[lane.owner]);
    return isOwn && isRow(trace, *interval) ? interval : std::nullopt;
}

FlowTrail::FlowTrail(Session& session, unsigned threads) : session_(session), task_(threads) {
    if (!session.trace().flows.empty() || showsApps(session.trace()))
        connect(&session.selection, &Selection::itemChanged, this, &FlowTrail::findArrows);
}

void FlowTrail::findArrows() {
    arrows_.clear();
    emit changed();
    const std::optional<Selection::Item>& item = session_.selection.item();
    if (!item) {
        awaited_.clear();
        return task_.cancel();
    }
    task_.start([trace = session_.sharedTrace(), event = item->event,
                 span = spanOfTrace(session_.trace(), item->interval)](
                    Job& job) { return arrowsOf(*trace, event, span, job); },
                [this](std::vector<Arrow> arrows) {
                    arrows_ = std::move(arrows);
                    emit changed();
                    for (const int direction : std::exchange(awaited_, {}))
                        follow(direction);
                });
}

void FlowTrail::follow(int direction) {
    if (task_.isRunning())
        return awaited_.push_back(direction);
    const std::optional<Selection::Item>& item = session_.selection.item();
    if (arrows_.empty() || !item)
        return session_.bookmarks.step(direction);
    const Arrow* chosen = nullptr;
    if (direction > 0) {
        // The first that leaves from here on, and after the last the first again.
        for (const Arrow& arrow : arrows_) {
            if (arrow.leaves &&
                (chosen == nullptr || (chosen->from.event < item->event && arrow.from.event >= item->event)))
                chosen = &arrow;
        }
    } else {
        for (const Arrow& arrow : arrows_) {
            if (arrow.arrives && (chosen == nullptr || arrow.to.event <= item->event))
                chosen = &arrow;
        }
    }
    if (chosen == nullptr) {
        emit session_.reported(direction > 0 ? "No flow leaves the selection."
                                             : "No flow arrives at the selection.");
        return;
    }
    const Arrow::End end = direction > 0 ? chosen->to : chosen->from;
    session_.selection.descendTo({end.event, end.interval});
}

} // namespace wakeline
