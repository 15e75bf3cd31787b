#include "views/timeline/timeline_view.h"

#include "views/timeline/timeline_overlay.h"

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

/// Rows come and go only once the view has come to rest.
constexpr int restDelayMs = 200;

} // namespace

TimelineView::TimelineView(Session& session, QWidget* parent)
    : QAbstractScrollArea(parent), session_(session), tracks_(session, TrackMetrics(fontMetrics().height())),
      picture_(session), filter_(new QLineEdit(viewport())) {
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
        TrackTree::Options options = session_.tracks.options();
        options.filter = text.toStdString();
        verticalScrollBar()->setValue(0);
        session_.tracks.setOptions(std::move(options));
    });
    connect(&session.tracks, &TrackTree::optionsChanged, this, [this] {
        if (const QString text = qt(session_.tracks.options().filter); text != filter_->text())
            filter_->setText(text);
        updateAbsentThreads();
    });
    connect(&tracks_, &TrackList::laidOut, this, &TimelineView::tracksChanged);
    connect(&session.tracks, &TrackTree::repaintRequested, this, &TimelineView::invalidate);
    connect(&session.tracks, &TrackTree::revealRequested, this,
            [this](TrackNode* track) { scrollTo(*track, {}); });
    connect(&session.navigator, &Navigator::moved, this, [this] {
        QToolTip::hideText();
        restTimer_.start(restDelayMs);
        invalidate();
    });
    connect(&session.search, &Search::hitsChanged, this, &TimelineView::invalidate);
    connect(&session.bookmarks, &Bookmarks::changed, viewport(), qOverload<>(&QWidget::update));
    for (const auto signal : {&Selection::itemChanged, &Selection::rangeChanged, &Selection::chainChanged})
        connect(&session.selection, signal, viewport(), qOverload<>(&QWidget::update));
    connect(&session.selection, &Selection::tracksChanged, this, &TimelineView::invalidate);
    connect(&session.selection, &Selection::revealRequested, this, &TimelineView::reveal);
    connect(&session.selection, &Selection::itemChanged, this, [this] {
        if (!session_.selection.item())
            tracks_.setContext(nullptr);
    });
    restTimer_.setSingleShot(true);
    connect(&restTimer_, &QTimer::timeout, this, &TimelineView::updateAbsentThreads);
    filter_->setAccessibleName("Filter tracks");
}

TimelineLayout TimelineView::currentLayout() const {
    return {tracks_, viewport()->size(), devicePixelRatioF(), verticalScrollBar()->value()};
}

Timestamp TimelineView::focusTime() const {
    const TimelineLayout layout = currentLayout();
    if (pointer_ && pointer_->x() >= layout.labelWidth)
        return layout.timeAt(pointer_->x());
    const TimeRange visible = session_.navigator.visible();
    if (const auto& item = session_.selection.item()) {
        if (const Timestamp time = session_.trace().events.time(item->event); visible.contains(time))
            return time;
    }
    return visible.start + visible.length() / 2;
}

void TimelineView::zoomBy(double steps) {
    session_.navigator.zoom(std::pow(zoomPerStep, -steps), focusTime());
}

void TimelineView::panBy(double steps) {
    const TimelineLayout layout = currentLayout();
    session_.navigator.pan(layout.duration(steps * viewsPerPanStep * layout.plot.width()));
}

void TimelineView::toggleBookmark() {
    const Timestamp time = focusTime();
    const Duration reach = currentLayout().duration(dragDistance);
    const auto near = std::ranges::find_if(session_.bookmarks.list(), [&](const Bookmark& one) {
        return !one.isRange() && std::abs(one.times.start - time) <= reach;
    });
    session_.bookmarks.toggle(session_.selection.range().value_or(
        near != session_.bookmarks.list().end() ? near->times : TimeRange{time, time}));
}

void TimelineView::stepAcrossTracks(int direction) {
    const Trace& trace = session_.trace();
    const std::optional<IntervalRef> from = session_.selection.interval();
    const TimeRange visible = session_.navigator.visible();
    std::vector<LaneRef> lanes;
    for (const TrackRow& row : tracks_.rows())
        std::ranges::transform(tracks_.lanesOf(row), std::back_inserter(lanes), &LanePlace::lane);
    auto at =
        from ? static_cast<std::size_t>(std::ranges::find(lanes, from->lane) - lanes.begin()) : lanes.size();
    // Going back from 0 wraps around, which also ends the loop.
    for (at = at == lanes.size() ? 0 : at + static_cast<std::size_t>(direction); at < lanes.size();
         at += static_cast<std::size_t>(direction)) {
        for (const TimeRange range : {from ? intervalOf(trace, *from).times : visible, visible}) {
            if (const auto index = laneOf(trace, lanes[at]).longestWithin(trace.events, range)) {
                session_.selection.selectInterval({lanes[at], *index});
                return session_.selection.reveal();
            }
        }
    }
}

