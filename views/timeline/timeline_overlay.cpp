#include "views/timeline/timeline_overlay.h"

#include "views/common/wording.h"
#include "views/timeline/chain_overlay.h"

#include <QPainter>
#include <QPainterPath>

namespace wakeline {
namespace {

class Overlay {
public:
    Overlay(QPainter& painter, const Session& session, const TimelineLayout& layout, const Theme& theme)
        : painter_(painter), session_(session), trace_(session.trace()), layout_(layout), theme_(theme) {}

    void paintPins(std::optional<QPoint> pointer) {
        const auto hovered =
            pointer && pointer->x() < layout_.labelWidth ? layout_.rowAt(pointer->y()) : std::nullopt;
        for (const TimelineLayout::Pane& pane : {layout_.pinned, layout_.scrolling}) {
            painter_.setClipRect(0, pane.top, layout_.labelWidth, pane.height);
            for (const TrackRow& row : pane.visibleRows()) {
                const bool isPinned = session_.tracks.isPinned(*row.track);
                if (isPinned ||
                    (hovered && hovered->y == pane.y(row) && row.track->style != Track::Style::Heading))
                    paintPin(QRectF(layout_.pin({row, pane.y(row)})).center(),
                             isPinned ? theme_.accent : theme_.dimText);
            }
        }
    }

    void paintBookmarks() {
        const QColor colour(theme_.stalled);
        for (const Bookmark& bookmark : session_.bookmarks.list()) {
            if (!bookmark.times.touches(session_.navigator.visible()))
                continue;
            const double left = std::round(layout_.x(bookmark.times.start));
            const double right = std::round(layout_.x(bookmark.times.end));
            painter_.fillRect(QRectF(left, 2, 1, layout_.plot.bottom()), colour);
            painter_.fillRect(QRectF(right, 2, 1, layout_.plot.bottom()), colour);
            painter_.fillRect(QRectF(left, layout_.rulerHeight - 2, right - left, 3), colour);
            const QString name =
                painter_.fontMetrics().elidedText(oneLine(qt(bookmark.name)), Qt::ElideRight, 200);
            paintTag({std::max<double>(left, layout_.plot.left()) +
                          painter_.fontMetrics().horizontalAdvance(name) / 2.0 + 7,
                      layout_.rulerHeight * 0.7},
                     name, theme_.stalled);
        }
    }

    void paintRange(TimeRange range) {
        const double left = std::round(layout_.x(range.start));
        const double right = std::max(left + 1, std::round(layout_.x(range.end)));
        const QRectF area(left, 0, right - left, layout_.plot.bottom() + 1);
        painter_.fillRect(area, withAlpha(theme_.accent, 30));
        painter_.fillRect(QRectF(left, 0, 1, area.height()), QColor(theme_.accent));
        painter_.fillRect(QRectF(right - 1, 0, 1, area.height()), QColor(theme_.accent));
        painter_.fillRect(QRectF(left, layout_.rulerHeight - 3, area.width(), 3), QColor(theme_.accent));
        if (range.touches(session_.navigator.visible()))
            paintTag({(std::max<double>(left, layout_.plot.left()) +
                       std::min<double>(right, layout_.plot.right())) /
                          2,
                      layout_.rulerHeight / 2.0 - 1},
                     qt(trace_.clock().exactDuration(range.length())), Theme::light().accent);
    }

