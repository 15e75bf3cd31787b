#include "views/timeline/timeline_view.h"

#include "views/timeline/timeline_overlay.h"
#include "views/timeline/track_commands.h"

#include <QAction>
#include <QHelpEvent>
#include <QLineEdit>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace wakeline {
namespace {

constexpr double zoomPerStep = 1.5;
constexpr double viewsPerPanStep = 0.1;

/// Rows come, go and change their height only once the view has come to rest.
constexpr int restDelayMs = 200;

} // namespace

TimelineView::TimelineView(Desk& desk, QWidget* parent)
    : QAbstractScrollArea(parent), desk_(desk), tracks_(desk, TrackMetrics(fontMetrics().height())),
      picture_(desk), filter_(new QLineEdit(viewport())), besidePins_(new QWidget),
      pinsBar_(new QScrollBar(besidePins_)), restingView_(desk.navigator.visible()) {
    setObjectName("timeline");
    setAccessibleName("Timeline");
    setFrameShape(QFrame::NoFrame);
    setMinimumSize(8 * tracks_.metrics.heading, 5 * tracks_.metrics.heading);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);

    pinsBar_->setObjectName("pinsScrollBar");
    pinsBar_->setAccessibleName("Pinned tracks");
    addScrollBarWidget(besidePins_, Qt::AlignTop);
    connect(pinsBar_, &QScrollBar::valueChanged, this, [this] { scrollContentsBy(0, 0); });

    filter_->setObjectName("trackFilter");
    filter_->setToolTip("Names or ids, parted by commas: audio, CPU 1, frequency, -kworker");
    filter_->setClearButtonEnabled(true);
    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        TrackTree::Options options = desk_.tracks.options();
        if (std::exchange(options.filter, text.toStdString()) == text.toStdString())
            return;
        desk_.tracks.setOptions(std::move(options));
        verticalScrollBar()->setValue(0);
    });
    connect(&desk.tracks, &TrackTree::optionsChanged, this, &TimelineView::followView);
    connect(&desk.tracks, &TrackTree::changed, this, &TimelineView::showOptions);
    connect(&desk.tracks, &TrackTree::topRestored, this, &TimelineView::restoreTop);
    connect(&tracks_, &TrackList::aboutToLayOut, this, &TimelineView::rememberAnchors);
    connect(&tracks_, &TrackList::laidOut, this, &TimelineView::tracksChanged);
    connect(&desk.tracks, &TrackTree::repaintRequested, this, &TimelineView::invalidate);
    connect(&desk.tracks, &TrackTree::revealRequested, this,
            [this](TrackNode* track) { scrollTo(*track, {}); });
    connect(&desk.navigator, &Navigator::moved, this, [this] {
        QToolTip::hideText();
        restTimer_.start(restDelayMs);
        invalidate();
    });
    connect(&desk.navigator, &Navigator::jumped, this, &TimelineView::followView);
    connect(&desk.bookmarks, &Bookmarks::changed, viewport(), qOverload<>(&QWidget::update));
    followSessions();
    restTimer_.setSingleShot(true);
    connect(&restTimer_, &QTimer::timeout, this, &TimelineView::followView);
    connect(&gestureTimer_, &QTimer::timeout, this, &TimelineView::scrollWithGesture);
    filter_->setAccessibleName("Filter tracks");
    showOptions();
}

void TimelineView::followSessions() {
    const auto repaint = [this] { viewport()->update(); };
    connect(&desk_, &Desk::currentChanged, this, repaint);
    connect(&desk_, &Desk::currentChanged, this, &TimelineView::updateScrollBars);
    for (const std::unique_ptr<Session>& one : desk_.sessions()) {
        const Selection* selection = &one->selection;
        connect(&one->search, &Search::hitsChanged, this, &TimelineView::invalidate);
        connect(&one->flows, &FlowTrail::changed, this, repaint);
        for (const auto signal :
             {&Selection::itemChanged, &Selection::rangeChanged, &Selection::chainChanged})
            connect(selection, signal, this, repaint);
        connect(selection, &Selection::chainChanged, this, &TimelineView::updateScrollBars);
        connect(selection, &Selection::tracksChanged, this, &TimelineView::invalidate);
        connect(selection, &Selection::revealRequested, this,
                [this, owner = one.get()](LaneRef lane) { reveal(*owner, lane); });
        connect(selection, &Selection::itemChanged, this, [this, selection] {
            if (!selection->item())
                tracks_.setContext(nullptr);
        });
    }
}

