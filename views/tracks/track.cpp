#include "views/tracks/track.h"

#include "views/tables/narrowing_menu.h"

namespace wakeline {

QString Track::owner() const {
    const Track* above = parent() != nullptr ? &of(*parent()) : nullptr;
    if (above != nullptr && !above->canPin() && above->parent() != nullptr && of(*above->parent()).canPin())
        above = &of(*above->parent()); // past a group inside a process
    if (above == nullptr || above->kind() == "heading")
        return {};
    const Title theirs = above->title();
    const Title own = title();
    return theirs.name == own.name && theirs.detail == own.detail
               ? QString()
               : (theirs.name + ' ' + theirs.detail).trimmed();
}

QString Track::whereabouts() const {
    QStringList names{oneLine(qt(trace_.machine.name)), owner()};
    names.removeAll(QString());
    return names.join(QStringLiteral(" · "));
}

bool Track::isFitTo(TimeRange range) const {
    return range == fittedRange_ || depthCount() == 0 || session_.tracks.isCollapsed(*this);
}

bool Track::fitTo(TimeRange range) {
    constexpr std::size_t deepestShown = 10000; // keeps a row's height far from overflow
    if (isFitTo(range))
        return false;
    fittedRange_ = range;
    Depth depth;
    for (auto lanes = static_cast<int>(std::min(depthCount(), deepestShown)); lanes > 0 && depth.full == 0;
         --lanes) {
        if (const InView found = spansAt(static_cast<std::size_t>(lanes - 1), range);
            found != InView::Nothing)
            depth = {found == InView::Bars ? lanes : 0, std::max(depth.all, lanes)};
    }
    return std::exchange(depth_, depth) != depth;
}

Track::InView Track::spansAt(std::size_t depth, TimeRange range) const {
    constexpr Duration barsAcross = 300; // a span that short is about three pixels wide
    const Duration shortest = range.length() / barsAcross;
    const bool startsWithStates = !lane(0).value_or(LaneRef()).holdsSpans();
    const Lane& spans = laneOf(trace_, lane(startsWithStates ? depth + 1 : depth).value_or(LaneRef()));
    InView found = InView::Nothing;
    spans.walk(
        trace_.events, range,
        [&](const Summary& summary, TimeRange) {
            return found == InView::Bars ||
                   summary.longest < (found == InView::Nothing ? 0 : static_cast<float>(shortest));
        },
        [&](std::size_t index, TimeRange times) {
            if (spans[index].tag.activity() != Activity::None)
                found = std::max(found, times.length() >= shortest ? InView::Bars : InView::OnlyShortSpans);
        });
    return found;
}

Track::Depth Track::shownDepth() const {
    const auto first = lane(0);
    const int least = first && !first->holdsSpans() ? 0 : 1;
    if (session_.tracks.isCollapsed(*this))
        return {least, least};
    return {std::max(least, depth_.full), std::max(least, depth_.all)};
}

int Track::heightOfSpans(const TrackMetrics& metrics) const {
    const auto [full, all] = shownDepth();
    return all == 0 ? 0 : full * metrics.span + (all - full) * TrackMetrics::thinSpan + TrackMetrics::margin;
}

std::pair<int, int> Track::placeOfSpans(std::size_t depth, const TrackMetrics& metrics, int room) const {
    const Depth shown = shownDepth();
    if (depth >= static_cast<std::size_t>(shown.all))
        return {};
    const auto topOf = [&](int index) {
        if (arrangement().height != 0) // all lanes share what the user gave them
            return index * std::clamp(room - TrackMetrics::margin, 0, 2 * metrics.span * shown.all) /
                   shown.all;
        return std::min(index, shown.full) * metrics.span +
               std::max(0, index - shown.full) * TrackMetrics::thinSpan;
    };
    const int top = topOf(static_cast<int>(depth));
    return {top, std::max(1, topOf(static_cast<int>(depth) + 1) - top - 1)};
}

std::pair<int, int> Track::placeOfLane(std::size_t index, const TrackMetrics& metrics,
                                       int trackHeight) const {
    const auto [top, height] = placeOfSpans(index, metrics, trackHeight - TrackMetrics::margin);
    return {TrackMetrics::margin + top, height};
}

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

void ActiveHeading::paint(TrackPainter& painter, const TrackArea& area) const {
    Heading::paint(painter, area);
    if (!area.isFolded)
        return;
    const Band edge = area.band(area.height - 1, 1);
    edge.canvas.fill({0, edge.top, edge.canvas.width(), edge.height}, painter.theme().background);
    const auto first = children().empty() ? std::nullopt : children().front()->lane(0);
    painter.paintActivity(*this, area.band(2, area.height - 3),
                          first && first->kind == LaneRef::Kind::States
                              ? painter.theme().threadColour(trace_, first->owner)
                              : painter.theme().accent);
}

} // namespace wakeline
