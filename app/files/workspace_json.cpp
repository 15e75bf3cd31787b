#include "app/files/workspace.h"

#include "parsers/io/disk_file.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace wakeline {
namespace {

using WorkspaceJson = nlohmann::ordered_json;

constexpr std::string_view formatName = "wakeline-workspace";
constexpr std::uint64_t largestFile = 16 << 20;
constexpr int deepestNesting = 16;

Timestamp timeIn(const WorkspaceJson& object, const char* key) {
    const WorkspaceJson& value = object.at(key);
    if (!value.is_number_integer() || std::abs(value.get<double>()) > static_cast<double>(timeLimit))
        throw Error(fmt::format("it is damaged: {} is not a time", key));
    return std::clamp(value.get<Timestamp>(), -timeLimit, timeLimit);
}

TimeRange timesIn(const WorkspaceJson& object) {
    const TimeRange times{timeIn(object, "start_ns"), timeIn(object, "end_ns")};
    if (times.start > times.end)
        throw Error("it is damaged: a range of time ends before it starts");
    return times;
}

const WorkspaceJson& listIn(const WorkspaceJson& object, const char* key) {
    if (!object.at(key).is_array())
        throw Error(fmt::format("it is damaged: {} is not a list", key));
    return object.at(key);
}

/// What was added to the format is left out while it has its default.
template <typename Value>
void putUnlessDefault(WorkspaceJson& object, const char* key, const Value& value) {
    if (value != Value())
        object[key] = value;
}

TrackName trackIn(const WorkspaceJson& object) {
    TrackName track{object.at("kind"), object.at("name"), object.at("owner"), object.at("id"),
                    object.value("machine", "")};
    if (track.kind == "spans" && track.name == "raw system calls") // an earlier name
        track.name = "system calls";
    return track;
}

WorkspaceJson jsonOf(const TrackName& track) {
    WorkspaceJson json{{"kind", track.kind}, {"name", track.name}, {"owner", track.owner}, {"id", track.id}};
    putUnlessDefault(json, "machine", track.machine);
    return json;
}

/// The first files lack some keys, and a key that says nothing is left out.
template <typename Value>
std::optional<Value> optionalIn(const WorkspaceJson& object, const char* key) {
    return object.contains(key) ? std::optional(object.at(key).get<Value>()) : std::nullopt;
}

template <typename Value>
void putIfSet(WorkspaceJson& object, const char* key, const std::optional<Value>& value) {
    if (value)
        object[key] = *value;
}

std::size_t scopeIn(const WorkspaceJson& object) {
    const std::string name = object.value("scope", Search::scopes.front().storedName);
    const auto* scope = std::ranges::find(Search::scopes, name, &Search::Scope::storedName);
    if (scope == Search::scopes.end())
        throw Error("it is damaged: it names an unknown scope");
    return scope - Search::scopes.begin();
}

Workspace::SavedSelection selectionIn(const WorkspaceJson& json) {
    Workspace::SavedSelection saved{json.contains("start_ns") ? std::optional(timesIn(json)) : std::nullopt,
                                    json.at("cpus"),
                                    json.at("tids"),
                                    optionalIn<EventId>(json, "event"),
                                    json.contains("track") ? std::optional(trackIn(json.at("track")))
                                                           : std::nullopt,
                                    json.at("lane")};
    if (json.contains("other_tracks"))
        std::ranges::transform(listIn(json, "other_tracks"), std::back_inserter(saved.otherTracks), trackIn);
    saved.tracksWereDragged = json.value("dragged", false);
    saved.machine = json.value("machine", "");
    saved.showsThread = json.value("shows_thread", false);
    return saved;
}

WorkspaceJson jsonOf(const Workspace::SavedSelection& saved) {
    WorkspaceJson json{{"cpus", saved.cpus}, {"tids", saved.tids}, {"lane", saved.lane}};
    if (saved.range)
        json.update({{"start_ns", saved.range->start}, {"end_ns", saved.range->end}});
    putIfSet(json, "event", saved.event);
    if (saved.track)
        json["track"] = jsonOf(*saved.track);
    for (const TrackName& track : saved.otherTracks)
        json["other_tracks"].push_back(jsonOf(track));
    putUnlessDefault(json, "machine", saved.machine);
    putUnlessDefault(json, "dragged", saved.tracksWereDragged);
    putUnlessDefault(json, "shows_thread", saved.showsThread);
    return json;
}

TraceFile fileIn(const WorkspaceJson& json) {
    TraceFile file{json.at("path"), json.value("member", ""), {}, json.value("picked", false)};
    if (!file.path.starts_with('/'))
        throw Error("it is damaged: an added trace has no whole path");
    if (json.contains("offset_ns"))
        file.offset = timeIn(json, "offset_ns");
    return file;
}

WorkspaceJson jsonOf(const TraceFile& file) {
    WorkspaceJson json{{"path", file.path}};
    putUnlessDefault(json, "member", file.member);
    putIfSet(json, "offset_ns", file.offset);
    putUnlessDefault(json, "picked", file.isPicked);
    return json;
}

void readTracks(const WorkspaceJson& json, Workspace& workspace) {
    constexpr int tallestTrack = 1'000'000;
    for (const WorkspaceJson& pin : listIn(json, "pins"))
        workspace.trackChoices.push_back({trackIn(pin)});
    const auto tracks = optionalIn<WorkspaceJson>(json, "tracks");
    if (!tracks)
        return;
    workspace.trackOptions = {tracks->at("filter"), optionalIn<bool>(*tracks, "hides_absent_threads"),
                              tracks->at("collapsed_kinds"), tracks->value("name_width", 0)};
    if (const auto top = optionalIn<WorkspaceJson>(*tracks, "top"))
        workspace.top = {trackIn(*top), std::clamp(top->value("offset", 0), 0, tallestTrack)};
    for (const WorkspaceJson& track : listIn(*tracks, "arranged"))
        workspace.trackChoices.push_back(
            {trackIn(track),
             {{optionalIn<bool>(track, "collapsed"), track.at("hidden"), track.at("height"),
               optionalIn<std::size_t>(track, "place"), track.value("scale_group", 0),
               track.value("overlaid", false), track.value("passes_filter", false)}}});
}

void writeTracks(const Workspace& workspace, WorkspaceJson& json) {
    WorkspaceJson tracks{{"filter", workspace.trackOptions.filter},
                         {"collapsed_kinds", workspace.trackOptions.collapsedKinds},
                         {"arranged", WorkspaceJson::array()}};
    putIfSet(tracks, "hides_absent_threads", workspace.trackOptions.hidesAbsentThreads);
    putUnlessDefault(tracks, "name_width", workspace.trackOptions.nameWidth);
    if (workspace.top)
        (tracks["top"] = jsonOf(workspace.top->track))["offset"] = workspace.top->offset;
    for (const auto& [name, arrangement] : workspace.trackChoices) {
        WorkspaceJson& track = (arrangement ? tracks["arranged"] : json["pins"]).emplace_back(jsonOf(name));
        if (arrangement) {
            track.update({{"hidden", arrangement->isHidden}, {"height", arrangement->height}});
            putIfSet(track, "collapsed", arrangement->isCollapsed);
            putIfSet(track, "place", arrangement->place);
            putUnlessDefault(track, "scale_group", arrangement->scaleGroup);
            putUnlessDefault(track, "overlaid", arrangement->isOverlaid);
            putUnlessDefault(track, "passes_filter", arrangement->passesFilter);
        }
    }
    json["tracks"] = tracks;
}

void readQueriesAndPanes(const WorkspaceJson& json, Workspace& workspace) {
    if (json.contains("query_tracks")) {
        for (const WorkspaceJson& track : listIn(json, "query_tracks"))
            workspace.recipes.push_back(
                {QueryTrackRequest{track.at("query"),
                                   track.contains("start_ns") ? timesIn(track) : TimeRange(),
                                   track.at("filter"), Search::scopes[scopeIn(track)].places},
                 track.value("machine", "")});
    }
    if (const auto sql = optionalIn<WorkspaceJson>(json, "sql"))
        workspace.queries = {sql->at("text"), sql->at("history")};
    if (const auto panes = optionalIn<WorkspaceJson>(json, "panes"))
        workspace.panes = {panes->at("overview"), panes->at("panels"), panes->at("details"),
                           panes->at("panel"), panes->at("choices")};
}

void writeQueriesAndPanes(const Workspace& workspace, WorkspaceJson& json) {
    for (const auto& [recipe, machine] : workspace.recipes) {
        const auto* query = std::get_if<QueryTrackRequest>(&recipe);
        if (query == nullptr)
            continue;
        WorkspaceJson track{{"query", query->query},
                            {"filter", query->filter},
                            {"scope", Search::scopeOf(query->scope).storedName}};
        if (query->range != TimeRange())
            track.update({{"start_ns", query->range.start}, {"end_ns", query->range.end}});
        putUnlessDefault(track, "machine", machine);
        json["query_tracks"].push_back(track);
    }
    if (const Queries::State& sql = workspace.queries; !sql.text.empty() || !sql.history.empty())
        json["sql"] = {{"text", sql.text}, {"history", sql.history}};
    if (const Panes::State& panes = workspace.panes; panes != Panes::State())
        json["panes"] = {{"overview", panes.showsOverview},
                         {"panels", panes.showsPanels},
                         {"details", panes.showsDetails},
                         {"panel", panes.panel},
                         {"choices", panes.choices}};
}

Workspace workspaceOf(const WorkspaceJson& json) {
    if (!json.is_object() || json.value("format", "") != formatName)
        throw Error("it is not a Wakeline workspace");
    if (const int version = json.at("version"); version > Workspace::version)
        throw Error(fmt::format("it is of version {}, from a later Wakeline; this one reads up to version {}",
                                version, Workspace::version));
    Workspace workspace;
    workspace.capture = {json.at("trace").at("events"), timesIn(json.at("trace"))};
    workspace.view = timesIn(json.at("view"));
    workspace.search = {json.at("search").at("text"), json.at("search").at("filters"),
                        scopeIn(json.at("search"))};
    if (json.contains("selection"))
        workspace.selection = selectionIn(json.at("selection"));
    readTracks(json, workspace);
    for (const WorkspaceJson& plot : listIn(json, "plots"))
        workspace.recipes.push_back({PlotRequest{plot.at("event"), plot.at("field"), plot.at("filter"),
                                                 plot.at("split_by"), Search::scopes[scopeIn(plot)].places},
                                     plot.value("machine", "")});
    for (const WorkspaceJson& pair : listIn(json, "pairs"))
        workspace.recipes.push_back(
            {PairRequest{pair.at("begin"), pair.at("end"), pair.at("begin_key"), pair.at("end_key"),
                         pair.at("filter"), Search::scopes[scopeIn(pair)].places},
             pair.value("machine", "")});
    readQueriesAndPanes(json, workspace);
    if (json.contains("with"))
        std::ranges::transform(listIn(json, "with"), std::back_inserter(workspace.added), fileIn);
    for (const WorkspaceJson& bookmark : listIn(json, "bookmarks"))
        workspace.bookmarks.push_back({timesIn(bookmark), bookmark.at("name"), bookmark.at("note")});
    return workspace;
}

} // namespace