TimelineLayout TimelineView::currentLayout() const {
    return {tracks_, viewport()->size(), devicePixelRatioF(), verticalScrollBar()->value(),
            pinsBar_->value()};
}

Timestamp TimelineView::focusTime() const {
    const TimelineLayout layout = currentLayout();
    if (pointer_ && pointer_->x() >= layout.labelWidth)
        return layout.timeAt(pointer_->x());
    const TimeRange visible = desk_.navigator.visible();
    if (const auto& item = session().selection.item()) {
        if (const Timestamp time = session().trace().events.time(item->event); visible.contains(time))
            return time;
    }
    return visible.start + visible.length() / 2;
}

void TimelineView::zoomBy(double steps) {
    desk_.navigator.zoom(std::pow(zoomPerStep, -steps), focusTime());
}

void TimelineView::panBy(double steps) {
    const TimelineLayout layout = currentLayout();
    desk_.navigator.pan(layout.duration(steps * viewsPerPanStep * layout.plot.width()));
}

void TimelineView::toggleBookmark() {
    const Timestamp time = focusTime();
    const Duration reach = currentLayout().duration(Grip::reach);
    const auto near = std::ranges::find_if(desk_.bookmarks.list(), [&](const Bookmark& one) {
        return !one.isRange() && std::abs(one.times.start - time) <= reach;
    });
    desk_.bookmarks.toggle(session().selection.range().value_or(
        near != desk_.bookmarks.list().end() ? near->times : TimeRange{time, time}));
}

void TimelineView::stepAcrossTracks(int direction) {
    const Trace& trace = session().trace();
    const std::optional<IntervalRef> from = session().selection.interval();
    const TimeRange visible = desk_.navigator.visible();
    std::vector<std::pair<Session*, LaneRef>> lanes;
    for (const TrackRow& row : tracks_.rows()) {
        const std::size_t most = desk_.tracks.isCollapsed(*row.track) ? 1 : SIZE_MAX;
        for (std::size_t index = 0; const auto lane = index < most ? row.track->lane(index) : std::nullopt;
             ++index)
            lanes.emplace_back(&row.track->session(), *lane);
    }
    auto at = from ? static_cast<std::size_t>(std::ranges::find(lanes, std::pair(&session(), from->lane)) -
                                              lanes.begin())
                   : lanes.size();
    // Going back from 0 wraps around, which also ends the loop.
    for (at = at == lanes.size() ? 0 : at + static_cast<std::size_t>(direction); at < lanes.size();
         at += static_cast<std::size_t>(direction)) {
        const auto [owner, lane] = lanes[at];
        for (const TimeRange range : {from ? intervalOf(trace, *from).times : visible, visible}) {
            if (const auto index = laneOf(owner->trace(), lane).longestWithin(owner->trace().events, range)) {
                owner->selection.selectInterval({lane, *index});
                return owner->selection.reveal();
            }
        }
    }
}

void TimelineView::focusFilter() {
    filter_->setFocus();
    filter_->selectAll();
}

void TimelineView::moveSelectedTrack(int direction) {
    const std::vector<TrackNode*> chosen = chosenTracks(session());
    if (chosen.size() > 1)
        emit session().reported("Select just one track to move it.");
    if (chosen.size() != 1)
        return;
    const int scroll = verticalScrollBar()->value();
    moveTrack(tracks_, *chosen.front(), direction);
    verticalScrollBar()->setValue(scroll);
    scrollTo(*chosen.front(), {});
}

void TimelineView::followView() {
    restTimer_.stop();
    restingView_ = desk_.navigator.visible();
    tracks_.updateAbsentThreads();
    fitRowsInSight();
}

