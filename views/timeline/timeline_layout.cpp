#include "views/timeline/timeline_layout.h"

namespace wakeline {
namespace {

constexpr int controlWidth = 20;
constexpr int indent = 12;
constexpr int belowPinned = 3;

} // namespace

TimelineLayout::TimelineLayout(const TrackList& list, QSize size, qreal ratio, int scroll)
    : tracks(list), pixelRatio(ratio), labelWidth(std::min(list.metrics.heading * 10, size.width() / 3)),
      rulerHeight(list.metrics.heading + 10),
      plot(labelWidth, rulerHeight, size.width() - labelWidth, std::max(0, size.height() - rulerHeight)),
      pinned{list.pinnedRows(), rulerHeight, std::min(heightOf(list.pinnedRows()), plot.height() * 3 / 4), 0},
      deviceScale(list.session.navigator.visible(), list.session.navigator.bounds().start,
                  qRound(plot.width() * ratio)) {
    const int top = rulerHeight + (pinned.height > 0 ? pinned.height + belowPinned : 0);
    scrolling = {list.rows(), top, std::max(0, size.height() - top), scroll};
}

std::optional<TimelineLayout::PlacedRow> TimelineLayout::rowAt(int y) const {
    for (const Pane& pane : {pinned, scrolling}) {
        const int inPane = y - pane.top;
        const auto rows = rowsBetween(pane.rows, inPane + pane.scroll, inPane + pane.scroll + 1);
        if (inPane >= 0 && inPane < pane.height && !rows.empty())
            return PlacedRow{rows.front(), pane.y(rows.front())};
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
                {}};
    for (const LanePlace& place : tracks.lanesOf(placed->row)) {
        if (!probe.lane || place.top <= probe.y)
            probe.lane = place.lane;
    }
    return placed->row.track->hitTest(probe);
}

std::vector<QRect> TimelineLayout::bandsOf(LaneRef lane) const {
    std::vector<QRect> bands;
    for (const Pane& pane : {pinned, scrolling}) {
        for (const TrackRow& row : pane.visibleRows()) {
            for (const LanePlace& place : tracks.lanesOf(row)) {
                const QRect band = QRect(plot.left(), pane.y(row) + place.top, plot.width(), place.height) &
                                   QRect(plot.left(), pane.top, plot.width(), pane.height);
                if (place.lane == lane && !band.isEmpty())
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