    void paintSelection(const Selection::Item& item) {
        const double x = std::round(layout_.x(trace_.events.time(item.event)));
        painter_.fillRect(QRectF(x, layout_.rulerHeight, 1, layout_.plot.height()),
                          withAlpha(theme_.text, item.interval ? 50 : 150));
        if (!item.interval) {
            for (const QRect& band : layout_.bandsOf(LaneRef::slices(trace_.origin(item.event).cpu)))
                paintDot({x + 0.5, QRectF(band).center().y()});
            return;
        }

        const IntervalRef ref = *item.interval;
        const Interval interval = intervalOf(trace_, ref);
        outline(ref.lane, interval.times);
        // A slice and the running state of its thread are the same thing.
        if (ref.lane.kind == LaneRef::Kind::Slices)
            outline(LaneRef::states(interval.thread), interval.times);
        else if (ref.lane.kind == LaneRef::Kind::States &&
                 stateAt(trace_, ref.lane.owner, ref.index).phase == Phase::Running)
            outline(LaneRef::slices(trace_.origin(interval.startEvent).cpu), interval.times);
        else if (const auto wait = waitOf(trace_, ref); wait && wait->cpu) // where to look for the cause
            outline(LaneRef::slices(*wait->cpu), interval.times, theme_.waiting);
        if (const auto wait = waitOf(trace_, ref))
            paintWait(*wait, ref.lane);
        else if (ref.lane.kind == LaneRef::Kind::States)
            labelSleep(stateAt(trace_, ref.lane.owner, ref.index), ref.lane);
    }

    /// A sleep is only a line, which leaves its outline empty.
    void labelSleep(const State& state, LaneRef lane) {
        const QString text = "asleep " + qt(trace_.clock().roundedDuration(state.times.length()));
        const double left = std::max<double>(layout_.x(state.times.start), layout_.plot.left());
        const double right = std::min<double>(layout_.x(state.times.end), layout_.plot.right());
        if (state.phase != Phase::Sleeping ||
            right - left < painter_.fontMetrics().horizontalAdvance(text) + 8)
            return;
        painter_.setPen(QColor(theme_.text));
        for (const QRect& band : layout_.bandsOf(lane))
            painter_.drawText(QRectF(left, band.top(), right - left, band.height()), Qt::AlignCenter, text);
    }

    void paintPointer(QPoint pointer) {
        if (pointer.x() < layout_.labelWidth)
            return;
        painter_.fillRect(QRectF(pointer.x(), layout_.rulerHeight - 6, 1, layout_.plot.height() + 6),
                          withAlpha(theme_.text, 40));
        if (pointer.y() < layout_.rulerHeight)
            paintTag({static_cast<double>(pointer.x()), layout_.rulerHeight * 1.5},
                     qt(trace_.clock().timeWithUnit(layout_.timeAt(pointer.x()))), theme_.text);
    }

private:
    void paintPin(QPointF centre, QRgb colour) {
        painter_.save();
        painter_.translate(centre);
        painter_.rotate(40);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(QColor(colour));
        painter_.drawPolygon(QPolygonF({{-2.5, -6},
                                        {2.5, -6},
                                        {2, -1},
                                        {4.5, 1.5},
                                        {0.7, 1.5},
                                        {0, 7},
                                        {-0.7, 1.5},
                                        {-4.5, 1.5},
                                        {-2, -1}}));
        painter_.restore();
    }

    void paintDot(QPointF centre) {
        painter_.setPen(QPen(QColor(theme_.background), 1.5));
        painter_.setBrush(QColor(theme_.text));
        painter_.drawEllipse(centre, 4, 4);
    }

    /// Text on a rounded plate, kept inside the plot.
    void paintTag(QPointF centre, const QString& text, QRgb colour) {
        const QFontMetricsF metrics(painter_.font());
        QRectF plate(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 4);
        plate.moveCenter(centre);
        plate.moveRight(std::min<double>(plate.right(), layout_.plot.right()));
        plate.moveLeft(std::max<double>(plate.left(), layout_.plot.left() + 1));
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(QColor(colour));
        painter_.drawRoundedRect(plate, 4, 4);
        painter_.setPen(QColor(textColourOn(colour)));
        painter_.drawText(plate, Qt::AlignCenter, text);
    }

