#include "app/files/workspace.h"

namespace wakeline {
namespace {

void restoreSelection(const Workspace& workspace, Session& session) {
    const Trace& trace = session.trace();
    const Workspace::SavedSelection& saved = workspace.selection;
    TrackSet tracks{saved.cpus, {}};
    std::erase_if(tracks.cpus, [&](std::uint32_t cpu) { return cpu >= trace.cpus.size(); });
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        if (saved.tids.contains(trace.threads[thread].tid))
            tracks.threads.insert(thread);
    }
    session.selection.setTracks(tracks);
    session.selection.setRange(saved.range && saved.range->touches(trace.loadedTimes()) ? saved.range
                                                                                        : std::nullopt);
    // A part numbers its events otherwise.
    if (!saved.event || *saved.event >= trace.events.size() ||
        workspace.capture != Workspace::Capture::of(trace))
        return;
    const TrackNode* track = saved.track ? session.tracks.find(*saved.track) : nullptr;
    const auto lane = track != nullptr ? track->lane(saved.lane) : std::nullopt;
    const auto index = lane ? laneOf(trace, *lane).intervalAt(*saved.event) : std::nullopt;
    session.selection.select({{*saved.event, lane && index && isRow(trace, {*lane, *index})
                                                 ? std::optional(IntervalRef{*lane, *index})
                                                 : std::nullopt}});
}

} // namespace

Workspace Workspace::of(const Session& session) {
    const Selection& selection = session.selection;
    Workspace workspace{Capture::of(session.trace()),
                        session.navigator.visible(),
                        {selection.range(), selection.tracks().cpus, {}, {}, {}},
                        session.search.query(),
                        session.bookmarks.list(),
                        {},
                        session.tracks.options(),
                        session.tracks.choices()};
    for (const ThreadId thread : selection.tracks().threads)
        workspace.selection.tids.insert(session.trace().threads[thread].tid);
    if (const auto& item = selection.item())
        workspace.selection.event = item->event;
    if (const auto interval = selection.interval();
        const TrackNode* track = interval ? session.tracks.find(interval->lane) : nullptr) {
        workspace.selection.track = track->storedName();
        while (track->lane(workspace.selection.lane) != interval->lane)
            ++workspace.selection.lane;
    }
    for (const auto& [id, recipe] : session.recipes.recipes())
        workspace.recipes.push_back(recipe);
    return workspace;
}

QString Workspace::applyTo(Session& session) const {
    QStringList notes;
    const bool isSameCapture = capture.isIn(session.trace());
    if (isSameCapture) {
        session.bookmarks.add(bookmarks);
        session.navigator.jumpTo(view);
        restoreSelection(*this, session);
    } else if (!bookmarks.empty()) {
        notes << "The workspace is of another capture, so its bookmarks were left out.";
    }
    session.search.set(search);
    for (const TrackRecipes::Recipe& recipe : recipes) {
        if (std::ranges::none_of(session.recipes.recipes(),
                                 [&](const auto& entry) { return entry.second == recipe; }))
            session.recipes.add(recipe);
    }
    session.tracks.setOptions(trackOptions);
    QStringList missing;
    for (const TrackTree::Choice& choice : session.tracks.apply(trackChoices)) {
        const bool isOfRecipe =
            choice.track.kind == "plot" ||
            (choice.track.kind == "spans" && choice.track.owner.empty() && !recipes.empty());
        // A recipe's track is still being worked out, and one that a part lacks is there in the whole.
        if (isOfRecipe || (isSameCapture && session.trace().part))
            session.tracks.await(choice);
        if (!isOfRecipe && !choice.arrangement)
            missing << oneLine(qt(choice.track.name));
    }
    if (!missing.isEmpty())
        notes << "This trace lacks these pinned tracks: " + missing.join(", ") + '.';
    return notes.join(' ');
}

} // namespace wakeline
