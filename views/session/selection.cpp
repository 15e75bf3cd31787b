#include "views/session/selection.h"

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

Selection::Selection(const Trace& trace, std::size_t machine, Navigator& navigator, TrackTree& tree)
    : trace_(trace), machine_(machine), navigator_(navigator), tree_(tree) {
    connect(&tree, &TrackTree::removed, this, [this](const TrackNode* track) {
        if (std::set<const TrackNode*> left = nodes_; left.erase(track) != 0)
            changeNodes(std::move(left));
    });
}

void Selection::fit() {
    if (range_ && (rangeIsNewer_ || !item_)) {
        navigator_.jumpTo(*range_);
    } else if (item_ && item_->interval) {
        TimeRange times = intervalOf(trace_, *item_->interval).times;
        if (const auto wait = waitOf(trace_, *item_->interval))
            times.start = wait->times.start;
        navigator_.zoomAround(times);
    } else if (item_) {
        const EventId event = item_->event;
        constexpr EventId neighbours = 10;
        navigator_.jumpTo(
            {trace_.events.time(event - std::min(event, neighbours)),
             trace_.events.time(event + std::min(neighbours, trace_.events.size() - 1 - event))});
    } else {
        navigator_.jumpTo(navigator_.bounds());
    }
}

void Selection::select(std::optional<Item> item) {
    rangeIsNewer_ = false;
    if (item)
        setThread(noThread);
    if (std::exchange(item_, item) == item)
        return;
    setChain(nullptr);
    emit itemChanged();
}

void Selection::selectInterval(IntervalRef interval) {
    select(Item{laneOf(trace_, interval.lane)[interval.index].event, interval});
}

void Selection::goToEvent(EventId event) {
    const Timestamp time = trace_.events.time(event);
    navigator_.bringIntoView({time, time});
    select(Item{event, intervalStartedBy(trace_, event)});
}

void Selection::goToInterval(IntervalRef interval) {
    navigator_.zoomAround(intervalOf(trace_, interval).times);
    selectInterval(interval);
    reveal();
}

void Selection::reveal() {
    if (item_ && item_->interval)
        emit revealRequested(item_->interval->lane);
    else if (const std::uint32_t cpu = item_ ? trace_.origin(item_->event).cpu : noCpu; cpu != noCpu)
        emit revealRequested(LaneRef::slices(cpu));
}

std::optional<Waker> Selection::waker() const {
    if (!item_ || !item_->interval)
        return std::nullopt;
    const IntervalRef ref = *item_->interval;
    std::optional<Wait> wait = waitOf(trace_, ref);
    if (!wait && ref.lane.kind == LaneRef::Kind::States)
        wait = waitAfterSleep(trace_, ref.lane.owner, ref.index);
    return wait ? wakerBehind(trace_, *wait) : std::nullopt;
}

void Selection::goToWaker() {
    const std::optional<Waker> found = waker();
    if (!found) {
        emit reported(
            "The selection has no waker. Select a wait, a sleep, or a slice that follows a wakeup.");
        return;
    }
    Item target{found->event, interruptOf(trace_, *found)};
    const auto state = found->thread == noThread
                           ? std::nullopt
                           : trace_.threads[found->thread].states.intervalAt(found->event);
    if (state && trace_.threads[found->thread].states[*state].tag.activity() == Activity::Busy)
        target.interval = {LaneRef::states(found->thread), *state};
    descendTo(target);
}

void Selection::descendTo(Item item) {
    if (item_)
        trail_.emplace_back(*item_, navigator_.visible());
    const Timestamp time = trace_.events.time(item.event);
    navigator_.bringIntoView({time, time});
    select(item);
    reveal();
}

void Selection::returnFromWaker() {
    if (trail_.empty())
        return;
    const auto [item, view] = trail_.back();
    trail_.pop_back();
    navigator_.jumpTo(view);
    select(item);
    reveal();
}

void Selection::setChain(std::shared_ptr<const CriticalPath> path) {
    if (std::exchange(chain_, std::move(path)) != chain_)
        emit chainChanged();
}

void Selection::step(int direction) {
    if (!item_ || !item_->interval) {
        const std::int64_t event = item_ ? std::int64_t{item_->event} + direction
                                         : std::int64_t{trace_.events.firstFrom(navigator_.visible().start)};
        if (event >= 0 && event < trace_.events.size()) {
            const Timestamp time = trace_.events.time(static_cast<EventId>(event));
            navigator_.bringIntoView({time, time});
            select(Item{static_cast<EventId>(event), std::nullopt});
        }
        return;
    }
    IntervalRef next = *item_->interval;
    const Lane& lane = laneOf(trace_, next.lane);
    // Going back from 0 wraps around, which also ends the loop.
    while ((next.index += static_cast<std::size_t>(direction)) < lane.size()) {
        if (lane[next.index].tag.activity() != Activity::None) {
            navigator_.bringIntoView(lane.times(trace_.events, next.index));
            return selectInterval(next);
        }
    }
}

void Selection::setRange(std::optional<TimeRange> range) {
    if (tracksWereDragged_)
        setNodes({});
    changeRange(range);
}

void Selection::setArea(TimeRange range, std::set<const TrackNode*> nodes) {
    tracksWereDragged_ = true;
    setThread(noThread);
    changeRange(range);
    changeNodes(std::move(nodes));
}

void Selection::changeRange(std::optional<TimeRange> range) {
    rangeIsNewer_ = true;
    if (std::exchange(range_, range) != range)
        emit rangeChanged();
}

void Selection::setNodes(std::set<const TrackNode*> nodes) {
    tracksWereDragged_ = false;
    changeNodes(std::move(nodes));
}

void Selection::changeNodes(std::set<const TrackNode*> nodes) {
    std::erase_if(nodes, [this](const TrackNode* track) { return track->machine() != machine_; });
    if (nodes == nodes_)
        return;
    nodes_ = std::move(nodes);
    contents_ = {};
    for (const TrackNode* track : tree_.all()) {
        const auto isSelected = [&](const TrackNode* one) { return nodes_.contains(one); };
        if (isSelected(track) ||
            (track->arrangement().isOverlaid && std::ranges::any_of(tree_.overlayOf(*track), isSelected)))
            track->addContents(contents_);
    }
    if (!tracks().threads.contains(thread_))
        setThread(noThread);
    emit tracksChanged();
}

void Selection::setTracks(const TrackSet& tracks) {
    std::set<const TrackNode*> nodes;
    for (const TrackNode* track : tree_.all()) {
        if (const auto lane = track->lane(0);
            lane && ((lane->kind == LaneRef::Kind::Slices && tracks.cpus.contains(lane->owner)) ||
                     (lane->kind == LaneRef::Kind::States && tracks.threads.contains(lane->owner))))
            nodes.insert(track);
    }
    setNodes(std::move(nodes));
}

void Selection::setThread(ThreadId thread) {
    if (std::exchange(thread_, thread) != thread)
        emit threadChanged();
}

void Selection::selectThread(ThreadId thread) {
    select(std::nullopt);
    setTracks({{}, {thread}});
    setThread(thread);
}

void Selection::showThread(ThreadId thread) {
    setTracks({{}, {thread}});
    emit revealRequested(LaneRef::states(thread));
}

} // namespace wakeline
