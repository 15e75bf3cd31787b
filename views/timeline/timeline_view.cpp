#include "views/timeline/timeline_view.h"

#include "views/timeline/hit_test.h"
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

using Kind = TrackId::Kind;

constexpr double zoomPerStep = 1.5;
constexpr double viewsPerPanStep = 0.1;
constexpr std::size_t manyThreads = 2000;
/// Rows come and go only once the view has come to rest.
constexpr int restDelayMs = 200;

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

std::vector<TrackId> TimelineView::chosenTracks() const {
    constexpr std::size_t mostAtOnce = 64;
    std::vector<TrackId> chosen;
    for (const std::uint32_t cpu : session_.tracks().cpus)
        chosen.push_back({Kind::Cpu, cpu});
    for (const ThreadId thread : session_.tracks().threads)
        chosen.push_back({Kind::Thread, thread});
    if (const auto& selection = session_.selection(); chosen.empty() && selection && selection->interval)
        chosen.push_back(TrackId::of(selection->interval->lane));
    chosen.resize(std::min(chosen.size(), mostAtOnce));
    return chosen;
}

void TimelineView::toggleCollapse(bool groups) {
    std::set<TrackId> tracks;
    for (const TrackId track : chosenTracks())
        tracks.insert(groups || !tracks_.canCollapse(track) ? tracks_.parentOf(track).value_or(track)
                                                            : track);
    if (tracks.empty())
        emit session_.reported(
            "Select a track, or something on it, first. Alt+Down selects with the keyboard.");
    for (const TrackId track : tracks)
        tracks_.setCollapsed(track, !tracks_.isCollapsed(track));
    tracksChanged();
}

void TimelineView::togglePinOfSelectedTracks() {
    for (const TrackId track : chosenTracks())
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

} // namespace wakeline
