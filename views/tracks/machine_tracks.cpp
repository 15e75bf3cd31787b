#include "views/tracks/machine_tracks.h"

namespace wakeline {

Track* MachineTracks::ownerOf(std::uint32_t cpu, std::uint32_t process) {
    if (Track* owner = cpu != noCpu ? cpus[cpu] : process != noProcess ? processes[process] : nullptr)
        return owner;
    if (others_ == nullptr)
        others_ = add<Heading>(nullptr, "heading", "Other tracks");
    return others_;
}

void MachineTracks::addForRecipe(int recipe, std::size_t count,
                                 const std::function<Track*(std::size_t)>& add) {
    if (count == 0)
        return;
    const bool isNew = !session.recipes.wasRestored(recipe);
    std::vector<Track*> tracks;
    session.tracks.inOneChange([&] {
        while (tracks.size() < count) {
            tracks.push_back(add(tracks.size()));
            if (isNew)
                session.tracks.letPassFilter(*tracks.back());
        }
    });
    connect(&session.recipes, &TrackRecipes::removed, this, [this, recipe, tracks](int removed) {
        if (removed != recipe)
            return;
        for (Track* track : tracks)
            session.tracks.remove(*track);
    });
    if (isNew)
        emit session.tracks.revealRequested(tracks.front());
}

} // namespace wakeline
