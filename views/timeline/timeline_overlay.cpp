#include "views/timeline/timeline_overlay.h"

#include "views/common/wording.h"
#include "views/timeline/chain_overlay.h"
#include "views/timeline/flow_overlay.h"
#include "views/timeline/track_labels.h"

#include <QPainter>
#include <QPainterPath>
#include <deque>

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
                const QRect pin = layout_.pin({row, pane.y(row)});
                if (!row.hasPin() || !(isPinned || (hovered && hovered->y == pane.y(row))))
                    continue;
                if (!isPinned) // the name may run under it
                    painter_.fillRect(pin, QColor(backgroundOfLabel(*row.track, theme_)));
                paintPin(QRectF(pin).center(), isPinned ? theme_.accent : theme_.dimText);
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
            const double top = layout_.tagY();
            painter_.fillRect(QRectF(left, top, 1, layout_.plot.bottom()), colour);
            painter_.fillRect(QRectF(right, top, 1, layout_.plot.bottom()), colour);
            painter_.fillRect(QRectF(left, layout_.rulerHeight - 2, right - left, 3), colour);
            const QString name =
                painter_.fontMetrics().elidedText(oneLine(qt(bookmark.name)), Qt::ElideRight, 200);
            tags_.push_back(
                {std::max<double>(left, layout_.plot.left()) + widthOfTag(name) / 2, name, theme_.stalled});
        }
    }

    void paintRange(TimeRange range) {
        const double left = std::round(layout_.x(range.start));
        const double right = std::max(left + 1, std::round(layout_.x(range.end)));
        // A tint tells the range from the rest, so it fades as the range fills the view.
        const double outside = 1 - static_cast<double>(range.overlap(session_.navigator.visible())) /
                                       static_cast<double>(session_.navigator.visible().length());
        const QColor tint = withAlpha(theme_.accent, qRound(std::min(1.0, 2 * outside) * 32));
        const QColor accent(theme_.accent);
        const bool isArea = !session_.selection.nodes().empty();
        for (const double x : {left, right - 1})
            painter_.fillRect(QRectF(x, layout_.tagY(), 1, layout_.plot.bottom()),
                              isArea ? withAlpha(theme_.accent, 70) : accent);
        painter_.fillRect(QRectF(left, layout_.tagY() - 1, right - left, 2), accent);
        if (!isArea)
            painter_.fillRect(QRectF(left, layout_.rulerHeight, right - left, layout_.plot.height()), tint);
        painter_.setPen(accent);
        painter_.setBrush(tint);
        for (const auto& [top, bottom] : selectedStrips())
            painter_.drawRect(QRectF(left + 0.5, top + 0.5, right - left - 1, bottom - top - 1));
        if (range.touches(session_.navigator.visible()))
            tags_.push_front({middleInSight(left, right), qt(trace_.clock().exactDuration(range.length())),
                              Theme::light().accent});
    }

    /// In the ruler's lower line, where they cover nothing. Each keeps clear of those before it, or is left
    /// out.
    void paintTags() {
        constexpr double gap = 4;
        std::vector<QRectF> taken;
        for (const Tag& tag : tags_) {
            const QRectF wanted = plateOf({tag.x, layout_.tagY()}, tag.text);
            std::vector<double> places{wanted.left()};
            for (const QRectF& other : taken)
                places.insert(places.end(), {other.right() + gap, other.left() - gap - wanted.width()});
            std::ranges::sort(places, {}, [&](double left) { return std::abs(left - wanted.left()); });
            for (const double left : places) {
                const QRectF plate = wanted.translated(left - wanted.left(), 0);
                if (std::abs(left - wanted.left()) > wanted.width() || left < layout_.plot.left() ||
                    (left != wanted.left() && plate.right() > layout_.plot.right()) ||
                    std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(plate); }))
                    continue;
                paintTag(taken.emplace_back(plate), tag.text, tag.colour);
                break;
            }
        }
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

    /// What is selected on another machine, which may be what this one is to be lined up with.
    void paintSelectionOf(const Session& other, const Selection::Item& item) {
        const Trace& trace = other.trace();
        const double x = std::round(layout_.x(trace.events.time(item.event))) + 0.5;
        painter_.setPen(QPen(QColor(theme_.lineColour(other.machine)), 1, Qt::DashLine));
        painter_.drawLine(QPointF(x, layout_.rulerHeight), QPointF(x, layout_.plot.bottom()));
        const LaneRef lane =
            item.interval ? item.interval->lane : LaneRef::slices(trace.origin(item.event).cpu);
        for (const QRect& band : layout_.bandsOf(lane, other.machine))
            paintDot({x, QRectF(band).center().y()});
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
            paintTimeAt(pointer.x());
    }

