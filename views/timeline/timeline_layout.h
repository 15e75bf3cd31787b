#pragma once

#include "views/tracks/track_list.h"

#include <QRect>
#include <array>

namespace wakeline {

/// Where everything lies in the timeline widget, in logical pixels. It is cheap, and made anew for each use.
///
///     +--------+------------------+
///     | filter | ruler and tags   |
///     | labels | pinned tracks    |
///     | a heading that stays      |
///     | labels | scrolling tracks |
///     +--------+------------------+
struct TimelineLayout {
    /// A strip of the widget that shows rows.
    struct Pane {
        std::span<const TrackRow> rows;
        int top = 0;
        int height = 0;
        int scroll = 0;

        [[nodiscard]] std::span<const TrackRow> visibleRows() const {
            return rowsBetween(rows, scroll, scroll + height);
        }
        [[nodiscard]] int y(const TrackRow& row) const { return top + row.top - scroll; }
        [[nodiscard]] int bottom() const { return top + height; }
    };
    /// A row, and where its top is on screen.
    struct PlacedRow {
        TrackRow row;
        int y = 0;
        bool isOnTop = false;
    };

    TimelineLayout(const TrackList& list, QSize size, qreal ratio, int scroll, int pinnedScroll);

    const TrackList& tracks;
    qreal pixelRatio;
    int labelWidth;
    int rulerHeight;
    /// The area right of the labels and below the ruler.
    QRect plot;
    Pane pinned;
    /// All that lies below the pins. `sticky` is the heading of its first row if that has scrolled away, and
    /// `scrolling` is the rest.
    Pane listed;
    Pane sticky;
    Pane scrolling;
    /// In device pixels from the plot's left edge, as the tracks are painted.
    TimeScale deviceScale;

    [[nodiscard]] std::array<Pane, 3> panes() const { return {pinned, sticky, scrolling}; }
    /// The middle of the ruler's lower line, which holds tags.
    [[nodiscard]] double tagY() const { return rulerHeight - 3 - tracks.metrics.line / 2.0; }
    [[nodiscard]] double x(Timestamp time) const { return labelWidth + deviceScale.x(time) / pixelRatio; }
    [[nodiscard]] Timestamp timeAt(double x) const { return deviceScale.time((x - labelWidth) * pixelRatio); }
    [[nodiscard]] Duration duration(double pixels) const { return deviceScale.duration(pixels * pixelRatio); }

    [[nodiscard]] std::optional<PlacedRow> rowAt(int y) const;
    /// What lies under a point of the plot.
    [[nodiscard]] Pointed hitTest(QPointF point) const;
    /// The strips of the plot where a lane is on screen: none, one, or two if its track is pinned.
    [[nodiscard]] std::vector<QRect> bandsOf(LaneRef lane, std::size_t machine) const;
    /// Of the desk's current machine.
    [[nodiscard]] std::vector<QRect> bandsOf(LaneRef lane) const {
        return bandsOf(lane, tracks.desk.current().machine);
    }
    /// The controls in a row's label.
    [[nodiscard]] QRect chevron(const PlacedRow& placed) const;
    [[nodiscard]] QRect pin(const PlacedRow& placed) const;
};

} // namespace wakeline
