#include "views/session/track_tree.h"

#include "model/base/text.h"

namespace wakeline {
namespace {

/// What two names share if they mean the same track in different captures, spelled as JSON gives it back.
std::string keyOf(const TrackName& name) {
    return validUtf8(name.kind + '\0' + name.name + '\0' + name.owner + '\0' + name.machine);
}

} // namespace

TrackNode* TrackTree::find(LaneRef lane, std::size_t machine) const {
    lane.depth = 0;
    const LaneRef first = lane.kind == LaneRef::Kind::Spans ? LaneRef::states(lane.owner) : lane;
    const auto found = std::ranges::find_if(
        all_, [&](const TrackNode* track) { return track->machine_ == machine && track->lane(0) == first; });
    return found == all_.end() ? nullptr : *found;
}

TrackNode* TrackTree::find(const TrackName& name) const {
    const auto found = std::ranges::find_if(all_, [&](const TrackNode* track) {
        return track->kind_ == name.kind && track->storedName().id == name.id &&
               keyOf(track->storedName()) == keyOf(name);
    });
    return found == all_.end() ? nullptr : *found;
}

void TrackTree::add(std::unique_ptr<TrackNode> track, TrackNode* parent) {
    TrackNode* added = all_.emplace_back(owned_.emplace_back(std::move(track)).get());
    added->parent_ = parent;
    siblingsOf(*added).push_back(added);
    if (!awaited_.empty())
        awaited_ = applyAmong({&added, 1}, awaited_);
    emit changed();
}

void TrackTree::remove(TrackNode& track) {
    for (std::vector<TrackNode*>* list : {&siblingsOf(track), &all_, &pinned_, &featured_})
        std::erase(*list, &track);
    if (track.arrangement_.scaleGroup != 0)
        collectScaleGroups();
    emit removed(&track);
    emit changed();
}

void TrackTree::setOptions(Options options) {
    if (options.filter != options_.filter) {
        for (TrackNode* track : all_)
            track->arrangement_.passesFilter = false;
    }
    options_ = std::move(options);
    emit changed();
    emit optionsChanged();
}

void TrackTree::putAt(TrackNode& track, std::size_t place) {
    std::vector<TrackNode*>& siblings = siblingsOf(track);
    std::erase(siblings, &track);
    siblings.insert(siblings.begin() + static_cast<std::ptrdiff_t>(std::min(place, siblings.size())), &track);
}

void TrackTree::move(TrackNode& track, std::size_t place) {
    track.arrangement_.place = place;
    putAt(track, place);
    emit changed();
}

void TrackTree::setHidden(TrackNode& track, bool isHidden) {
    std::vector<TrackNode*> together = overlayOf(track);
    together.push_back(&track);
    for (TrackNode* one : together) {
        one->arrangement_.isHidden = isHidden;
        if (isHidden) {
            std::erase(pinned_, one);
            std::erase(featured_, one);
        }
    }
    emit changed();
}

std::vector<TrackNode*> TrackTree::hidden() const {
    std::vector<TrackNode*> tracks;
    std::ranges::copy_if(all_, std::back_inserter(tracks),
                         [](const TrackNode* track) { return track->arrangement_.isHidden; });
    return tracks;
}

void TrackTree::letPassFilter(TrackNode& track) {
    track.arrangement_.passesFilter = !options_.filter.empty();
    emit changed();
}

void TrackTree::setHeight(TrackNode& track, int height) {
    track.arrangement_.height = height;
    emit changed();
}

bool TrackTree::isCollapsed(const TrackNode& track) const {
    if (openedForFilter_.contains(&track))
        return false;
    if (track.arrangement_.isCollapsed)
        return *track.arrangement_.isCollapsed;
    const auto kind = options_.collapsedKinds.find(track.kind_);
    return kind == options_.collapsedKinds.end() ? track.startsCollapsed() : kind->second;
}

void TrackTree::setCollapsed(TrackNode& track, bool isCollapsed) {
    openedForFilter_.erase(&track);
    track.arrangement_.isCollapsed = isCollapsed;
    emit changed();
}

void TrackTree::setAllCollapsed(const std::string& kind, bool isCollapsed) {
    for (TrackNode* track : all_) {
        if (track->kind_ == kind) {
            openedForFilter_.erase(track);
            track->arrangement_.isCollapsed.reset();
        }
    }
    options_.collapsedKinds[kind] = isCollapsed;
    emit changed();
}

void TrackTree::expandTo(TrackNode& track, bool lanesToo) {
    for (TrackNode* node = &track; node != nullptr; node = node->parent_) {
        if ((node != &track || lanesToo) && isCollapsed(*node))
            node->arrangement_.isCollapsed = false;
    }
    emit changed();
}

void TrackTree::shareScale(std::span<TrackNode* const> tracks, bool isOverlaid) {
    int group = 1;
    while (scaleGroups_.contains(group))
        ++group;
    for (TrackNode* track : tracks) {
        track->arrangement_.scaleGroup = group;
        track->arrangement_.isOverlaid = isOverlaid;
    }
    collectScaleGroups();
    emit changed();
}

void TrackTree::collectScaleGroups() {
    scaleGroups_.clear();
    // An overlay is best not put among a CPU's details, which are often collapsed.
    for (const bool isDeep : {false, true}) {
        for (TrackNode* track : all_) {
            if (track->arrangement_.scaleGroup != 0 &&
                (track->parent_ != nullptr && track->parent_->parent_ != nullptr) == isDeep)
                scaleGroups_[track->arrangement_.scaleGroup].push_back(track);
        }
    }
}

std::span<TrackNode* const> TrackTree::scaleGroupOf(const TrackNode& track) const {
    const auto found = scaleGroups_.find(track.arrangement_.scaleGroup);
    return found == scaleGroups_.end() ? std::span<TrackNode* const>() : found->second;
}

std::vector<TrackNode*> TrackTree::overlayOf(const TrackNode& track) const {
    std::vector<TrackNode*> tracks;
    if (track.arrangement_.isOverlaid)
        std::ranges::copy_if(scaleGroupOf(track), std::back_inserter(tracks),
                             [](const TrackNode* one) { return one->arrangement_.isOverlaid; });
    return tracks.size() > 1 ? tracks : std::vector<TrackNode*>();
}

void TrackTree::pinAt(TrackNode& track, std::size_t place) {
    std::erase(pinned_, &track);
    pinned_.insert(pinned_.begin() + static_cast<std::ptrdiff_t>(std::min(place, pinned_.size())), &track);
    emit changed();
}

void TrackTree::togglePinned(TrackNode& track) {
    if (std::erase(pinned_, &track) == 0)
        pinned_.push_back(&track);
    emit changed();
}

void TrackTree::feature(std::vector<TrackNode*> tracks) {
    featured_ = std::move(tracks);
    std::erase(featured_, nullptr);
    emit changed();
}

std::vector<TrackTree::Choice> TrackTree::choices() const {
    std::vector<Choice> choices;
    choices.reserve(pinned_.size());
    for (const TrackNode* track : pinned_)
        choices.push_back({track->storedName()});
    for (const TrackNode* track : all_) {
        Arrangement arrangement = track->arrangement_;
        if (arrangement.place) // later moves may have shifted it
            arrangement.place = std::ranges::find(siblings(*track), track) - siblings(*track).begin();
        if (arrangement != Arrangement())
            choices.push_back({track->storedName(), arrangement});
    }
    choices.insert(choices.end(), awaited_.begin(), awaited_.end());
    return choices;
}

std::vector<TrackTree::Choice> TrackTree::apply(const std::vector<Choice>& choices) {
    std::vector<Choice> missing = choices.empty() ? choices : applyAmong(all_, choices);
    emit changed();
    return missing;
}

std::vector<TrackTree::Choice> TrackTree::applyAmong(std::span<TrackNode* const> tracks,
                                                     const std::vector<Choice>& choices) {
    std::map<std::string, std::vector<std::pair<TrackNode*, std::int64_t>>> namesakes;
    for (TrackNode* track : tracks) {
        const TrackName name = track->storedName();
        namesakes[keyOf(name)].emplace_back(track, name.id);
    }
    std::vector<Choice> missing;
    std::multimap<std::size_t, TrackNode*> moved;
    for (const Choice& choice : choices) {
        const auto found = namesakes.find(keyOf(choice.track));
        if (found == namesakes.end()) {
            missing.push_back(choice);
            continue;
        }
        // Of several tracks with the name, the one with its id, or else the first that is still free.
        TrackNode& track = *std::ranges::max(found->second, {}, [&](const auto& one) {
                                return std::pair(one.second == choice.track.id,
                                                 choice.arrangement ? one.first->arrangement_ == Arrangement()
                                                                    : !isPinned(*one.first));
                            }).first;
        if (choice.arrangement)
            track.arrangement_ = *choice.arrangement;
        else if (!isPinned(track))
            pinned_.push_back(&track);
        if (choice.arrangement && choice.arrangement->place) {
            moved.emplace(*choice.arrangement->place, &track);
            putAt(track, all_.size()); // out of the way of those before it
        }
    }
    for (const auto& [place, track] : moved)
        putAt(*track, place);
    collectScaleGroups();
    return missing;
}

} // namespace wakeline
