// The half of TimelineView that answers the mouse and keys.

#include "views/common/wording.h"
#include "views/tables/narrowing_menu.h"
#include "views/timeline/hit_test.h"
#include "views/timeline/timeline_view.h"
#include "views/timeline/track_caption.h"

#include <QLineEdit>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

namespace wakeline {
namespace {

using Kind = TrackId::Kind;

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
        if (placed && !placed->row.id.isGroup() && layout.pin(*placed).contains(point))
            return tracks_.isPinned(placed->row.id) ? "Unpin" : "Pin to the top";
        if (placed && placed->row.id.kind == Kind::Thread)
            return describeThread(trace, placed->row.id.index).toolTip();
        if (const ExtraTracks::Added* added = placed ? session_.extras().findAdded(placed->row.id) : nullptr)
            return Description{qt(added->title), {}}.toolTip();
        return placed ? Description{TrackCaption::of(trace, session_.extras(), placed->row.id).name, {}}
                            .toolTip()
                      : QString();
    }
    const Pointed pointed = Pointed::at(trace, layout, point);
    if (pointed.gap != nullptr)
        return describe(trace, *pointed.gap).toolTip();
    if (pointed.event) {
        Description event = describeEvent(trace, *pointed.event);
        if (!pointed.value.empty())
            event.facts.prepend({"Set by", std::exchange(event.title, qt(pointed.value))});
        return event.toolTip();
    }
    return pointed.interval ? describe(trace, *pointed.interval).toolTip() : QString();
}

std::optional<Timestamp> TimelineView::oppositeEdge(double x) const {
    const auto window = session_.window();
    const TimelineLayout layout = currentLayout();
    if (!window || x < layout.labelWidth)
        return std::nullopt;
    if (std::abs(layout.x(window->end) - x) <= dragDistance)
        return window->start;
    return std::abs(layout.x(window->start) - x) <= dragDistance ? std::optional(window->end) : std::nullopt;
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    const TimelineLayout layout = currentLayout();
    const bool isLeft = event->button() == Qt::LeftButton;
    dragStart_ = event->position();
    if (event->button() == Qt::MiddleButton ||
        (isLeft && event->modifiers() == Qt::ShiftModifier && dragStart_.x() >= layout.labelWidth)) {
        drag_ = Drag::Pan;
        dragTime_ = session_.visible().start;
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
        drag_ = Drag::Window;

    if (drag_ == Drag::Window) {
        const Timestamp time = layout.timeAt(event->position().x());
        session_.setWindow(TimeRange{std::min(dragTime_, time), std::max(dragTime_, time)});
    } else if (drag_ == Drag::Pan) {
        session_.pan(dragTime_ - session_.visible().start - layout.duration(moved.x()));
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
    if (event->button() == Qt::LeftButton &&
        Pointed::at(session_.trace(), currentLayout(), event->position()).interval)
        session_.fit();
    else
        mousePressEvent(event);
}

void TimelineView::clickPlot(QPointF point) {
    const Pointed pointed = Pointed::at(session_.trace(), currentLayout(), point);
    if (pointed.event) {
        session_.select(Selection{*pointed.event, std::nullopt});
    } else if (pointed.interval) {
        session_.selectInterval(*pointed.interval);
    } else {
        session_.select(std::nullopt);
        session_.setWindow(std::nullopt);
    }
}

void TimelineView::clickLabel(QPoint point, Qt::KeyboardModifiers modifiers) {
    const TimelineLayout layout = currentLayout();
    const auto placed = layout.rowAt(point.y());
    if (!placed)
        return;
    const TrackId track = placed->row.id;
    const bool adds = modifiers.testFlag(Qt::ControlModifier);
    if (!adds && tracks_.canCollapse(track) &&
        (track.isGroup() || track.kind == Kind::Spans || layout.chevron(*placed).contains(point)))
        tracks_.setCollapsed(track, !tracks_.isCollapsed(track));
    else if (!track.isGroup() && layout.pin(*placed).contains(point))
        tracks_.togglePinned(track);
    else
        selectTrack(track, adds);
    tracksChanged();
}

void TimelineView::selectTrack(TrackId track, bool addToSelection) {
    const Trace& trace = session_.trace();
    TrackSet clicked;
    if (track.kind == Kind::Process)
        clicked.threads.insert(trace.processes[track.index].threads.begin(),
                               trace.processes[track.index].threads.end());
    else if (track.kind == Kind::Cpu || track.kind == Kind::Thread)
        (track.kind == Kind::Cpu ? clicked.cpus : clicked.threads).insert(track.index);
    for (std::uint32_t cpu = 0; track.kind == Kind::CpuGroup && cpu < trace.cpus.size(); ++cpu)
        clicked.cpus.insert(cpu);

    TrackSet selected = session_.tracks();
    if (!addToSelection)
        return session_.setTracks(selected == clicked ? TrackSet() : clicked);
    for (const auto members : {&TrackSet::cpus, &TrackSet::threads}) {
        if (std::ranges::includes(selected.*members, clicked.*members))
            std::erase_if(selected.*members,
                          [&](std::uint32_t member) { return (clicked.*members).contains(member); });
        else
            (selected.*members).merge(clicked.*members);
    }
    session_.setTracks(std::move(selected));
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
        const TrackId track = placed->row.id;
        const Pointed pointed = Pointed::at(session_.trace(), currentLayout(), event->pos());
        addThreadNarrowing(*menu, session_,
                           track.kind == Kind::Thread ? track.index
                           : pointed.interval         ? intervalOf(session_.trace(), *pointed.interval).thread
                                                      : noThread);
        addCpuNarrowing(*menu, session_, track.kind == Kind::Cpu ? track.index : noCpu);
        menu->addSeparator();
        if (const ExtraTracks::Added* added = session_.extras().findAdded(track))
            menu->addAction(track.kind == Kind::Plot ? "Remove This Plot" : "Remove These Pairs", this,
                            [this, recipe = added->recipe] { session_.recipes().remove(recipe); });
        else if (track.kind <= Kind::Process || track.kind == Kind::Cpu || track.kind == Kind::Thread)
            menu->addAction(track.isGroup() ? "Select These Tracks" : "Select This Track", this,
                            [=, this] { selectTrack(track, false); });
        if (!track.isGroup()) {
            menu->addAction(tracks_.isPinned(track) ? "Unpin" : "Pin to the Top", this, [=, this] {
                tracks_.togglePinned(track);
                tracksChanged();
            });
        }
        menu->addSeparator();
    }
    menu->addActions(actions());
    menu->popup(event->globalPos());
}

} // namespace wakeline
