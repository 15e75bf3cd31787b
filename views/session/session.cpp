#include "views/session/session.h"

#include "model/trace/labels.h"

namespace wakeline {

namespace {

/// A preempted thread has no waker, but it has been runnable since it had one.
std::optional<Waker> wakerBehind(const Trace& trace, const Wait& wait) {
    constexpr std::size_t mostStates = 100'000;
    if (wait.waker)
        return wait.waker;
    const Lane& states = trace.threads[wait.thread].states;
    const std::size_t last = states.intervalAt(wait.startEvent).value_or(0);
    for (std::size_t index = last; index-- > last - std::min(last, mostStates);) {
        const Phase phase = StateTag(states[index].tag).phase();
        if (!isComplete(trace, {LaneRef::states(wait.thread), index}, states.times(trace.events, index)))
            break;
        if (phase == Phase::Woken)
            return waitAt(trace, wait.thread, index).value_or(Wait()).waker;
        if (phase != Phase::Running && phase != Phase::Preempted)
            break;
    }
    return std::nullopt;
}

} // namespace

Session::Session(std::shared_ptr<const Trace> trace, unsigned threads, QObject* parent)
    : QObject(parent), trace_(std::move(trace)), threads_(threads),
      catalog_(std::make_shared<CatalogCache>(trace_)), extras_(trace_, threads),
      recipes_(extras_, catalog_, threads), viewport_(trace_->loadedTimes()) {
    connect(&recipes_.task(), &BackgroundTask::failed, this, &Session::failed);
    connect(&recipes_, &TrackRecipes::reported, this, &Session::failed);
    connect(&recipes_, &TrackRecipes::trackAdded, this, &Session::trackRequested);
    connect(&extras_, &ExtraTracks::failed, this, &Session::failed);
}

void Session::readCatalog(BackgroundTask& task, const std::function<void(const EventCatalog&)>& done) {
    connect(&task, &BackgroundTask::failed, this, &Session::failed, Qt::UniqueConnection);
    task.start([catalog = catalog_](Job& job) { return &catalog->get(job); },
               [done](const EventCatalog* catalog) { done(*catalog); });
}

void Session::setOtherTrace(std::shared_ptr<const Trace> trace) {
    otherTrace_ = std::move(trace);
    emit otherTraceChanged();
}

void Session::zoom(double factor, Timestamp anchor) {
    viewport_.zoom(factor, anchor);
    emit viewChanged();
}

void Session::pan(Duration distance) {
    viewport_.pan(distance);
    emit viewChanged();
}

void Session::show(TimeRange range) {
    viewport_.show(range);
    emit viewChanged();
}

void Session::jumpTo(TimeRange range) {
    viewport_.remember();
    show(range);
}

void Session::goBack() {
    if (viewport_.goBack())
        emit viewChanged();
}

void Session::goForward() {
    if (viewport_.goForward())
        emit viewChanged();
}

void Session::centreOn(Timestamp time) {
    viewport_.remember();
    pan(time - (visible().start + visible().length() / 2));
}

void Session::bringIntoView(TimeRange times) {
    if (!visible().touches(times))
        centreOn(times.start);
}

void Session::zoomAround(TimeRange times) {
    const TimeRange bounds = viewport_.bounds();
    times = {std::clamp(times.start, bounds.start, bounds.end),
             std::clamp(times.end, bounds.start, bounds.end)};
    const Duration margin = times.length() / 2;
    jumpTo({times.start - std::min(margin, times.start - bounds.start),
            times.end + std::min(margin, bounds.end - times.end)});
}

void Session::fit() {
    if (window_ && (windowIsNewer_ || !selection_)) {
        jumpTo(*window_);
    } else if (selection_ && selection_->interval) {
        TimeRange times = intervalOf(*trace_, *selection_->interval).times;
        if (const auto wait = waitOf(*trace_, *selection_->interval))
            times.start = wait->times.start;
        zoomAround(times);
    } else if (selection_) {
        const EventId event = selection_->event;
        constexpr EventId neighbours = 10;
        jumpTo({trace_->events.time(event - std::min(event, neighbours)),
                trace_->events.time(event + std::min(neighbours, trace_->events.size() - 1 - event))});
    } else {
        jumpTo(viewport_.bounds());
    }
}

void Session::select(std::optional<Selection> selection) {
    windowIsNewer_ = false;
    if (std::exchange(selection_, selection) != selection)
        emit selectionChanged();
}

void Session::selectInterval(IntervalRef interval) {
    select(Selection{laneOf(*trace_, interval.lane)[interval.index].event, interval});
}

void Session::goToEvent(EventId event) {
    const Timestamp time = trace_->events.time(event);
    bringIntoView({time, time});
    select(Selection{event, intervalStartedBy(*trace_, event)});
}

void Session::goToInterval(IntervalRef interval) {
    zoomAround(intervalOf(*trace_, interval).times);
    selectInterval(interval);
    revealSelection();
}

void Session::revealSelection() {
    if (selection_ && selection_->interval)
        emit revealRequested(selection_->interval->lane);
    else if (const std::uint32_t cpu = selection_ ? trace_->origin(selection_->event).cpu : noCpu;
             cpu != noCpu)
        emit revealRequested(LaneRef::slices(cpu));
}

std::optional<Waker> Session::waker() const {
    if (!selection_ || !selection_->interval)
        return std::nullopt;
    const IntervalRef ref = *selection_->interval;
    std::optional<Wait> wait = waitOf(*trace_, ref);
    if (!wait && ref.lane.kind == LaneRef::Kind::States)
        wait = waitAfterSleep(*trace_, ref.lane.owner, ref.index);
    return wait ? wakerBehind(*trace_, *wait) : std::nullopt;
}

void Session::goToWaker() {
    const std::optional<Waker> found = waker();
    if (!found) {
        emit reported(
            "The selection has no waker. Select a wait, a sleep, or a slice that follows a wakeup.");
        return;
    }
    Selection target{found->event, interruptOf(*trace_, *found)};
    const auto state = found->thread == noThread
                           ? std::nullopt
                           : trace_->threads[found->thread].states.intervalAt(found->event);
    if (state && trace_->threads[found->thread].states[*state].tag.activity() == Activity::Busy)
        target.interval = {LaneRef::states(found->thread), *state};
    descendTo(target);
}

void Session::descendTo(Selection selection) {
    if (selection_)
        trail_.emplace_back(*selection_, visible());
    const Timestamp time = trace_->events.time(selection.event);
    bringIntoView({time, time});
    select(selection);
    revealSelection();
}

void Session::returnFromWaker() {
    if (trail_.empty())
        return;
    const auto [selection, view] = trail_.back();
    trail_.pop_back();
    jumpTo(view);
    select(selection);
    revealSelection();
}

void Session::setCriticalPath(std::shared_ptr<const CriticalPath> path) {
    if (std::exchange(criticalPath_, std::move(path)) != criticalPath_)
        emit criticalPathChanged();
}

void Session::step(int direction) {
    if (!selection_ || !selection_->interval) {
        const std::int64_t event = selection_ ? std::int64_t{selection_->event} + direction
                                              : std::int64_t{trace_->events.firstFrom(visible().start)};
        if (event >= 0 && event < trace_->events.size()) {
            const Timestamp time = trace_->events.time(static_cast<EventId>(event));
            bringIntoView({time, time});
            select(Selection{static_cast<EventId>(event), std::nullopt});
        }
        return;
    }
    IntervalRef next = *selection_->interval;
    const Lane& lane = laneOf(*trace_, next.lane);
    // Going back from 0 wraps around, which also ends the loop.
    while ((next.index += static_cast<std::size_t>(direction)) < lane.size()) {
        if (lane[next.index].tag.activity() != Activity::None) {
            bringIntoView(lane.times(trace_->events, next.index));
            return selectInterval(next);
        }
    }
}

void Session::setWindow(std::optional<TimeRange> window) {
    windowIsNewer_ = true;
    if (std::exchange(window_, window) != window)
        emit windowChanged();
}

void Session::setTracks(TrackSet tracks) {
    tracks_ = std::move(tracks);
    emit tracksChanged();
}

void Session::setHits(std::shared_ptr<const HitSet> hits) {
    hits_ = std::move(hits);
    emit hitsChanged();
}

void Session::setFilter(std::shared_ptr<const TraceFilter> filter) {
    if (std::exchange(filter_, std::move(filter)) != nullptr || filter_ != nullptr)
        emit filterChanged();
}

void Session::setBookmarks(std::vector<Bookmark> bookmarks) {
    bookmarks_ = std::move(bookmarks);
    std::ranges::stable_sort(bookmarks_, {}, [](const Bookmark& bookmark) { return bookmark.times.start; });
    emit bookmarksChanged();
}

void Session::toggleBookmark(TimeRange times) {
    std::vector<Bookmark> bookmarks = bookmarks_;
    const auto existing = std::ranges::find(bookmarks, times, &Bookmark::times);
    if (existing != bookmarks.end() && !existing->note.empty()) {
        emit reported("That bookmark has a note. Remove it under Bookmarks.");
        return;
    }
    if (existing != bookmarks.end()) {
        bookmarks.erase(existing);
    } else {
        std::string name;
        for (int number = 1;
             name.empty() || std::ranges::find(bookmarks, name, &Bookmark::name) != bookmarks.end(); ++number)
            name.assign(times.length() == 0 ? "Mark " : "Window ").append(std::to_string(number));
        bookmarks.push_back({times, name});
        emit reported(QString::fromStdString(name) + " is set. Give it a name and a note under Bookmarks.");
    }
    setBookmarks(std::move(bookmarks));
}

void Session::showBookmark(std::size_t index) {
    const Bookmark& bookmark = bookmarks_[lastBookmark_ = index];
    if (!bookmark.isWindow())
        return centreOn(bookmark.times.start);
    zoomAround(bookmark.times);
    setWindow(bookmark.times);
}

void Session::goToBookmark(int direction) {
    const std::size_t count = bookmarks_.size();
    if (count == 0)
        return;
    // Near the ends of the trace a bookmark cannot be centred, so the middle of the view is not enough.
    if (lastBookmark_ < count && visible().touches(bookmarks_[lastBookmark_].times))
        return showBookmark((lastBookmark_ + (direction > 0 ? 1 : count - 1)) % count);
    const Timestamp middle = visible().start + visible().length() / 2;
    const auto before = static_cast<std::size_t>(
        std::ranges::count_if(bookmarks_, [&](const Bookmark& one) { return one.times.start < middle; }));
    showBookmark((before + (direction > 0 ? 0 : count - 1)) % count);
}

} // namespace wakeline
