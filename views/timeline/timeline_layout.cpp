#include "views/timeline/timeline_layout.h"

namespace wakeline {
namespace {

constexpr int controlWidth = 20;
constexpr int indent = 12;
constexpr int belowPinned = 3;

int widthOfLabels(const TrackList& list, int whole) {
    constexpr int narrowest = 80;
    const int chosen = list.desk.tracks.options().nameWidth;
    return chosen == 0 ? std::min(list.metrics.heading * 10, whole / 3)
                       : std::min(std::max(chosen, narrowest), whole * 2 / 3);
}

} // namespace

TimelineLayout::TimelineLayout(const TrackList& list, QSize size, qreal ratio, int scroll, int pinnedScroll)
    : tracks(list), pixelRatio(ratio), labelWidth(widthOfLabels(list, size.width())),
      rulerHeight(2 * list.metrics.line + 7),
      plot(labelWidth, rulerHeight, size.width() - labelWidth, std::max(0, size.height() - rulerHeight)),
      pinned{list.pinnedRows(), rulerHeight, std::min(heightOf(list.pinnedRows()), plot.height() * 2 / 3),
             pinnedScroll},
      deviceScale(list.desk.navigator.visible(), list.desk.navigator.bounds().start,
                  qRound(plot.width() * ratio)) {
    const int top = rulerHeight + (pinned.height > 0 ? pinned.height + belowPinned : 0);
    scrolling = listed = {list.rows(), top, std::max(0, size.height() - top), scroll};
    const std::span<const TrackRow> inSight = listed.visibleRows();
    if (inSight.empty())
        return;
    const std::size_t root = inSight.front().root;
    const TrackRow& heading = listed.rows[root];
    if (heading.track->style != Track::Style::Heading || heading.top >= scroll ||
        listed.height < 2 * heading.height)
        return;
    // The end of its group pushes it out.
    const auto next = std::ranges::upper_bound(inSight, root, {}, &TrackRow::root);
    const int height = std::min(heading.height, next[-1].bottom() - scroll);
    sticky = {listed.rows.subspan(root, 1), top, height, heading.bottom() - height};
    scrolling = {listed.rows, top + height, listed.height - height, scroll + height};
}

std::optional<TimelineLayout::PlacedRow> TimelineLayout::rowAt(int y) const {
    for (const Pane& pane : panes()) {
        const int inPane = y - pane.top;
        const auto rows = rowsBetween(pane.rows, inPane + pane.scroll, inPane + pane.scroll + 1);
        if (inPane >= 0 && inPane < pane.height && !rows.empty())
            return PlacedRow{rows.front(), pane.y(rows.front()), y < listed.top};
    }
    return std::nullopt;
}

Pointed TimelineLayout::hitTest(QPointF point) const {
    constexpr double reach = 3;
    const auto placed = rowAt(static_cast<int>(point.y()));
    if (!placed || point.x() < labelWidth)
        return {};
    Probe probe{timeAt(point.x()),
                {timeAt(point.x() - reach), timeAt(point.x() + reach)},
                static_cast<int>(point.y()) - placed->y,
                {},
                placed->row.height,
                tracks.metrics};
    for (const LanePlace& place : tracks.lanesOf(placed->row)) {
        if (!probe.lane || place.top <= probe.y)
            probe.lane = place.lane;
    }
    return placed->row.track->hitTest(probe);
}

std::vector<QRect> TimelineLayout::bandsOf(LaneRef lane, std::size_t machine) const {
    std::vector<QRect> bands;
    for (const Pane& pane : {pinned, scrolling}) {
        for (const TrackRow& row : pane.visibleRows()) {
            for (const LanePlace& place : tracks.lanesOf(row)) {
                const QRect band = QRect(plot.left(), pane.y(row) + place.top, plot.width(), place.height) &
                                   QRect(plot.left(), pane.top, plot.width(), pane.height);
                if (place.lane == lane && row.track->machine() == machine && !band.isEmpty())
                    bands.push_back(band);
            }
        }
    }
    return bands;
}

QRect TimelineLayout::chevron(const PlacedRow& placed) const {
    return {placed.row.level * indent, placed.y, controlWidth, placed.row.track->titleHeight(tracks.metrics)};
}

QRect TimelineLayout::pin(const PlacedRow& placed) const {
    return {labelWidth - controlWidth - 2, placed.y, controlWidth, chevron(placed).height()};
}

} // namespace wakeline
