#include "views/tracks/track.h"

#include "views/tables/narrowing_menu.h"

namespace wakeline {

void Track::paint(TrackPainter& painter, const TrackArea& area) const {
    for (const LanePlace& place : area.lanes)
        painter.paintLane(place.lane, area.band(place));
}

Pointed Track::hitTest(const Probe& probe) const {
    if (!probe.lane)
        return {};
    const LaneRef ref = *probe.lane;
    const Lane& lane = laneOf(trace_, ref);
    const EventId after = trace_.events.firstFrom(probe.time + 1);
    const std::size_t exact = after == 0 ? lane.size() : lane.intervalAt(after - 1).value_or(lane.size());
    const bool isExact = exact < lane.size() && lane.times(trace_.events, exact).contains(probe.time);
    const bool isWide = isExact && lane.times(trace_.events, exact).length() >= probe.near.length() / 4;
    if (isWide && lane[exact].tag.activity() != Activity::None)
        return {IntervalRef{ref, exact}};
    // Among narrow intervals, take the longest: it gave the pixel its colour.
    if (const auto longest = lane.longestWithin(trace_.events, probe.near))
        return {IntervalRef{ref, *longest}};
    if (isExact && ref.kind == LaneRef::Kind::States && isRow(trace_, {ref, exact}))
        return {IntervalRef{ref, exact}};
    return {};
}

void Track::fillMenu(QMenu& menu, const Pointed& pointed) const {
    if (pointed.interval)
        addThreadNarrowing(menu, session_, intervalOf(trace_, *pointed.interval).thread);
}

void Heading::addContents(TrackContents& contents) const {
    for (const TrackNode* child : children()) {
        if (!child->arrangement().isHidden)
            child->addContents(contents);
    }
}

void Heading::paint(TrackPainter& painter, const TrackArea& area) const {
    const Band band = area.band(0, area.height);
    band.canvas.fill({0, band.top, band.canvas.width(), band.height}, painter.theme().header);
}

} // namespace wakeline
