#include "views/tracks/track_list.h"

#include "views/tracks/track_kinds.h"

namespace wakeline {

TrackList::TrackList(Desk& owner, TrackMetrics heights) : desk(owner), metrics(heights) {
    for (const std::unique_ptr<Session>& session : desk.sessions()) {
        machines_.emplace_back(*session);
        threadCount_ += session->trace().threads.size();
    }
    // Kind by kind, so that the CPUs of all machines lie together at the top.
    for (TrackKind* addTracks : trackKinds) {
        for (MachineTracks& machine : machines_)
            addTracks(machine);
    }
    threadIsAbsent_.resize(threadCount_);
    connect(&desk.tracks, &TrackTree::changed, this, &TrackList::layOut);
    layOut();
}

void TrackList::setGuest(const TrackNode* track) {
    if (std::exchange(guest_, track) == track)
        return;
    guestBranch_.clear();
    for (; track != nullptr; track = track->parent())
        guestBranch_.insert(track);
    layOut();
}

const TrackRow* TrackList::rowOf(const TrackNode* track) const {
    const auto row = std::ranges::find(rows_, track, &TrackRow::track);
    return row == rows_.end() ? nullptr : &*row;
}

void TrackList::setContext(TrackNode* track) {
    if (std::exchange(context_, track) != track)
        layOut();
}

bool TrackList::hidesAbsentThreads() const {
    constexpr std::size_t manyThreads = 2000;
    return desk.tracks.options().hidesAbsentThreads.value_or(threadCount_ > manyThreads);
}

bool TrackList::updateAbsentThreads() {
    listedEvents_.clear();
    std::vector<bool> isAbsent;
    for (const std::shared_ptr<const Trace>& trace : hidesAbsentThreads() ? desk.machines() : Machines()) {
        listedEvents_.push_back(trace->events.within(desk.navigator.visible()));
        for (const Thread& thread : trace->threads)
            isAbsent.push_back(!thread.existsDuring(listedEvents_.back()));
    }
    isAbsent.resize(threadCount_);
    if (std::exchange(threadIsAbsent_, isAbsent) == isAbsent)
        return false;
    layOut();
    return true;
}

void TrackList::append(std::vector<TrackRow>& rows, Track& track, int level, bool namesOwner) const {
    constexpr int tallest = 4000;
    const int chosen = track.arrangement().height;
    namesOwner = namesOwner && !track.whereabouts().isEmpty();
    const int usual = std::max(track.height(metrics), namesOwner ? 2 * metrics.line + 4 : 0);
    rows.push_back({&track, heightOf(rows), chosen == 0 ? usual : std::clamp(chosen, metrics.states, tallest),
                    level, level == 0 ? rows.size() : rows.back().root, namesOwner,
                    !track.children().empty()});
}

void TrackList::appendBranch(Track& track, Branch branch) {
    const TrackTree& tree = desk.tracks;
    const std::vector<TrackNode*> overlay = tree.overlayOf(track);
    const bool isBarred = track.arrangement().isHidden || matches_.excluded.contains(&track) ||
                          (!listedEvents_.empty() && !track.existsDuring(listedEvents_[track.machine()])) ||
                          (!overlay.empty() && overlay.front() != &track);
    const bool leadsOn = guestBranch_.contains(&track) || (!isBarred && aboveMatches_.contains(&track));
    const bool isWanted =
        &track == guest_ || (!isBarred && (branch.isWanted || matches_.wanted.contains(&track)));
    if (!isWanted && !leadsOn)
        return;
    const bool isHeading = track.style == Track::Style::Heading;
    const bool isListed = isWanted || isHeading;
    if (isListed)
        append(rows_, track, branch.level, !branch.isOwnerListed);
    const std::size_t count = rows_.size();
    const bool isCollapsed = !track.children().empty() && tree.isCollapsed(track);
    // A match among a CPU's details is listed even while they are collapsed.
    const Branch below{branch.level + (isListed ? 1 : 0), isWanted && (isHeading || !isCollapsed), isListed};
    for (TrackNode* child : track.children()) {
        if (isCollapsed && (isHeading ? rows_.size() > count : !leadsOn))
            break;
        appendBranch(Track::of(*child), below);
    }
    if (isHeading && rows_.size() == count)
        rows_.pop_back();
    else if (isHeading && isCollapsed)
        rows_.resize(count);
    else if (isListed)
        rows_[count - 1].isFolded = isCollapsed;
}

void TrackList::matchFilter() {
    TrackTree& tree = desk.tracks;
    const auto [filter, count] = std::exchange(matched_, {tree.options().filter, tree.all().size()});
    if (filter != matched_.first) {
        guestBranch_.clear();
        guest_ = nullptr;
    } else if (count >= matched_.second) {
        return;
    }
    matches_ = TrackMatches(tree, matched_.first);
    for (const TrackNode* track : tree.all()) {
        if (track->arrangement().passesFilter) {
            matches_.excluded.erase(track);
            matches_.wanted.insert(track);
        }
        if (track->arrangement().isOverlaid && matches_.wanted.contains(track) &&
            !tree.overlayOf(*track).empty())
            matches_.wanted.insert(tree.overlayOf(*track).front());
    }
    aboveMatches_.clear();
    std::set<const TrackNode*> headings;
    for (const TrackNode* track : matches_.wanted) {
        for (const TrackNode* node = track; node != nullptr; node = node->parent()) {
            if (node != track)
                aboveMatches_.insert(node);
            if (Track::of(*node).style == Track::Style::Heading)
                headings.insert(node);
        }
    }
    tree.openForFilter(std::move(headings));
}

void TrackList::layOut() {
    const TrackTree& tree = desk.tracks;
    emit aboutToLayOut();
    matchFilter();
    rows_.clear();
    for (TrackNode* track : tree.topLevel())
        appendBranch(Track::of(*track), {0, matches_.wantsAll});
    pinnedRows_.clear();
    TrackMatches::Tracks onTop{nullptr};
    for (const std::vector<TrackNode*>& tracks : {tree.featured(), tree.pinned(), std::vector{context_}}) {
        for (TrackNode* track : tracks) {
            if (!onTop.insert(track).second)
                continue;
            append(pinnedRows_, Track::of(*track), 0, true);
            std::ranges::copy(tree.overlayOf(*track), std::inserter(onTop, onTop.end()));
        }
    }
    emit laidOut();
}

std::vector<LanePlace> TrackList::lanesOf(const TrackRow& row) const {
    std::vector<LanePlace> places;
    while (const std::optional<LaneRef> lane = row.track->lane(places.size())) {
        const auto [top, height] = row.track->placeOfLane(places.size(), metrics, row.height);
        if (height == 0 || top + height > row.height)
            break;
        places.push_back({*lane, top, height});
    }
    return places;
}

std::span<const TrackRow> rowsBetween(std::span<const TrackRow> rows, int top, int bottom) {
    const auto first = std::ranges::upper_bound(rows, top, {}, &TrackRow::bottom);
    return {first, std::ranges::lower_bound(first, rows.end(), bottom, {}, &TrackRow::top)};
}

} // namespace wakeline