void TimelineView::fitRowsInSight() {
    if (std::exchange(isFitting_, true))
        return;
    // Rows that shrink bring others into sight.
    for (bool hasChanged = true; hasChanged;) {
        hasChanged = false;
        rememberAnchors(); // while it is known which rows the user has seen
        for (const TimelineLayout::Pane& pane : currentLayout().panes()) {
            for (const TrackRow& row : pane.visibleRows())
                hasChanged = row.track->fitTo(restingView_) || hasChanged;
        }
        if (hasChanged)
            tracks_.layOut();
        anchors_.clear();
    }
    isFitting_ = false;
}

void TimelineView::invalidate() {
    isPictureStale_ = true;
    viewport()->update();
}

void TimelineView::rememberAnchors() {
    if (!anchors_.empty() || verticalScrollBar()->isSliderDown())
        return;
    const TimelineLayout layout = currentLayout();
    const TimelineLayout::Pane& pane = layout.listed;
    for (const TrackRow& row : layout.scrolling.visibleRows())
        anchors_.push_back({row.track, row.top - pane.scroll});
    // A row that has only just scrolled into sight may grow, and must not push the others down.
    if (pane.scroll != 0)
        std::stable_partition(anchors_.begin(), anchors_.end(),
                              [&](const Anchor& one) { return Track::of(*one.track).isFitTo(restingView_); });
    // What the user zooms in on stays under the pointer.
    if (const auto under =
            pointer_ && pointer_->x() > layout.labelWidth ? layout.rowAt(pointer_->y()) : std::nullopt;
        under && under->y >= layout.scrolling.top - under->row.height && !under->isOnTop &&
        !under->row.isOpenHeading())
        anchors_.insert(anchors_.begin(), {under->row.track, under->y - pane.top});
    else if (pane.scroll == 0)
        anchors_.assign(1, {nullptr, 0});
    // If its threads have just been collapsed, the heading stays.
    if (!layout.sticky.rows.empty()) {
        const Track* heading = layout.sticky.rows.front().track;
        anchors_.insert(desk_.tracks.isCollapsed(*heading) ? anchors_.begin() : anchors_.end(), {heading, 0});
    }
}

void TimelineView::tracksChanged() {
    const bool wasFitting = std::exchange(isFitting_, true);
    updateScrollBars();
    for (const Anchor& anchor : std::exchange(anchors_, {})) {
        if (const TrackRow* row = tracks_.rowOf(anchor.track)) {
            verticalScrollBar()->setValue(row->top - anchor.offset);
            break;
        }
    }
    isFitting_ = wasFitting;
    scrollContentsBy(0, 0);
}

void TimelineView::updateScrollBars() {
    const TimelineLayout layout = currentLayout();
    const int underRibbon = session().selection.chain() != nullptr ? tracks_.metrics.cpu : 0;
    for (const auto& [bar, pane, extra] :
         {std::tuple(pinsBar_, layout.pinned, 0), {verticalScrollBar(), layout.listed, underRibbon}}) {
        bar->setPageStep(pane.height);
        bar->setSingleStep(tracks_.metrics.states);
        bar->setRange(0, std::max(0, heightOf(pane.rows) + extra - pane.height));
    }
    besidePins_->setFixedHeight(layout.listed.top);
    pinsBar_->setGeometry(0, layout.pinned.top, verticalScrollBar()->sizeHint().width(),
                          layout.pinned.height);
    pinsBar_->setVisible(pinsBar_->maximum() > 0);
    filter_->setGeometry(6, 6, layout.labelWidth - 13, layout.rulerHeight - 13);
}

void TimelineView::showOptions() {
    if (const QString text = qt(desk_.tracks.options().filter); text != filter_->text())
        filter_->setText(text);
    const std::size_t hidden = desk_.tracks.hidden().size();
    filter_->setPlaceholderText(hidden == 0 ? "Filter tracks"
                                            : QStringLiteral("Filter tracks (%1 hidden)").arg(hidden));
}

void TimelineView::restoreTop(TrackTree::Top top) {
    // The rows below it get their heights only once they are in sight, which may make more room to scroll.
    for (int pass = 0; pass < 3; ++pass) {
        if (const TrackRow* row = tracks_.rowOf(top.track))
            verticalScrollBar()->setValue(row->top + top.offset);
    }
}

