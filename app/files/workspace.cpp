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
    Selection& selection = session.selection;
    selection.setTracks(tracks);
    std::set<const TrackNode*> nodes = selection.nodes();
    for (const TrackName& name : saved.otherTracks)
        nodes.insert(session.tracks.find(name));
    nodes.erase(nullptr);
    const auto range = saved.range && saved.range->touches(trace.loadedTimes()) ? saved.range : std::nullopt;
    if (range && saved.tracksWereDragged) {
        selection.setArea(*range, std::move(nodes));
    } else {
        selection.setRange(range);
        if (saved.showsThread && !tracks.threads.empty())
            selection.selectThread(*tracks.threads.begin());
        selection.setNodes(std::move(nodes));
    }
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
    // If it is the stall of an episode, that brings back its finding. Findings that come later do the same.
    if (selection.interval() && session.tour.findings())
        session.tour.setFindings(session.tour.findings());
}

void restoreScrolling(const Workspace& workspace, Session& session) {
    const TrackNode* track = workspace.top ? session.tracks.find(workspace.top->track) : nullptr;
    if (workspace.top && track != nullptr)
        emit session.tracks.topRestored({track, workspace.top->offset});
}

/// The tracks of plots, pairs and queries come later, and the selection or the top of the list may lie on
/// them.
void restoreAgainWithRecipes(const Workspace& workspace, Session& session) {
    const auto picked = [&session] {
        return std::tuple(session.selection.item(), session.selection.range(), session.selection.nodes());
    };
    QObject::connect(
        &session.recipes, &TrackRecipes::finished, &session,
        [workspace, &session, picked, before = picked(), top = session.tracks.top.track] {
            if (session.tracks.top.track == top)
                restoreScrolling(workspace, session);
            if (picked() == before && workspace.capture.isIn(session.trace()))
                restoreSelection(workspace, session);
        },
        Qt::SingleShotConnection);
}

Workspace::SavedSelection savedSelectionOf(const Session& session) {
    const Selection& selection = session.selection;
    Workspace::SavedSelection saved{selection.range(), {}, {}, {}, {}};
    saved.tracksWereDragged = selection.tracksWereDragged();
    saved.showsThread = selection.thread() != noThread;
    for (const TrackNode* track : session.tracks.all()) {
        if (!selection.nodes().contains(track))
            continue;
        if (const auto lane = track->lane(0); !lane || lane->holdsSpans())
            saved.otherTracks.push_back(track->storedName());
        else if (lane->kind == LaneRef::Kind::Slices)
            saved.cpus.insert(lane->owner);
        else
            saved.tids.insert(session.trace().threads[lane->owner].tid);
    }
    if (const auto& item = selection.item())
        saved.event = item->event;
    if (const auto interval = selection.interval();
        const TrackNode* track = interval ? session.tracks.find(interval->lane) : nullptr) {
        saved.track = track->storedName();
        while (track->lane(saved.lane) != interval->lane)
            ++saved.lane;
    }
    return saved;
}

} // namespace

Workspace Workspace::of(const Session& session) {
    Workspace workspace{Capture::of(session.trace()), session.navigator.visible(), savedSelectionOf(session),
                        session.search.query(),       session.bookmarks.list(),    {},
                        session.tracks.options(),     session.tracks.choices()};
    if (const TrackTree::Top top = session.tracks.top; top.track != nullptr)
        workspace.top = {top.track->storedName(), top.offset};
    workspace.queries = session.queries.state();
    workspace.panes = session.panes.state();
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
    for (TrackRecipes::Recipe recipe : recipes) {
        if (auto* query = std::get_if<QueryTrackRequest>(&recipe); query != nullptr && !isSameCapture)
            query->range = {};
        if (std::ranges::none_of(session.recipes.recipes(),
                                 [&](const auto& entry) { return entry.second == recipe; }))
            session.recipes.restore(recipe);
    }
    session.tracks.setOptions(trackOptions);
    QStringList missing;
    for (const TrackTree::Choice& choice : session.tracks.apply(trackChoices)) {
        const bool isOfRecipe =
            choice.track.kind == "plot" || choice.track.kind == "query" ||
            (choice.track.kind == "spans" && choice.track.owner.empty() && !recipes.empty());
        // A recipe's track is still being worked out, and one that a part lacks is there in the whole.
        if (isOfRecipe || (isSameCapture && session.trace().part))
            session.tracks.await(choice);
        if (!isOfRecipe && !choice.arrangement)
            missing << oneLine(qt(choice.track.name));
    }
    session.queries.restore(queries);
    if (panes != Panes::State())
        session.panes.set(panes);
    restoreScrolling(*this, session);
    if (session.recipes.task().isRunning())
        restoreAgainWithRecipes(*this, session);
    if (!missing.isEmpty())
        notes << "This trace lacks these pinned tracks: " + missing.join(", ") + '.';
    return notes.join(' ');
}

} // namespace wakeline