Workspace Workspace::read(const std::string& path) {
    const auto refusal = [&](std::string_view cause) {
        return Error(fmt::format("Cannot use the workspace {}: {}. It was left as it is.", path, cause));
    };
    try {
        const DiskFile file(path);
        if (file.size() > largestFile)
            throw Error("it is larger than 16 MiB, so it is not a Wakeline workspace");
        return workspaceOf(WorkspaceJson::parse(
            file.read(0, file.size()), [](int depth, WorkspaceJson::parse_event_t, WorkspaceJson&) {
                return depth <= deepestNesting ? true : throw Error("it is not a Wakeline workspace");
            }));
    } catch (const WorkspaceJson::exception& error) {
        const std::string_view detail = error.what(); // after the library's own code for it
        throw refusal(fmt::format("it is damaged ({})", detail.substr(detail.find(' ') + 1, 160)));
    } catch (const Error& error) {
        throw refusal(error.what());
    }
}

Workspace Workspace::withChanges(const Workspace& before, const Workspace& after) const {
    WorkspaceJson merged = WorkspaceJson::parse(json());
    const WorkspaceJson older = WorkspaceJson::parse(before.json());
    const WorkspaceJson newer = WorkspaceJson::parse(after.json());
    for (const auto& part : newer.items()) {
        if (older.value(part.key(), WorkspaceJson()) != part.value())
            merged[part.key()] = part.value();
    }
    return workspaceOf(merged);
}