void TimelineView::reveal(Session& owner, LaneRef lane) {
    desk_.setCurrent(owner);
    const auto isInSight = [this](LaneRef wanted) {
        const TimelineLayout layout = currentLayout();
        return std::ranges::any_of(
            layout.bandsOf(wanted), [&](const QRect& band) { // a pane's edge may have cut it
                return band.top() != layout.scrolling.top && band.top() != layout.pinned.top &&
                       band.bottom() != layout.plot.bottom() && band.bottom() + 1 != layout.pinned.bottom();
            });
    };
    const auto scrollToLane = [&](LaneRef wanted) {
        if (TrackNode* track = isInSight(wanted) ? nullptr : owner.trackOf(wanted))
            scrollTo(*track, wanted);
    };
    followView();
    tracks_.setContext(nullptr);
    scrollToLane(lane);
    // A wait makes sense only beside the CPU that it was for.
    if (const auto wait = session().selection.wait();
        wait && wait->cpu && !isInSight(LaneRef::slices(*wait->cpu))) {
        tracks_.setContext(owner.trackOf(LaneRef::slices(*wait->cpu)));
        scrollToLane(LaneRef::slices(*wait->cpu));
        scrollToLane(lane);
    }
}

void TimelineView::scrollTo(TrackNode& track, std::optional<LaneRef> lane) {
    const bool isOnTop = std::ranges::count(tracks_.pinnedRows(), &track, &TrackRow::track) != 0;
    const bool needsLanes = lane && lane->holdsSpans();
    if (!isOnTop) {
        desk_.tracks.expandTo(track, needsLanes);
        if (tracks_.rowOf(&track) == nullptr)
            tracks_.setGuest(&track);
    } else if (needsLanes && desk_.tracks.isCollapsed(track)) {
        desk_.tracks.setCollapsed(track, false);
    }
    // The first pass brings it into sight, where it and its neighbours get their heights.
    for (int pass = 0; pass < 3; ++pass) {
        const TimelineLayout layout = currentLayout();
        const TimelineLayout::Pane& pane = isOnTop ? layout.pinned : layout.scrolling;
        const auto row = std::ranges::find(pane.rows, &track, &TrackRow::track);
        if (row == pane.rows.end() ||
            (!lane && pane.y(*row) >= pane.top && pane.y(*row) + row->height <= pane.bottom()))
            return;
        const std::vector<LanePlace> places = tracks_.lanesOf(*row);
        const auto place =
            std::ranges::find_if(places, [&](const LanePlace& one) { return one.lane == lane; });
        (isOnTop ? pinsBar_ : verticalScrollBar())
            ->setValue(row->top + (place != places.end() ? place->top - pane.height / 2 : -pane.height / 4));
    }
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    const TimelineLayout layout = currentLayout();
    const Theme& theme = Theme::of(palette());
    if (std::exchange(isPictureStale_, false) || picture_.image().devicePixelRatio() != layout.pixelRatio) {
        picture_.render(layout, theme, font());
        for (const TimelineLayout::Pane& pane : {layout.pinned, layout.scrolling}) {
            for (const TrackRow& row : pane.visibleRows())
                row.track->prepare();
        }
    }
    QPainter painter(viewport());
    if (drawsShapes(painter)) {
        painter.save();
        picture_.render(layout, theme, font(), &painter);
        painter.restore();
    } else {
        painter.drawImage(0, 0, picture_.image());
    }
    paintOverlay(painter, session(), layout, theme, gesture_ ? std::nullopt : pointer_);
    painter.setClipping(false);
    if (gesture_)
        gesture_->paint(painter, layout, theme);
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    tracksChanged();
}

void TimelineView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        invalidate();
    QAbstractScrollArea::changeEvent(event);
}

void TimelineView::scrollContentsBy(int /*dx*/, int /*dy*/) {
    fitRowsInSight();
    const TimelineLayout::Pane pane = currentLayout().listed;
    const std::span<const TrackRow> rows = pane.visibleRows();
    desk_.tracks.top = pane.scroll == 0 || rows.empty()
                           ? TrackTree::Top()
                           : TrackTree::Top{rows.front().track, pane.scroll - rows.front().top};
    invalidate();
}

} // namespace wakeline
