#include "views/timeline/timeline_view.h"

#include "views/timeline/hit_test.h"
#include "views/timeline/timeline_overlay.h"
#include "views/timeline/track_caption.h"
#include "views/widgets/narrowing_menu.h"
#include "views/wording.h"

#include <QAction>
#include <QHelpEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace wakeline {
namespace {

using Kind = TrackId::Kind;

constexpr double zoomPerStep = 1.5;
constexpr double viewsPerPanStep = 0.1;
constexpr double wheelNotch = 120;
constexpr std::size_t manyThreads = 2000;
/// Rows come and go only once the view has come to rest.
constexpr int restDelayMs = 200;
/// In logical pixels: how far the pointer must move to drag, and how near it must be to grab an edge.
constexpr double dragDistance = 4;

} // namespace

TimelineView::TimelineView(Session& session, QWidget* parent)
    : QAbstractScrollArea(parent), session_(session),
      tracks_(session.trace(), session.extras(), TrackMetrics::forLineHeight(fontMetrics().height())),
      picture_(session), filter_(new QLineEdit(viewport())),
      hidesAbsentThreads_(session.trace().threads.size() > manyThreads) {
    setObjectName("timeline");
    setAccessibleName("Timeline");
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);

    filter_->setObjectName("trackFilter");
    filter_->setPlaceholderText("Filter tracks");
    filter_->setClearButtonEnabled(true);
    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        tracks_.setFilter(text.toStdString());
        verticalScrollBar()->setValue(0);
        tracksChanged();
    });

    for (const auto signal : {&Session::viewChanged, &Session::tracksChanged, &Session::hitsChanged})
        connect(&session, signal, this, &TimelineView::invalidate);
    for (const auto signal : {&Session::selectionChanged, &Session::windowChanged, &Session::bookmarksChanged,
                              &Session::criticalPathChanged})
        connect(&session, signal, viewport(), qOverload<>(&QWidget::update));
    connect(&picture_.dimmer(), &FilterDimmer::changed, this, &TimelineView::invalidate);
    connect(&session, &Session::viewChanged, this, &QToolTip::hideText);
    connect(&session, &Session::revealRequested, this, &TimelineView::reveal);
    connect(&session, &Session::selectionChanged, this, [this] {
        if (session_.selection())
            return;
        tracks_.setContext(std::nullopt);
        tracksChanged();
    });
    connect(&session, &Session::trackRequested, this, [this](TrackId track) { scrollTo(track, false, 0); });
    connect(&session.extras(), &ExtraTracks::changed, this, [this] {
        tracks_.layOut();
        tracksChanged();
    });

    restTimer_.setSingleShot(true);
    restTimer_.setInterval(restDelayMs);
    connect(&session, &Session::viewChanged, &restTimer_, qOverload<>(&QTimer::start));
    connect(&restTimer_, &QTimer::timeout, this, &TimelineView::updateAbsentThreads);
    filter_->setAccessibleName("Filter tracks");
}

TimelineLayout TimelineView::currentLayout() const {
    return {session_, tracks_, viewport()->size(), devicePixelRatioF(), verticalScrollBar()->value()};
}

Timestamp TimelineView::focusTime() const {
    const TimelineLayout layout = currentLayout();
    if (pointer_ && pointer_->x() >= layout.labelWidth)
        return layout.timeAt(pointer_->x());
    const TimeRange visible = session_.visible();
    if (const auto& selection = session_.selection()) {
        if (const Timestamp time = session_.trace().events.time(selection->event); visible.contains(time))
            return time;
    }
    return visible.start + visible.length() / 2;
}

void TimelineView::zoomBy(double steps) {
    session_.zoom(std::pow(zoomPerStep, -steps), focusTime());
}

void TimelineView::panBy(double steps) {
    const TimelineLayout layout = currentLayout();
    session_.pan(layout.duration(steps * viewsPerPanStep * layout.plot.width()));
}

void TimelineView::toggleBookmark() {
    const Timestamp time = focusTime();
    const Duration reach = currentLayout().duration(dragDistance);
    const auto near = std::ranges::find_if(session_.bookmarks(), [&](const Bookmark& one) {
        return !one.isWindow() && std::abs(one.times.start - time) <= reach;
    });
    session_.toggleBookmark(
        session_.window().value_or(near != session_.bookmarks().end() ? near->times : TimeRange{time, time}));
}

void TimelineView::stepAcrossTracks(int direction) {
    const auto& selection = session_.selection();
    const std::optional<IntervalRef> from = selection ? selection->interval : std::nullopt;
    if (const auto next =
            intervalAcrossTracks(session_.trace(), tracks_, from, direction, session_.visible())) {
        session_.selectInterval(*next);
        session_.revealSelection();
    }
}

void TimelineView::focusFilter() {
    filter_->setFocus();
    filter_->selectAll();
}

void TimelineView::setAllCollapsed(TrackId::Kind kind, bool collapsed) {
    tracks_.setAllCollapsed(kind, collapsed);
    tracksChanged();
}