private:
    struct Tag {
        /// Of its middle.
        double x;
        QString text;
        QRgb colour;
    };

    void paintTimeAt(double x) {
        const QString text = qt(trace_.clock().timeWithUnit(layout_.timeAt(x)));
        paintTag(plateOf({x, layout_.tagY() + layout_.tracks.metrics.heading}, text), text, theme_.text);
    }

    [[nodiscard]] double middleInSight(double left, double right) const {
        return (std::max<double>(left, layout_.plot.left()) + std::min<double>(right, layout_.plot.right())) /
               2;
    }

    /// The top and the bottom of each run of selected rows.
    [[nodiscard]] std::vector<std::pair<int, int>> selectedStrips() const {
        std::vector<std::pair<int, int>> strips;
        for (const TimelineLayout::Pane& pane : {layout_.pinned, layout_.scrolling}) {
            bool isInRun = false;
            for (const TrackRow& row : pane.visibleRows()) {
                const int bottom = std::min(pane.y(row) + row.height, pane.bottom());
                if (!session_.selection.nodes().contains(row.track))
                    isInRun = isInRun && row.isOpenHeading();
                else if (std::exchange(isInRun, true))
                    strips.back().second = bottom;
                else
                    strips.emplace_back(std::max(pane.y(row), pane.top), bottom);
            }
        }
        return strips;
    }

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

    [[nodiscard]] double widthOfTag(const QString& text) const {
        return painter_.fontMetrics().horizontalAdvance(text) + 12;
    }

    /// It is kept inside the plot.
    [[nodiscard]] QRectF plateOf(QPointF centre, const QString& text) const {
        QRectF plate(0, 0, widthOfTag(text), layout_.tracks.metrics.line + 2);
        plate.moveCenter(centre);
        plate.moveRight(std::min<double>(plate.right(), layout_.plot.right()));
        plate.moveLeft(std::max<double>(plate.left(), layout_.plot.left() + 1));
        return plate;
    }

    void paintTag(const QRectF& plate, const QString& text, QRgb colour) {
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
        const QPointF tip(std::max(left, layout_.x(wait.times.end) - 1), band.bottom() + 1);
        const QPointF from(
            left, (wait.waker ? wakerY(*wait.waker, isOnThread) : std::nullopt).value_or(band.center().y()));

        QPainterPath path(from);
        path.lineTo(left, tip.y());
        path.lineTo(std::max(left, tip.x() - 4), tip.y());
        painter_.strokePath(path, QPen(withAlpha(theme_.background, 200), 3));
        painter_.strokePath(path, QPen(QColor(theme_.text), 1.6));
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(QColor(theme_.text));
        painter_.drawPolygon(QPolygonF({tip, tip + QPointF(-7, -3.5), tip + QPointF(-7, 3.5)}));
        if (wait.waker)
            paintDot(from);

        QString text = "waited " + waitLength(trace_, wait);
        text += wait.waker ? ", woken by " + wakerLabel(trace_, *wait.waker) : ", preempted";
        tags_.push_front({middleInSight(left, tip.x()),
                          wait.bound != Bound::None ? text : text + " (incomplete)", theme_.text});
    }

    QPainter& painter_;
    const Session& session_;
    const Trace& trace_;
    const TimelineLayout& layout_;
    const Theme& theme_;
    /// The most important first.
    std::deque<Tag> tags_;
};

} // namespace

void paintOverlay(QPainter& painter, const Session& session, const TimelineLayout& layout, const Theme& theme,
                  std::optional<QPoint> pointer) {
    Overlay overlay(painter, session, layout, theme);
    painter.setRenderHint(QPainter::Antialiasing);
    overlay.paintPins(pointer);
    painter.setClipRect(layout.plot.adjusted(0, -layout.rulerHeight, 0, 0));
    const CriticalPath* path = session.selection.chain();
    const int ribbon =
        path != nullptr ? paintCriticalPath(painter, session.trace(), *path, layout, theme) : 0;
    overlay.paintBookmarks();
    if (const auto range = session.selection.range())
        overlay.paintRange(*range);
    painter.save();
    painter.setClipRect(
        layout.plot.adjusted(0, -layout.rulerHeight, 0, -ribbon)); // it hides the rows under it
    for (const std::unique_ptr<Session>& other : session.desk.sessions()) {
        if (const auto& item = other->selection.item(); item && other.get() != &session)
            overlay.paintSelectionOf(*other, *item);
    }
    if (const auto& item = session.selection.item())
        overlay.paintSelection(*item);
    paintArrows(painter, session.trace(), session.flows.arrows(), layout, theme);
    painter.restore();
    overlay.paintTags();
    if (pointer)
        overlay.paintPointer(*pointer);
}

} // namespace wakeline
