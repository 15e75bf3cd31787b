#include "views/session/track_tree.h"

#include "model/base/text.h"

namespace wakeline {
namespace {

/// What two names share if they mean the same track in different captures, spelled as JSON gives it back.
std::string keyOf(const TrackName& name) {
    return validUtf8(name.kind + '\0' + name.name + '\0' + name.owner);
}

} // namespace

TrackNode* TrackTree::find(LaneRef lane) const {
    lane.depth = 0;
    const LaneRef first = lane.kind == LaneRef::Kind::Spans ? LaneRef::states(lane.owner) : lane;
    const auto found =
        std::ranges::find_if(all_, [&](const TrackNode* track) { return track->lane(0) == first; });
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
    emit changed();
}

void TrackTree::setOptions(Options options) {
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
    track.arrangement_.isHidden = isHidden;
    emit changed();
}

void TrackTree::setHeight(TrackNode& track, int height) {
    track.arrangement_.height = height;
    emit changed();
}

bool TrackTree::isCollapsed(const TrackNode& track) const {
    if (track.arrangement_.isCollapsed)
        return *track.arrangement_.isCollapsed;
    // A filter looks for tracks at the top level and just below, which it must not leave out of sight.
    const auto kind = options_.collapsedKinds.find(track.kind_);
    if (kind == options_.collapsedKinds.end() || (track.parent_ == nullptr && !options_.filter.empty()))
        return track.startsCollapsed();
    return kind->second;
}

void TrackTree::setCollapsed(TrackNode& track, bool isCollapsed) {
    track.arrangement_.isCollapsed = isCollapsed;
    emit changed();
}

void TrackTree::setAllCollapsed(const std::string& kind, bool isCollapsed) {
    for (TrackNode* track : all_) {
        if (track->kind_ == kind)
            track->arrangement_.isCollapsed.reset();
    }
    options_.collapsedKinds[kind] = isCollapsed;
    emit changed();
}

void TrackTree::expandTo(TrackNode& track, bool lanesToo) {
    for (TrackNode* node = &track; node != nullptr; node = node->parent_) {
        node->arrangement_.isHidden = false;
        if ((node != &track || lanesToo) && isCollapsed(*node))
            node->arrangement_.isCollapsed = false;
    }
    emit changed();
}

void TrackTree::togglePinned(TrackNode& track) {
    if (std::erase(pinned_, &track) == 0)
        pinned_.push_back(&track);
    emit changed();
}

void TrackTree::feature(const std::vector<LaneRef>& lanes) {
    featured_.clear();
    for (const LaneRef lane : lanes)
        featured_.push_back(find(lane));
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
        const auto& siblings = track->parent_ != nullptr ? track->parent_->children_ : topLevel_;
        if (arrangement.place) // later moves may have shifted it
            arrangement.place = std::ranges::find(siblings, track) - siblings.begin();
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
    return missing;
}

} // namespace wakeline
