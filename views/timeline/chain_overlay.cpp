#include "views/timeline/chain_overlay.h"

#include "views/common/wording.h"

#include <QPainterPath>

#include <map>

namespace wakeline {
namespace {

struct PathPiece {
    double left;
    double right;
    ThreadId thread;
};

/// Neighbours of one thread are joined, and at most one piece starts in each pixel.
std::vector<PathPiece> piecesInView(const CriticalPath& path, const TimelineLayout& layout) {
    const TimeRange visible = layout.deviceScale.visible();
    std::vector<PathPiece> pieces;
    auto segment = std::ranges::lower_bound(path.segments, visible.start, {},
                                            [](const CriticalPath::Segment& one) { return one.times.end; });
    for (; segment != path.segments.end() && segment->times.start <= visible.end; ++segment) {
        const double left = layout.x(segment->times.start);
        const double right = layout.x(segment->times.end);
        if (!pieces.empty() && (pieces.back().thread == segment->thread || right - pieces.back().left < 1))
            pieces.back().right = right;
        else
            pieces.push_back({left, right, segment->thread});
    }
    return pieces;
}

void paintPathLine(QPainter& painter, const std::vector<PathPiece>& pieces, const TimelineLayout& layout,
                   const Theme& theme) {
    std::map<ThreadId, double> yOfThread;
    for (const TimelineLayout::Pane& pane : {layout.scrolling, layout.pinned}) {
        for (const TrackRow& row : pane.visibleRows()) {
            for (const LanePlace& place : layout.tracks.lanesOf(row)) {
                if (const int y = pane.y(row) + place.top + place.height;
                    place.lane.kind == LaneRef::Kind::States && y >= pane.top)
                    yOfThread[place.lane.owner] = y;
            }
        }
    }
    const QColor colour(theme.danger);
    double lastY = -1; // none
    for (const PathPiece& piece : pieces) {
        const auto y = yOfThread.find(piece.thread);
        if (y == yOfThread.end()) {
            lastY = -1;
            continue;
        }
        if (lastY >= 0)
            painter.fillRect(QRectF(std::round(piece.left), lastY, 1, y->second - lastY).normalized(),
                             colour);
        painter.fillRect(QRectF(std::round(piece.left), y->second - 1,
                                std::max(1.0, std::round(piece.right) - std::round(piece.left)), 3),
                         colour);
        lastY = y->second;
    }
}

} // namespace

int paintCriticalPath(QPainter& painter, const Trace& trace, const CriticalPath& path,
                      const TimelineLayout& layout, const Theme& theme) {
    const std::vector<PathPiece> pieces = piecesInView(path, layout);
    if (pieces.empty() || path.links.size() < 2)
        return 0;
    const int height = layout.tracks.metrics.cpu;
    const QRect ribbon(0, layout.plot.bottom() + 1 - height, layout.plot.right() + 1, height);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintPathLine(painter, pieces, layout, theme);
    painter.setClipRect(ribbon);
    painter.fillRect(ribbon, QColor(theme.header));
    painter.fillRect(ribbon.left(), ribbon.top(), ribbon.width(), 1, QColor(theme.danger));
    painter.setPen(QColor(theme.text));
    painter.drawText(ribbon.adjusted(20, 0, 0, 0), Qt::AlignVCenter, "Critical path");
    painter.setClipRect(ribbon & layout.plot);
    for (const PathPiece& piece : pieces) {
        const QRectF bar =
            QRectF(piece.left, ribbon.top() + 3, std::max(1.0, piece.right - piece.left), height - 5) &
            QRectF(layout.plot);
        const QRgb colour = theme.threadColour(trace, piece.thread);
        painter.fillRect(bar.adjusted(0, 0, bar.width() > 4 ? -1 : 0, 0), QColor(colour));
        painter.setPen(QColor(textColourOn(colour)));
        if (bar.width() > 24)
            painter.drawText(bar, Qt::AlignCenter,
                             painter.fontMetrics().elidedText(threadName(trace, piece.thread), Qt::ElideRight,
                                                              static_cast<int>(bar.width()) - 4));
    }
    painter.restore();
    return height;
}

} // namespace wakeline
