// The half of TimelineView that answers the mouse and keys.

#include "views/common/wording.h"
#include "views/timeline/timeline_view.h"
#include "views/timeline/track_commands.h"

#include <QCoreApplication>
#include <QLineEdit>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

namespace wakeline {
namespace {

constexpr double wheelNotch = 120;

/// Moves the view in time, and scrolls the list.
class PanGesture : public Gesture {
public:
    PanGesture(Navigator& navigator, QScrollBar& bar, QPointF start)
        : navigator_(navigator), bar_(bar), start_(start), startTime_(navigator.visible().start),
          lastY_(qRound(start.y())) {}

    void move(const TimelineLayout& layout, QPointF point) override {
        navigator_.pan(startTime_ - navigator_.visible().start - layout.duration(point.x() - start_.x()));
        const int y = qRound(point.y());
        bar_.setValue(bar_.value() + std::exchange(lastY_, y) - y);
    }

private:
    Navigator& navigator_;
    QScrollBar& bar_;
    QPointF start_;
    Timestamp startTime_;
    int lastY_;
};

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
    const TimelineLayout layout = currentLayout();
    const auto placed = layout.rowAt(point.y());
    if (!placed)
        return {};
    const Trace& trace = placed->row.track->session().trace();
    if (point.x() < layout.labelWidth) {
        if (placed->row.hasPin() && layout.pin(*placed).contains(point))
            return desk_.tracks.isPinned(*placed->row.track) ? "Unpin" : "Pin to the top";
        return placed->row.track->details().toolTip();
    }
    const Pointed pointed = layout.hitTest(point);
    if (pointed.gap != nullptr)
        return describe(trace, *pointed.gap).toolTip();
    if (pointed.description)
        return pointed.description->toolTip();
    if (pointed.event)
        return describeEvent(trace, *pointed.event).toolTip();
    return pointed.interval ? describe(trace, *pointed.interval).toolTip() : QString();
}

void TimelineView::turnToRowAt(int y) {
    if (const auto placed = currentLayout().rowAt(y))
        desk_.setCurrent(placed->row.track->session());
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    const TimelineLayout layout = currentLayout();
    const bool isLeft = event->button() == Qt::LeftButton;
    if (event->button() == Qt::MiddleButton ||
        (isLeft && event->modifiers() == Qt::ShiftModifier && event->position().x() >= layout.labelWidth)) {
        grip_.reset();
        gesture_ = std::make_unique<PanGesture>(desk_.navigator, *verticalScrollBar(), event->position());
        viewport()->setCursor(Qt::ClosedHandCursor);
    } else if (isLeft) {
        gesture_.reset();
        turnToRowAt(event->pos().y());
        grip_.emplace(layout, event->position());
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    constexpr int scrollIntervalMs = 30;
    const TimelineLayout layout = currentLayout();
    pointer_ = event->pos();
    if (grip_ && !gesture_) {
        // An area needs some time, and a name moves only up or down.
        const QPointF moved = event->position() - grip_->point;
        const bool isUpright = grip_->kind == Grip::Kind::Name || grip_->kind == Grip::Kind::RowEdge;
        if (std::abs(isUpright ? moved.y() : moved.x()) >= Grip::reach)
            gesture_ = grip_->gesture(layout);
        if (gesture_ && gesture_->scrolls())
            gestureTimer_.start(scrollIntervalMs);
    }
    if (gesture_) {
        gesture_->move(layout, event->position());
    } else if (!grip_) {
        viewport()->setCursor(Grip(layout, event->position()).cursor());
        if (QToolTip::isVisible())
            QToolTip::showText(event->globalPosition().toPoint(), toolTipAt(event->pos()), viewport());
    }
    viewport()->update();
}

void TimelineView::scrollWithGesture() {
    constexpr int fastest = 60;
    if (!gesture_ || !grip_ || !pointer_)
        return;
    const TimelineLayout layout = currentLayout();
    const int y = pointer_->y();
    // Past the list's upper edge lie the pins, so a gesture that began among them scrolls only them up.
    const bool isOnTop = grip_->point.y() < layout.listed.top;
    const TimelineLayout::Pane& pane = isOnTop ? layout.pinned : layout.listed;
    const int past = y < pane.top ? y - pane.top : std::max(0, y - pane.bottom() + 1);
    if (past == 0)
        return;
    QScrollBar* bar = isOnTop ? pinsBar_ : verticalScrollBar();
    bar->setValue(bar->value() + std::clamp(past, -fastest, fastest));
    gesture_->move(currentLayout(), *pointer_);
    viewport()->update();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    viewport()->unsetCursor();
    gestureTimer_.stop();
    const std::optional<Grip> grip = std::exchange(grip_, std::nullopt);
    if (const std::unique_ptr<Gesture> gesture = std::move(gesture_)) {
        const int scroll = verticalScrollBar()->value();
        gesture->finish();
        verticalScrollBar()->setValue(scroll); // the view must not follow a track that was moved
        viewport()->update();
        if (grip && (grip->kind == Grip::Kind::Area || grip->kind == Grip::Kind::Ruler))
            emit rangeDragged();
    } else if (grip && grip->point.x() >= currentLayout().labelWidth) {
        clickPlot(grip->point);
    } else if (grip && grip->kind == Grip::Kind::Name) {
        clickLabel(*grip, event->modifiers());
    }
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    const TimelineLayout layout = currentLayout();
    const Grip grip(layout, event->position());
    const Pointed pointed = layout.hitTest(event->position());
    if (event->button() != Qt::LeftButton)
        return mousePressEvent(event);
    if (grip.kind == Grip::Kind::RowEdge && grip.row) {
        desk_.tracks.setHeight(*grip.row->row.track, 0);
    } else if (grip.kind == Grip::Kind::NameColumnEdge) {
        TrackTree::Options options = desk_.tracks.options();
        options.nameWidth = 0;
        desk_.tracks.setOptions(std::move(options));
    } else if (pointed.interval || pointed.times) {
        session().selection.fit();
    } else {
        mousePressEvent(event);
    }
}

void TimelineView::clickPlot(QPointF point) {
    const Pointed pointed = currentLayout().hitTest(point);
    if (pointed.event) {
        session().selection.select(Selection::Item{*pointed.event, std::nullopt});
    } else if (pointed.interval) {
        session().selection.selectInterval(*pointed.interval);
    } else {
        session().selection.select(std::nullopt);
        session().selection.setRange(pointed.times);
    }
}

void TimelineView::clickLabel(const Grip& grip, Qt::KeyboardModifiers modifiers) {
    const TimelineLayout layout = currentLayout();
    const QPoint point = grip.point.toPoint();
    const std::optional<TimelineLayout::PlacedRow>& placed = grip.row;
    if (!placed)
        return;
    Track& track = *placed->row.track;
    const bool isHeading = track.style == Track::Style::Heading;
    const bool adds = modifiers.testFlag(Qt::ControlModifier);
    if (placed->row.hasPin() && layout.pin(*placed).contains(point))
        desk_.tracks.togglePinned(track);
    else if (modifiers.testFlag(Qt::ShiftModifier))
        selectUpTo(*placed);
    else if (!adds && track.canCollapse() &&
             (isHeading ? !placed->isOnTop : layout.chevron(*placed).contains(point)))
        desk_.tracks.setCollapsed(track, !desk_.tracks.isCollapsed(track));
    else
        selectTrack(track, adds);
}

void TimelineView::selectTrack(const Track& track, bool addToSelection) {
    Selection& selection = session().selection;
    std::set<const TrackNode*> clicked{&track};
    if (const TrackRow* row = tracks_.rowOf(&track); row != nullptr && row->isOpenHeading()) {
        clicked.clear();
        for (const TrackRow& below : tracks_.rows()) {
            if (below.track->parent() == &track)
                clicked.insert(below.track);
        }
    }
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

void TimelineView::selectUpTo(const TimelineLayout::PlacedRow& placed) {
    const std::span<const TrackRow> rows = placed.isOnTop ? tracks_.pinnedRows() : tracks_.rows();
    std::set<const TrackNode*> selected = session().selection.nodes();
    int top = placed.row.top;
    int bottom = placed.row.bottom();
    for (const TrackRow& row : rows) {
        if (selected.contains(row.track))
            std::tie(top, bottom) = std::pair(std::min(top, row.top), std::max(bottom, row.bottom()));
    }
    for (const TrackRow& row : rowsBetween(rows, top, bottom)) {
        if (!row.isOpenHeading())
            selected.insert(row.track);
    }
    session().selection.setNodes(std::move(selected));
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / wheelNotch;
    pointer_ = event->position().toPoint();
    if (event->modifiers().testFlag(Qt::ControlModifier))
        zoomBy(notches.y());
    else if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y()))
        panBy(-notches.x() - notches.y());
    else if (pinsBar_->maximum() > 0 && event->position().y() < currentLayout().listed.top)
        QCoreApplication::sendEvent(pinsBar_, event);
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
    turnToRowAt(event->y());
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const auto placed = currentLayout().rowAt(event->y())) {
        Track* track = placed->row.track;
        const bool isHeading = track->style == Track::Style::Heading;
        addTrackCommands(*menu, session(), *track);
        if (isHeading)
            menu->addAction("Select These Tracks", this, [=, this] { selectTrack(*track, false); });
        menu->addSeparator();
        track->fillMenu(*menu, currentLayout().hitTest(event->pos()));
        menu->addSeparator();
    }
    if (!desk_.tracks.hidden().empty())
        listHiddenTracks(*menu->addMenu("Show a Hidden Track"), session());
    menu->addActions(actions());
    menu->popup(event->globalPos());
}

} // namespace wakeline
