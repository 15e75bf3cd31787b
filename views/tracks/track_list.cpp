#include "views/tracks/track_list.h"

#include "views/tracks/track_kinds.h"

namespace wakeline {

TrackList::TrackList(Session& owner, TrackMetrics heights)
    : session(owner), metrics(heights), cpus(owner.trace().cpus.size()),
      threads(owner.trace().threads.size()), processes(owner.trace().processes.size()),
      threadIsAbsent_(threads.size()) {
    for (TrackKind* addTracks : trackKinds)
        addTracks(*this);
    connect(&session.tracks, &TrackTree::changed, this, &TrackList::layOut);
    layOut();
}

Track* TrackList::ownerOf(std::uint32_t cpu, std::uint32_t process) {
    if (Track* owner = cpu != noCpu ? cpus[cpu] : process != noProcess ? processes[process] : nullptr)
        return owner;
    if (others_ == nullptr)
        others_ = add<Heading>(nullptr, "heading", "Other tracks");
    return others_;
}

void TrackList::removeWith(int recipe, Track* track) {
    connect(&session.recipes, &TrackRecipes::removed, this, [this, recipe, track](int removed) {
        if (removed == recipe)
            session.tracks.remove(*track);
    });
}

void TrackList::setContext(TrackNode* track) {
    if (std::exchange(context_, track) != track)
        layOut();
}

bool TrackList::hidesAbsentThreads() const {
    constexpr std::size_t manyThreads = 2000;
    return session.tracks.options().hidesAbsentThreads.value_or(threads.size() > manyThreads);
}

bool TrackList::updateAbsentThreads() {
    const Trace& trace = session.trace();
    listedEvents_ =
        hidesAbsentThreads() ? std::optional(trace.events.within(session.navigator.visible())) : std::nullopt;
    std::vector<bool> isAbsent(threads.size());
    for (ThreadId thread = 0; listedEvents_ && thread < isAbsent.size(); ++thread)
        isAbsent[thread] = !trace.threads[thread].existsDuring(*listedEvents_);
    if (std::exchange(threadIsAbsent_, isAbsent) == isAbsent)
        return false;
    layOut();
    return true;
}

void TrackList::append(std::vector<TrackRow>& rows, Track& track, int level) const {
    constexpr int tallest = 4000;
    const int chosen = track.arrangement().height;
    rows.push_back({&track, heightOf(rows),
                    chosen == 0 ? track.height(metrics) : std::clamp(chosen, metrics.states, tallest),
                    level});
}

void TrackList::appendBranch(Track& track, int level, const TextMatcher* filter) {
    if (track.arrangement().isHidden || (listedEvents_ && !track.existsDuring(*listedEvents_)))
        return;
    const bool isHeading = track.style == Track::Style::Heading;
    const bool matches = filter == nullptr || track.matches(*filter);
    if (!matches && !isHeading)
        return;
    append(rows_, track, level);
    const std::size_t count = rows_.size();
    const bool isCollapsed = !track.children().empty() && session.tracks.isCollapsed(track);
    for (TrackNode* child : track.children()) {
        if (isCollapsed && (!isHeading || rows_.size() > count))
            break;
        appendBranch(Track::of(*child), level + 1, matches ? nullptr : filter);
    }
    if (isHeading && rows_.size() == count)
        rows_.pop_back();
    else if (isCollapsed)
        rows_.resize(count);
}

void TrackList::layOut() {
    const TrackTree& tree = session.tracks;
    const std::string_view text = trimmed(tree.options().filter);
    const TextMatcher filter(text);
    rows_.clear();
    for (TrackNode* track : tree.topLevel())
        appendBranch(Track::of(*track), 0, text.empty() ? nullptr : &filter);
    pinnedRows_.clear();
    for (const std::vector<TrackNode*>& tracks : {tree.featured(), tree.pinned(), std::vector{context_}}) {
        for (TrackNode* track : tracks) {
            if (track != nullptr &&
                std::ranges::count(pinnedRows_, &Track::of(*track), &TrackRow::track) == 0)
                append(pinnedRows_, Track::of(*track), 0);
        }
    }
    emit laidOut();
}

std::vector<LanePlace> TrackList::lanesOf(const TrackRow& row) const {
    std::vector<LanePlace> places;
    while (const std::optional<LaneRef> lane = row.track->lane(places.size())) {
        const auto [top, height] = row.track->placeOfLane(places.size(), metrics, row.height);
        if (top + height > row.height || (!places.empty() && session.tracks.isCollapsed(*row.track)))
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