void TimelineView::toggleCpuDetails() {
    const auto& selection = session_.selection();
    const auto wait =
        selection && selection->interval ? waitOf(session_.trace(), *selection->interval) : std::nullopt;
    const std::uint32_t cpu = wait        ? wait->cpu.value_or(noCpu)
                              : selection ? session_.trace().origin(selection->event).cpu
                                          : noCpu;
    if (cpu == noCpu)
        return setAllCollapsed(Kind::Cpu, !tracks_.isCollapsed({Kind::Cpu, 0}));
    tracks_.setCollapsed({Kind::Cpu, cpu}, !tracks_.isCollapsed({Kind::Cpu, cpu}));
    tracksChanged();
    reveal(LaneRef::slices(cpu));
}

void TimelineView::togglePinOfSelectedTracks() {
    constexpr std::size_t mostAtOnce = 64;
    std::vector<TrackId> chosen;
    for (const std::uint32_t cpu : session_.tracks().cpus)
        chosen.push_back({Kind::Cpu, cpu});
    for (const ThreadId thread : session_.tracks().threads)
        chosen.push_back({Kind::Thread, thread});
    if (const auto& selection = session_.selection(); chosen.empty() && selection && selection->interval)
        chosen.push_back(TrackId::of(selection->interval->lane));
    for (const TrackId track : std::span(chosen).first(std::min(chosen.size(), mostAtOnce)))
        tracks_.togglePinned(track);
    tracksChanged();
}

void TimelineView::setHidesAbsentThreads(bool hides) {
    hidesAbsentThreads_ = hides;
    updateAbsentThreads();
}

void TimelineView::updateAbsentThreads() {
    if (!hidesAbsentThreads_ && tracks_.absentThreads() == 0)
        return;
    const TimelineLayout::Pane pane = currentLayout().scrolling;
    const std::vector<TrackRow> onScreen(pane.visibleRows().begin(), pane.visibleRows().end());
    if (!tracks_.keepThreadsAliveIn(hidesAbsentThreads_ ? session_.trace().events.within(session_.visible())
                                                        : EventRange{0, noEvent}))
        return;
    tracksChanged();
    // Keep the first row that is still there where it was on screen.
    for (const TrackRow& before : onScreen) {
        if (const auto row = std::ranges::find(tracks_.rows(), before.id, &TrackRow::id);
            row != tracks_.rows().end())
            return verticalScrollBar()->setValue(pane.scroll + row->top - before.top);
    }
}

void TimelineView::invalidate() {
    isPictureStale_ = true;
    viewport()->update();
}

void TimelineView::tracksChanged() {
    const TimelineLayout layout = currentLayout();
    verticalScrollBar()->setRange(0, std::max(0, heightOf(tracks_.rows()) - layout.scrolling.height));
    verticalScrollBar()->setPageStep(layout.scrolling.height);
    verticalScrollBar()->setSingleStep(tracks_.metrics().states);
    invalidate();
}

void TimelineView::reveal(LaneRef lane) {
    const auto isInSight = [this](LaneRef wanted) {
        const std::vector<QRect> bands = currentLayout().bandsOf(wanted);
        return !bands.empty() && bands.front().height() == tracks_.bandOf(wanted).second;
    };
    updateAbsentThreads();
    tracks_.setContext(std::nullopt);
    tracksChanged();
    if (!isInSight(lane))
        scrollTo(TrackId::of(lane), lane.holdsSpans(), tracks_.bandOf(lane).first);
    // A wait makes sense only beside the CPU that it was for.
    const auto& selection = session_.selection();
    const auto wait =
        selection && selection->interval ? waitOf(session_.trace(), *selection->interval) : std::nullopt;
    if (!wait || !wait->cpu || isInSight(LaneRef::slices(*wait->cpu)))
        return;
    tracks_.setContext(TrackId{Kind::Cpu, *wait->cpu});
    tracksChanged();
    if (!isInSight(lane))
        scrollTo(TrackId::of(lane), lane.holdsSpans(), tracks_.bandOf(lane).first);
}

void TimelineView::pin(TrackId track) {
    if (!tracks_.isPinned(track))
        tracks_.togglePinned(track);
    tracksChanged();
}

void TimelineView::scrollTo(TrackId track, bool lanesToo, int offset) {
    const auto findRow = [&] { return std::ranges::find(tracks_.rows(), track, &TrackRow::id); };
    tracks_.expandTo(track, lanesToo);
    if (findRow() == tracks_.rows().end())
        filter_->clear();
    tracksChanged();
    if (const auto row = findRow(); row != tracks_.rows().end())
        verticalScrollBar()->setValue(row->top + offset - currentLayout().scrolling.height / 2);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    const TimelineLayout layout = currentLayout();
    const Theme& theme = Theme::of(palette());
    if (std::exchange(isPictureStale_, false) || picture_.image().devicePixelRatio() != layout.pixelRatio) {
        picture_.render(layout, theme, font());
        std::vector<TrackId> inView;
        for (const TimelineLayout::Pane& pane : {layout.pinned, layout.scrolling}) {
            for (const TrackRow& row : pane.visibleRows())
                inView.push_back(row.id);
        }
        session_.extras().prepare(inView);
    }
    QPainter painter(viewport());
    painter.drawImage(0, 0, picture_.image());
    paintOverlay(painter, session_, layout, theme, pointer_);
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    const TimelineLayout layout = currentLayout();
    filter_->setGeometry(6, 4, layout.labelWidth - 13, layout.rulerHeight - 9);
    tracksChanged();
}

void TimelineView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        invalidate();
    QAbstractScrollArea::changeEvent(event);
}

void TimelineView::scrollContentsBy(int /*dx*/, int /*dy*/) {
    invalidate();
}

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