std::string Workspace::json() const {
    WorkspaceJson json{
        {"format", formatName},
        {"version", version},
        {"trace",
         {{"events", capture.events}, {"start_ns", capture.times.start}, {"end_ns", capture.times.end}}},
        {"view", {{"start_ns", view.start}, {"end_ns", view.end}}},
        {"search",
         {{"text", search.text},
          {"filters", search.filters},
          {"scope", Search::scopes.at(search.scope).storedName}}}};
    for (const char* list : {"pins", "plots", "pairs", "bookmarks"})
        json[list] = WorkspaceJson::array();
    json["selection"] = jsonOf(selection);
    writeTracks(*this, json);
    writeQueriesAndPanes(*this, json);
    for (const auto& [recipe, machine] : recipes) {
        if (const auto* plot = std::get_if<PlotRequest>(&recipe))
            json["plots"].push_back({{"event", plot->eventName},
                                     {"field", plot->field},
                                     {"filter", plot->filter},
                                     {"scope", Search::scopeOf(plot->scope).storedName},
                                     {"split_by", plot->splitBy}});
        else if (const auto* pair = std::get_if<PairRequest>(&recipe))
            json["pairs"].push_back({{"begin", pair->beginEvent},
                                     {"end", pair->endEvent},
                                     {"begin_key", pair->beginKey},
                                     {"end_key", pair->endKey},
                                     {"filter", pair->filter},
                                     {"scope", Search::scopeOf(pair->scope).storedName}});
        else
            continue;
        putUnlessDefault(json[std::holds_alternative<PlotRequest>(recipe) ? "plots" : "pairs"].back(),
                         "machine", machine);
    }
    for (const TraceFile& file : added)
        json["with"].push_back(jsonOf(file));
    for (const Bookmark& bookmark : bookmarks)
        json["bookmarks"].push_back({{"name", bookmark.name},
                                     {"note", bookmark.note},
                                     {"start_ns", bookmark.times.start},
                                     {"end_ns", bookmark.times.end}});
    return json.dump(2, ' ', false, WorkspaceJson::error_handler_t::replace) + '\n';
}

} // namespace wakeline
