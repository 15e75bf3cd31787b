#pragma once

#include "views/tracks/track.h"

namespace wakeline {

/// Through this, the kinds of track put those of one machine into the tree.
class MachineTracks : public QObject {
public:
    explicit MachineTracks(Session& owner)
        : session(owner), cpus(owner.trace().cpus.size()), threads(owner.trace().threads.size()),
          processes(owner.trace().processes.size()) {}

    /// Makes a `Kind(session, arguments...)`, and puts it last under `parent`, which may be null.
    template <typename Kind, typename... Arguments>
    Track* add(Track* parent, Arguments&&... arguments) {
        auto track = std::make_unique<Kind>(session, std::forward<Arguments>(arguments)...);
        Track* added = track.get();
        session.tracks.add(std::move(track), parent);
        return added;
    }
    /// The track of that CPU or else of that process, or else the heading of other tracks.
    Track* ownerOf(std::uint32_t cpu, std::uint32_t process);
    /// Adds `count` tracks with `add(index)`, scrolls to them, and has them leave the tree with their recipe.
    void addForRecipe(int recipe, std::size_t count, const std::function<Track*(std::size_t)>& add);

    Session& session;
    /// What the kinds that come first leave for the others to put their tracks under. By number, and null
    /// where there is none.
    std::vector<Track*> cpus;
    std::vector<Track*> threads;
    std::vector<Track*> processes;
    Track* plotsAndPairs = nullptr;

private:
    Track* others_ = nullptr;
};

} // namespace wakeline
