#include "app/files/view_state.h"

#include "model/base/text.h"
#include "model/trace/labels.h"
#include "views/common/wording.h"
#include "views/panels/search_bar.h"
#include "views/timeline/timeline_view.h"

namespace wakeline {
namespace {

using TrackKind = TrackId::Kind;

/// These names are stored.
constexpr std::array<std::pair<TrackKind, std::string_view>, 8> pinKinds{
    {{TrackKind::Cpu, "cpu"},
     {TrackKind::Runnable, "runnable"},
     {TrackKind::IdleState, "idle"},
     {TrackKind::Migrations, "migrations"},
     {TrackKind::Thread, "thread"},
     {TrackKind::Spans, "spans"},
     {TrackKind::Counter, "counter"},
     {TrackKind::Plot, "plot"}}};

Workspace::Pin pinOf(const Session& session, TrackId track) {
    const Trace& trace = session.trace();
    Workspace::Pin pin{
        std::string(
            std::ranges::find(pinKinds, track.kind, &std::pair<TrackKind, std::string_view>::first)->second),
        {},
        {}};
    const auto setOwner = [&](const auto& owned) {
        pin.owner = owned.cpu != noCpu           ? labelOfCpu(owned.cpu)
                    : owned.process != noProcess ? nameOfProcess(trace, trace.processes[owned.process])
                                                 : "";
        pin.id = owned.pid == unknownTid ? 0 : owned.pid;
    };
    if (const ExtraTracks::Added* added = session.extras().findAdded(track)) {
        pin.name = added->title;
    } else if (track.kind == TrackKind::Thread) {
        pin.name = nameOfThread(trace, track.index);
        pin.id = trace.threads[track.index].tid;
    } else if (track.kind == TrackKind::Counter) {
        pin.name = trace.counters[track.index].name;
        setOwner(trace.counters[track.index]);
    } else if (track.kind == TrackKind::Spans) {
        const SpanTrack& spans = trace.spanTracks[track.index];
        pin.name = spans.title;
        setOwner(spans);
        if (spans.thread != noThread && spans.cpu == noCpu)
            std::tie(pin.owner, pin.id) =
                std::pair(nameOfThread(trace, spans.thread), trace.threads[spans.thread].tid);
    } else {
        pin.name = labelOfCpu(track.index);
    }
    pin.name = validUtf8(pin.name); // as JSON will give them back
    pin.owner = validUtf8(pin.owner);
    return pin;
}

std::vector<TrackId> tracksOfKind(const Session& session, std::string_view kindName) {
    const Trace& trace = session.trace();
    const auto* entry =
        std::ranges::find(pinKinds, kindName, &std::pair<TrackKind, std::string_view>::second);
    if (entry == pinKinds.end())
        return {};
    const TrackKind kind = entry->first;
    const std::size_t count = kind == TrackKind::Thread    ? trace.threads.size()
                              : kind == TrackKind::Spans   ? trace.spanTracks.size()
                              : kind == TrackKind::Counter ? trace.counters.size()
                              : kind == TrackKind::Plot    ? 0
                                                           : trace.cpus.size();
    std::vector<TrackId> tracks;
    for (std::uint32_t index = 0; index < count; ++index)
        tracks.push_back({kind, index});
    for (std::size_t index = 0; index < session.extras().added().size(); ++index) {
        if (session.extras().added()[index].isShown && session.extras().idOfAdded(index).kind == kind)
            tracks.push_back(session.extras().idOfAdded(index));
    }
    return tracks;
}

/// Of several tracks with the pin's name, the one with its id or else the first that is not pinned yet.
bool restorePin(const Workspace::Pin& pin, TraceView& view) {
    const std::vector<TrackId>& pinned = view.timeline().pinned();
    std::optional<TrackId> best;
    int bestScore = -1;
    for (const TrackId track : tracksOfKind(view.session(), pin.kind)) {
        const Workspace::Pin candidate = pinOf(view.session(), track);
        const int score = candidate.id == pin.id                             ? 2
                          : std::ranges::find(pinned, track) == pinned.end() ? 1
                                                                             : 0;
        if (candidate.name == pin.name && candidate.owner == pin.owner && score > bestScore) {
            best = track;
            bestScore = score;
        }
    }
    if (best)
        view.timeline().pin(*best);
    return best.has_value();
}

} // namespace

Workspace workspaceOf(TraceView& view) {
    Session& session = view.session();
    Workspace workspace{Workspace::Capture::of(session.trace()),
                        session.visible(),
                        view.searchBar().edit().text().toStdString(),
                        view.searchBar().isFiltering(),
                        {},
                        {},
                        session.bookmarks()};
    for (const TrackId track : view.timeline().pinned())
        workspace.pins.push_back(pinOf(session, track));
    for (const auto& [id, recipe] : session.recipes().recipes())
        workspace.recipes.push_back(recipe);
    return workspace;
}

QString applyWorkspace(const Workspace& workspace, TraceView& view) {
    Session& session = view.session();
    QStringList notes;
    if (workspace.capture == Workspace::Capture::of(session.trace())) {
        std::vector<Bookmark> bookmarks = session.bookmarks();
        std::ranges::copy_if(workspace.bookmarks, std::back_inserter(bookmarks), [&](const Bookmark& one) {
            return std::ranges::find(session.bookmarks(), one) == session.bookmarks().end();
        });
        session.setBookmarks(std::move(bookmarks));
        session.jumpTo(workspace.view);
        view.timeline().updateAbsentThreads();
    } else if (!workspace.bookmarks.empty()) {
        notes << "The workspace is of another capture, so its bookmarks were left out.";
    }
    view.searchBar().setQuery(qt(workspace.search), workspace.filters);
    for (const TrackRecipes::Recipe& recipe : workspace.recipes) {
        if (std::ranges::none_of(session.recipes().recipes(),
                                 [&](const auto& entry) { return entry.second == recipe; }))
            session.recipes().add(recipe);
    }
    QStringList missing;
    const auto later = std::make_shared<std::vector<Workspace::Pin>>();
    for (const Workspace::Pin& pin : workspace.pins) {
        if (restorePin(pin, view))
            continue;
        if (pin.kind == "plot" || (pin.kind == "spans" && pin.owner.empty() && !workspace.recipes.empty()))
            later->push_back(pin); // its track is still being worked out
        else
            missing << oneLine(qt(pin.name));
    }
    QObject::connect(&session.recipes(), &TrackRecipes::trackAdded, &view, [later, &view] {
        std::erase_if(*later, [&](const Workspace::Pin& pin) { return restorePin(pin, view); });
    });
    if (!missing.isEmpty())
        notes << "This trace lacks these pinned tracks: " + missing.join(", ") + '.';
    return notes.join(' ');
}

} // namespace wakeline