void TimelineView::focusFilter() {
    filter_->setFocus();
    filter_->selectAll();
}

std::vector<TrackNode*> TimelineView::chosenTracks() const {
    constexpr std::size_t mostAtOnce = 64;
    std::vector<LaneRef> lanes;
    std::ranges::transform(session_.selection.tracks().cpus, std::back_inserter(lanes), LaneRef::slices);
    std::ranges::transform(session_.selection.tracks().threads, std::back_inserter(lanes), LaneRef::states);
    if (const auto interval = session_.selection.interval(); lanes.empty() && interval)
        lanes.push_back(interval->lane);
    std::vector<TrackNode*> chosen;
    for (const LaneRef lane : std::span(lanes).first(std::min(lanes.size(), mostAtOnce))) {
        if (TrackNode* track = session_.tracks.find(lane))
            chosen.push_back(track);
    }
    return chosen;
}

void TimelineView::toggleCollapse(bool groups) {
    std::set<TrackNode*> tracks;
    for (TrackNode* track : chosenTracks())
        tracks.insert((groups || !Track::of(*track).canCollapse()) && track->parent() != nullptr
                          ? track->parent()
                          : track);
    if (tracks.empty())
        emit session_.reported(
            "Select a track, or something on it, first. Alt+Down selects with the keyboard.");
    for (TrackNode* track : tracks)
        session_.tracks.setCollapsed(*track, !session_.tracks.isCollapsed(*track));
}

void TimelineView::togglePinOfSelectedTracks() {
    for (TrackNode* track : chosenTracks())
        session_.tracks.togglePinned(*track);
}

void TimelineView::updateAbsentThreads() {
    const TimelineLayout::Pane pane = currentLayout().scrolling;
    const std::vector<TrackRow> onScreen(pane.visibleRows().begin(), pane.visibleRows().end());
    if (!tracks_.updateAbsentThreads())
        return;
    // Keep the first row that is still there where it was on screen.
    for (const TrackRow& before : onScreen) {
        if (const auto row = std::ranges::find(tracks_.rows(), before.track, &TrackRow::track);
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
    verticalScrollBar()->setSingleStep(tracks_.metrics.states);
    invalidate();
}

void TimelineView::reveal(LaneRef lane) {
    const auto isInSight = [this](LaneRef wanted) {
        const TimelineLayout layout = currentLayout();
        return std::ranges::any_of(
            layout.bandsOf(wanted), [&](const QRect& band) { // a pane's edge may have cut it
                return band.top() != layout.scrolling.top && band.bottom() != layout.plot.bottom() &&
                       band.bottom() + 1 != layout.pinned.top + layout.pinned.height;
            });
    };
    const auto scrollToLane = [&] {
        if (TrackNode* track = isInSight(lane) ? nullptr : session_.tracks.find(lane))
            scrollTo(*track, lane);
    };
    updateAbsentThreads();
    tracks_.setContext(nullptr);
    scrollToLane();
    // A wait makes sense only beside the CPU that it was for.
    if (const auto wait = session_.selection.wait();
        wait && wait->cpu && !isInSight(LaneRef::slices(*wait->cpu))) {
        tracks_.setContext(session_.tracks.find(LaneRef::slices(*wait->cpu)));
        scrollToLane();
    }
}

void TimelineView::scrollTo(TrackNode& track, std::optional<LaneRef> lane) {
    const auto findRow = [&] {
        return std::ranges::find(tracks_.rows(), &Track::of(track), &TrackRow::track);
    };
    session_.tracks.setHidden(track, false);
    session_.tracks.expandTo(track, lane && lane->holdsSpans());
    if (findRow() == tracks_.rows().end())
        filter_->clear();
    if (const auto row = findRow(); row != tracks_.rows().end()) {
        const std::vector<LanePlace> places = tracks_.lanesOf(*row);
        const auto place =
            std::ranges::find_if(places, [&](const LanePlace& one) { return one.lane == lane; });
        verticalScrollBar()->setValue(row->top + (place != places.end() ? place->top : 0) -
                                      currentLayout().scrolling.height / 2);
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

} // namespace wakeline