    void outline(LaneRef lane, TimeRange times, std::optional<QRgb> colour = {}) {
        const double left = std::round(layout_.x(times.start));
        const double width = std::max(2.0, std::round(layout_.x(times.end)) - left);
        painter_.setPen(
            QPen(QColor(colour.value_or(theme_.text)), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter_.setBrush(Qt::NoBrush);
        for (const QRect& band : layout_.bandsOf(lane))
            painter_.drawRect(QRectF(left, band.top(), width, band.height()));
    }

    /// The waker's own track if it is on screen, else the CPU where it ran.
    [[nodiscard]] std::optional<double> wakerY(const Waker& waker, bool preferThread) const {
        std::vector<QRect> bands;
        if (preferThread && waker.thread != noThread)
            bands = layout_.bandsOf(LaneRef::states(waker.thread));
        if (bands.empty())
            bands = layout_.bandsOf(LaneRef::slices(trace_.origin(waker.event).cpu));
        return bands.empty() ? std::nullopt : std::optional(QRectF(bands.front()).center().y());
    }

    /// From the waker, along the underside of the selected track for as long as the wait, up to where it
    /// ended.
    void paintWait(const Wait& wait, LaneRef lane) {
        const std::vector<QRect> bands = layout_.bandsOf(lane);
        if (bands.empty() || !wait.times.touches(session_.navigator.visible()))
            return;
        const QRectF band = bands.front();
        const bool isOnThread = lane.kind == LaneRef::Kind::States;
        const double left = layout_.x(wait.waker ? trace_.events.time(wait.waker->event) : wait.times.start);
        const QPointF tip(std::max(left, layout_.x(wait.times.end) - 1), band.bottom() + 4);
        const QPointF from(
            left, (wait.waker ? wakerY(*wait.waker, isOnThread) : std::nullopt).value_or(band.center().y()));

        QPainterPath path(from);
        path.lineTo(left, tip.y());
        path.lineTo(std::max(left, tip.x() - 4), tip.y());
        painter_.strokePath(path, QPen(withAlpha(theme_.background, 200), 4));
        painter_.strokePath(path, QPen(QColor(theme_.text), 1.6));
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(QColor(theme_.text));
        painter_.drawPolygon(QPolygonF({tip, tip + QPointF(-8, -4), tip + QPointF(-8, 4)}));
        if (wait.waker)
            paintDot(from);

        QString text = "waited " + waitLength(trace_, wait);
        text += wait.waker ? ", woken by " + wakerLabel(trace_, *wait.waker) : ", preempted";
        const double middle =
            (std::max<double>(left, layout_.plot.left()) + std::min<double>(tip.x(), layout_.plot.right())) /
            2;
        const double offset = painter_.fontMetrics().height() / 2.0 + 8;
        const bool fitsBelow = tip.y() + 2 * offset < layout_.plot.bottom();
        paintTag({middle, fitsBelow ? tip.y() + offset : band.top() - offset},
                 wait.bound != Bound::None ? text : text + " (incomplete)", theme_.text);
    }

    QPainter& painter_;
    const Session& session_;
    const Trace& trace_;
    const TimelineLayout& layout_;
    const Theme& theme_;
};

} // namespace

void paintOverlay(QPainter& painter, const Session& session, const TimelineLayout& layout, const Theme& theme,
                  std::optional<QPoint> pointer) {
    Overlay overlay(painter, session, layout, theme);
    painter.setRenderHint(QPainter::Antialiasing);
    overlay.paintPins(pointer);
    painter.setClipRect(layout.plot.adjusted(0, -layout.rulerHeight, 0, 0));
    if (const CriticalPath* path = session.selection.chain())
        paintCriticalPath(painter, session.trace(), *path, layout, theme);
    overlay.paintBookmarks();
    if (const auto range = session.selection.range())
        overlay.paintRange(*range);
    if (const auto& item = session.selection.item())
        overlay.paintSelection(*item);
    if (pointer)
        overlay.paintPointer(*pointer);
}

} // namespace wakeline
