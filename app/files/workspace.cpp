#include "app/files/workspace.h"

#include <filesystem>

namespace wakeline {
namespace {

void restoreSelection(const Workspace& workspace, Desk& desk) {
    Session* owner = desk.sessionStoredAs(workspace.selection.machine);
    if (owner == nullptr)
        return;
    Session& session = *owner;
    desk.setCurrent(session);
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
    const auto range =
        saved.range && saved.range->touches(desk.navigator.bounds()) ? saved.range : std::nullopt;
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
        workspace.capture != Workspace::Capture::of(desk.first().trace()))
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

void restoreScrolling(const Workspace& workspace, Desk& desk) {
    const TrackNode* track = workspace.top ? desk.tracks.find(workspace.top->track) : nullptr;
    if (workspace.top && track != nullptr)
        emit desk.tracks.topRestored({track, workspace.top->offset});
}

/// The tracks of plots, pairs and queries come later, and the selection or the top of the list may lie on
/// them.
void restoreAgainWithRecipes(const Workspace& workspace, Session& session) {
    const auto picked = [&desk = session.desk] {
        const Selection& selection = desk.current().selection;
        return std::tuple(selection.item(), selection.range(), selection.nodes());
    };
    QObject::connect(
        &session.recipes, &TrackRecipes::finished, &session,
        [workspace, &session, picked, before = picked(), top = session.tracks.top.track] {
            if (session.tracks.top.track == top)
                restoreScrolling(workspace, session.desk);
            if (picked() == before && workspace.capture.isIn(session.desk.first().trace()))
                restoreSelection(workspace, session.desk);
        },
        Qt::SingleShotConnection);
}

Workspace::SavedSelection savedSelectionOf(const Session& session) {
    const Selection& selection = session.selection;
    Workspace::SavedSelection saved{selection.range(), {}, {}, {}, {}};
    saved.machine = session.storedName();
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
        const TrackNode* track = interval ? session.trackOf(interval->lane) : nullptr) {
        saved.track = track->storedName();
        while (track->lane(saved.lane) != interval->lane)
            ++saved.lane;
    }
    return saved;
}

} // namespace

Workspace Workspace::of(const Desk& desk) {
    Workspace workspace{Capture::of(desk.first().trace()),
                        desk.navigator.visible(),
                        savedSelectionOf(desk.current()),
                        desk.first().search.query(),
                        desk.bookmarks.list(),
                        {},
                        desk.tracks.options(),
                        desk.tracks.choices()};
    if (const TrackTree::Top top = desk.tracks.top; top.track != nullptr)
        workspace.top = {top.track->storedName(), top.offset};
    workspace.queries = desk.queries.state();
    workspace.panes = desk.panes.state();
    workspace.added = desk.added;
    for (const std::unique_ptr<Session>& session : desk.sessions()) {
        for (const auto& [id, recipe] : session->recipes.recipes())
            workspace.recipes.push_back({recipe, std::string(session->storedName())});
    }
    return workspace;
}

std::vector<TraceFile> Workspace::addedTo(const Trace& first) const {
    namespace fs = std::filesystem;
    std::vector<TraceFile> files = capture.isIn(first) ? added : std::vector<TraceFile>();
    for (TraceFile& file : files) {
        std::error_code ignored;
        if (const fs::path beside =
                fs::absolute(first.path, ignored).replace_filename(fs::path(file.path).filename());
            !fs::exists(file.path, ignored) && fs::exists(beside, ignored) &&
            !fs::equivalent(beside, first.path, ignored))
            file.path = beside;
    }
    return files;
}

QString Workspace::applyTo(Desk& desk) const {
    QStringList notes;
    const Trace& first = desk.first().trace();
    const bool isSameCapture = capture.isIn(first);
    if (isSameCapture) {
        desk.bookmarks.add(bookmarks);
        desk.navigator.jumpTo(view);
        restoreSelection(*this, desk);
    } else if (!bookmarks.empty()) {
        notes << "The workspace is of another capture, so its bookmarks were left out.";
    }
    desk.first().search.set(search);
    for (SavedRecipe saved : recipes) {
        if (auto* query = std::get_if<QueryTrackRequest>(&saved.recipe); query != nullptr && !isSameCapture)
            query->range = {};
        if (Session* session = desk.sessionStoredAs(saved.machine);
            session != nullptr && std::ranges::none_of(session->recipes.recipes(), [&](const auto& entry) {
                return entry.second == saved.recipe;
            }))
            session->recipes.restore(saved.recipe);
    }
    desk.tracks.setOptions(trackOptions);
    QStringList missing;
    for (const TrackTree::Choice& choice : desk.tracks.apply(trackChoices)) {
        const bool isOfRecipe =
            choice.track.kind == "plot" || choice.track.kind == "query" ||
            (choice.track.kind == "spans" && choice.track.owner.empty() && !recipes.empty());
        const bool isToCome =
            isOfRecipe || (isSameCapture && desk.sessionStoredAs(choice.track.machine) == nullptr);
        // A recipe's track is still being worked out, a machine may be added again, and a track that a part
        // lacks is there in the whole.
        if (isToCome || (isSameCapture && first.part))
            desk.tracks.await(choice);
        if (!isToCome && !choice.arrangement)
            missing << oneLine(qt(choice.track.name));
    }
    desk.queries.restore(queries);
    if (panes != Panes::State())
        desk.panes.set(panes);
    restoreScrolling(*this, desk);
    for (const std::unique_ptr<Session>& session : desk.sessions()) {
        if (session->recipes.task().isRunning())
            restoreAgainWithRecipes(*this, *session);
    }
    if (!missing.isEmpty())
        notes << "This trace lacks these pinned tracks: " + missing.join(", ") + '.';
    return notes.join(' ');
}

} // namespace wakeline
