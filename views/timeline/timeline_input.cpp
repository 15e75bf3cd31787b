// The half of TimelineView that answers the mouse and keys.

#include "views/common/wording.h"
#include "views/timeline/timeline_view.h"

#include <QLineEdit>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

namespace wakeline {
namespace {

constexpr double wheelNotch = 120;

} // namespace

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        pointer_.reset();
        viewport()->update();
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), toolTipAt(help->pos()), viewport());
        return true;
    }
    return QAbstractScrollArea::viewportEvent(event);
}

QString TimelineView::toolTipAt(QPoint point) const {
    const Trace& trace = session_.trace();
    const TimelineLayout layout = currentLayout();
    if (point.x() < layout.labelWidth) {
        const auto placed = layout.rowAt(point.y());
        if (placed && placed->row.track->style != Track::Style::Heading &&
            layout.pin(*placed).contains(point))
            return session_.tracks.isPinned(*placed->row.track) ? "Unpin" : "Pin to the top";
        return placed ? placed->row.track->details().toolTip() : QString();
    }
    const Pointed pointed = layout.hitTest(point);
    if (pointed.gap != nullptr)
        return describe(trace, *pointed.gap).toolTip();
    if (pointed.event) {
        Description event = describeEvent(trace, *pointed.event);
        if (!pointed.value.empty())
            event.properties.prepend({"Set by", std::exchange(event.title, qt(pointed.value))});
        return event.toolTip();
    }
    return pointed.interval ? describe(trace, *pointed.interval).toolTip() : QString();
}

std::optional<Timestamp> TimelineView::oppositeEdge(double x) const {
    const auto range = session_.selection.range();
    const TimelineLayout layout = currentLayout();
    if (!range || x < layout.labelWidth)
        return std::nullopt;
    if (std::abs(layout.x(range->end) - x) <= dragDistance)
        return range->start;
    return std::abs(layout.x(range->start) - x) <= dragDistance ? std::optional(range->end) : std::nullopt;
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    const TimelineLayout layout = currentLayout();
    const bool isLeft = event->button() == Qt::LeftButton;
    dragStart_ = event->position();
    if (event->button() == Qt::MiddleButton ||
        (isLeft && event->modifiers() == Qt::ShiftModifier && dragStart_.x() >= layout.labelWidth)) {
        drag_ = Drag::Pan;
        dragTime_ = session_.navigator.visible().start;
        dragScroll_ = verticalScrollBar()->value();
        viewport()->setCursor(Qt::ClosedHandCursor);
    } else if (isLeft && dragStart_.x() < layout.labelWidth) {
        clickLabel(event->pos(), event->modifiers());
    } else if (isLeft) {
        drag_ = Drag::Undecided;
        dragTime_ = oppositeEdge(dragStart_.x()).value_or(layout.timeAt(dragStart_.x()));
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const TimelineLayout layout = currentLayout();
    const QPointF moved = event->position() - dragStart_;
    pointer_ = event->pos();
    if (drag_ == Drag::Undecided && std::abs(moved.x()) >= dragDistance)
        drag_ = Drag::Range;

    if (drag_ == Drag::Range) {
        const Timestamp time = layout.timeAt(event->position().x());
        session_.selection.setRange(TimeRange{std::min(dragTime_, time), std::max(dragTime_, time)});
    } else if (drag_ == Drag::Pan) {
        session_.navigator.pan(dragTime_ - session_.navigator.visible().start - layout.duration(moved.x()));
        verticalScrollBar()->setValue(dragScroll_ - qRound(moved.y()));
    } else {
        viewport()->setCursor(oppositeEdge(event->position().x()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
        if (QToolTip::isVisible())
            QToolTip::showText(event->globalPosition().toPoint(), toolTipAt(event->pos()), viewport());
    }
    viewport()->update();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    viewport()->unsetCursor();
    if (std::exchange(drag_, Drag::None) == Drag::Undecided)
        clickPlot(dragStart_);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && currentLayout().hitTest(event->position()).interval)
        session_.selection.fit();
    else
        mousePressEvent(event);
}

void TimelineView::clickPlot(QPointF point) {
    const Pointed pointed = currentLayout().hitTest(point);
    if (pointed.event) {
        session_.selection.select(Selection::Item{*pointed.event, std::nullopt});
    } else if (pointed.interval) {
        session_.selection.selectInterval(*pointed.interval);
    } else {
        session_.selection.select(std::nullopt);
        session_.selection.setRange(std::nullopt);
    }
}

void TimelineView::clickLabel(QPoint point, Qt::KeyboardModifiers modifiers) {
    const TimelineLayout layout = currentLayout();
    const auto placed = layout.rowAt(point.y());
    if (!placed)
        return;
    Track& track = *placed->row.track;
    const bool isHeading = track.style == Track::Style::Heading;
    const bool adds = modifiers.testFlag(Qt::ControlModifier);
    if (!isHeading && layout.pin(*placed).contains(point))
        session_.tracks.togglePinned(track);
    else if (!adds && track.canCollapse() && (isHeading || layout.chevron(*placed).contains(point)))
        session_.tracks.setCollapsed(track, !session_.tracks.isCollapsed(track));
    else
        selectTrack(track, adds);
}

void TimelineView::selectTrack(const Track& track, bool addToSelection) {
    Selection& selection = session_.selection;
    std::set<const TrackNode*> clicked{&track};
    if (track.style == Track::Style::Heading)
        clicked = {track.children().begin(), track.children().end()};
    std::set<const TrackNode*> selected = selection.nodes();
    if (const auto lane = track.lane(0);
        !addToSelection && lane && lane->kind == LaneRef::Kind::States && selection.thread() != lane->owner)
        return selection.selectThread(lane->owner);
    if (!addToSelection)
        selected = selected == clicked ? std::set<const TrackNode*>() : clicked;
    else if (std::ranges::includes(selected, clicked))
        std::erase_if(selected, [&](const TrackNode* one) { return clicked.contains(one); });
    else
        selected.merge(clicked);
    selection.setNodes(std::move(selected));
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / wheelNotch;
    pointer_ = event->position().toPoint();
    if (event->modifiers().testFlag(Qt::ControlModifier))
        zoomBy(notches.y());
    else if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y()))
        panBy(-notches.x() - notches.y());
    else
        QAbstractScrollArea::wheelEvent(event);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (filter_->hasFocus() && (key == Qt::Key_Escape || key == Qt::Key_Return || key == Qt::Key_Enter))
        setFocus();
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        panBy(key == Qt::Key_Left ? -1 : 1);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

void TimelineView::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const auto placed = currentLayout().rowAt(event->y())) {
        Track* track = placed->row.track;
        const bool isHeading = track->style == Track::Style::Heading;
        track->fillMenu(*menu, currentLayout().hitTest(event->pos()));
        menu->addSeparator();
        menu->addAction(isHeading ? "Select These Tracks" : "Select This Track", this,
                        [=, this] { selectTrack(*track, false); });
        if (!isHeading)
            menu->addAction(session_.tracks.isPinned(*track) ? "Unpin" : "Pin to the Top", this,
                            [=, this] { session_.tracks.togglePinned(*track); });
        menu->addSeparator();
    }
    menu->addActions(actions());
    menu->popup(event->globalPos());
}

} // namespace wakeline
