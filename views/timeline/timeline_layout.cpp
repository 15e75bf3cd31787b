#include "views/timeline/timeline_layout.h"

namespace wakeline {
namespace {

constexpr int controlWidth = 20;
constexpr int indent = 12;
constexpr int belowPinned = 3;

} // namespace

TimelineLayout::TimelineLayout(const Session& session, const TrackList& list, QSize size, qreal ratio,
                               int scroll)
    : tracks(list), pixelRatio(ratio), labelWidth(std::min(list.metrics().group * 10, size.width() / 3)),
      rulerHeight(list.metrics().group + 10),
      plot(labelWidth, rulerHeight, size.width() - labelWidth, std::max(0, size.height() - rulerHeight)),
      pinned{list.pinnedRows(), rulerHeight, std::min(heightOf(list.pinnedRows()), plot.height() * 3 / 4), 0},
      deviceScale(session.visible(), session.viewport().bounds().start, qRound(plot.width() * ratio)) {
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

std::vector<QRect> TimelineLayout::bandsOf(LaneRef lane) const {
    std::vector<QRect> bands;
    const auto [top, height] = tracks.bandOf(lane);
    for (const Pane& pane : {pinned, scrolling}) {
        for (const TrackRow& row : pane.visibleRows()) {
            if (row.id != TrackId::of(lane) || top + height > row.height)
                continue;
            const QRect band = QRect(plot.left(), pane.y(row) + top, plot.width(), height) &
                               QRect(plot.left(), pane.top, plot.width(), pane.height);
            if (!band.isEmpty())
                bands.push_back(band);
        }
    }
    return bands;
}

QRect TimelineLayout::chevron(const PlacedRow& placed) const {
    const int height = placed.row.id.kind == TrackId::Kind::Cpu ? placed.row.height : tracks.metrics().states;
    return {placed.row.level * indent, placed.y, controlWidth, height};
}

QRect TimelineLayout::pin(const PlacedRow& placed) const {
    return {labelWidth - controlWidth - 2, placed.y, controlWidth, chevron(placed).height()};
}

} // namespace wakeline
