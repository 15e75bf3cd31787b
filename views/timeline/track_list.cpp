#include "views/timeline/track_list.h"

#include "model/base/text.h"

namespace wakeline {
namespace {

using Kind = TrackId::Kind;

/// Deeper nesting usually means spans that were never closed, so such threads start collapsed.
constexpr std::size_t deepestOpenByDefault = 24;
/// Keeps the height of a row far from overflow.
constexpr std::size_t deepestShown = 10000;
constexpr int spaceAboveSpans = 3;
constexpr int spaceBelowSpans = 3;

} // namespace

TrackList::TrackList(const Trace& trace, const ExtraTracks& extras, TrackMetrics metrics)
    : trace_(trace), extras_(extras), metrics_(metrics), cpuIsRecorded_(trace.cpus.size()),
      threadIsAlive_(trace.threads.size(), true) {
    for (const Origin origin : trace.info().origins) {
        if (origin.cpu != noCpu)
            cpuIsRecorded_[origin.cpu] = true;
    }
    setFilter({});
}

void TrackList::setFilter(std::string_view text) {
    text = trimmed(text);
    matcher_ = text.empty() ? std::nullopt : std::optional(TextMatcher(text));
    cpuMatches_.assign(trace_.cpus.size(), true);
    threadMatches_.assign(trace_.threads.size(), true);

    std::string label;
    for (std::size_t cpu = 0; matcher_ && cpu < cpuMatches_.size(); ++cpu) {
        appendNumber(label.erase().append("CPU "), cpu);
        cpuMatches_[cpu] = matches(label);
    }
    for (ThreadId id = 0; matcher_ && id < threadMatches_.size(); ++id) {
        const Thread& thread = trace_.threads[id];
        const auto labelMatches = [&](NameId name) {
            appendNumber(label.assign(trace_.strings.names[name]).append(" "), thread.tid);
            return matches(label);
        };
        threadMatches_[id] = thread.names.empty()
                                 ? labelMatches(noName)
                                 : std::ranges::any_of(thread.names, labelMatches, &Thread::Name::name);
    }
    layOut();
}

bool TrackList::keepThreadsAliveIn(EventRange events) {
    std::vector<bool> isAlive(trace_.threads.size());
    for (ThreadId thread = 0; thread < isAlive.size(); ++thread)
        isAlive[thread] = trace_.threads[thread].existsDuring(events);
    if (isAlive == threadIsAlive_)
        return false;
    threadIsAlive_ = std::move(isAlive);
    absentThreads_ = static_cast<std::size_t>(std::ranges::count(threadIsAlive_, false));
    layOut();
    return true;
}

bool TrackList::canCollapse(TrackId id) const {
    if (id.kind == Kind::Thread)
        return !trace_.threads[id.index].spans.empty() || !trace_.threads[id.index].spanTracks.empty();
    if (id.kind == Kind::Cpu) {
        const Cpu& cpu = trace_.cpus[id.index];
        return !cpu.slices.empty() || !cpu.spanTracks.empty() || !cpu.counters.empty() ||
               !cpu.idle.events.empty();
    }
    return id.isGroup() || (id.kind == Kind::Spans && extras_.spans(id).lanes.size() > 1);
}

bool TrackList::isCollapsed(TrackId id) const {
    if (const auto chosen = collapsed_.find(id); chosen != collapsed_.end())
        return chosen->second;
    if (id.kind == Kind::Thread || id.kind == Kind::Spans)
        return (id.kind == Kind::Thread ? trace_.threads[id.index].spans : extras_.spans(id).lanes).size() >
               deepestOpenByDefault;
    // Without a schedule, its details are all that a CPU has to show.
    return (id.kind == Kind::Process && processesCollapsed_ && !matcher_) ||
           (id.kind == Kind::Cpu && cpusCollapsed_ && trace_.hasSwitches);
}

void TrackList::setCollapsed(TrackId id, bool collapsed) {
    collapsed_[id] = collapsed;
    layOut();
}

void TrackList::setAllCollapsed(Kind kind, bool collapsed) {
    std::erase_if(collapsed_, [kind](const auto& choice) { return choice.first.kind == kind; });
    (kind == Kind::Cpu ? cpusCollapsed_ : processesCollapsed_) = collapsed;
    layOut();
}

std::optional<TrackId> TrackList::parentOf(TrackId id) const {
    const auto ownerOf = [](const auto& track) -> TrackId {
        if (track.cpu != noCpu)
            return {Kind::Cpu, track.cpu};
        return track.process != noProcess ? TrackId{Kind::Process, track.process} : TrackId{Kind::OtherGroup};
    };
    if (id.isGroup())
        return std::nullopt;
    if (extras_.findAdded(id) != nullptr)
        return TrackId{Kind::AddedGroup};
    if (id.kind == Kind::Thread)
        return TrackId{Kind::Process, trace_.threads[id.index].process};
    if (id.kind == Kind::Counter)
        return ownerOf(trace_.counters[id.index]);
    if (id.kind != Kind::Spans)
        return id.kind == Kind::Cpu ? TrackId{Kind::CpuGroup} : TrackId{Kind::Cpu, id.index};
    const SpanTrack& track = trace_.spanTracks[id.index];
    return track.thread != noThread && track.cpu == noCpu ? TrackId{Kind::Thread, track.thread}
                                                          : ownerOf(track);
}

void TrackList::expandTo(TrackId id, bool lanesToo) {
    for (std::optional<TrackId> track = lanesToo ? id : parentOf(id); track; track = parentOf(*track))
        collapsed_[*track] = false;
    layOut();
}

void TrackList::setContext(std::optional<TrackId> track) {
    if (std::exchange(context_, track) != track)
        layOut();
}

void TrackList::togglePinned(TrackId id) {
    if (std::erase(pinned_, id) == 0)
        pinned_.push_back(id);
    layOut();
}

int TrackList::heightOfRow(TrackId id) const {
    const auto heightOfLanes = [&](std::size_t lanes) {
        return static_cast<int>(std::min(deepestShown, lanes)) * metrics_.span + spaceBelowSpans;
    };
    if (id.kind == Kind::Thread) {
        const std::size_t lanes = trace_.threads[id.index].spans.size();
        return metrics_.states + (lanes == 0 || isCollapsed(id) ? 0 : heightOfLanes(lanes));
    }
    if (id.kind == Kind::Spans)
        return spaceAboveSpans +
               heightOfLanes(isCollapsed(id) ? 1 : std::max<std::size_t>(1, extras_.spans(id).lanes.size()));
    return id.isGroup() ? metrics_.group : id.kind == Kind::Cpu ? metrics_.cpu : metrics_.series;
}

void TrackList::append(std::vector<TrackRow>& rows, TrackId id, int level) const {
    rows.push_back({id, heightOf(rows), heightOfRow(id), level});
}

std::vector<TrackId> TrackList::tracksOf(std::span<const std::uint32_t> spanTracks,
                                         std::span<const std::uint32_t> counters, bool all) const {
    std::vector<TrackId> tracks;
    for (const std::uint32_t index : spanTracks) {
        if (all || matches(trace_.spanTracks[index].title))
            tracks.push_back({Kind::Spans, index});
    }
    for (const std::uint32_t index : counters) {
        if (all || matches(trace_.counters[index].name))
            tracks.push_back({Kind::Counter, index});
    }
    return tracks;
}

void TrackList::appendAdded() {
    for (std::size_t index = 0; index < extras_.added().size(); ++index) {
        if (!extras_.added()[index].isShown) {
            std::erase(pinned_, extras_.idOfAdded(index));
            continue;
        }
        if (rows_.empty())
            append(rows_, {Kind::AddedGroup}, 0);
        if (!isCollapsed({Kind::AddedGroup}))
            append(rows_, extras_.idOfAdded(index), 1);
    }
}

std::size_t TrackList::blankCpus() const {
    std::size_t count = 0;
    for (std::uint32_t cpu = 0; cpu < trace_.cpus.size(); ++cpu)
        count += isBlank(cpu) ? 1U : 0U;
    return count;
}

void TrackList::appendCpu(std::uint32_t number) {
    append(rows_, {Kind::Cpu, number}, 1);
    if (isCollapsed({Kind::Cpu, number}))
        return;
    const Cpu& cpu = trace_.cpus[number];
    std::vector<std::uint32_t> spanTracks = cpu.spanTracks;
    std::ranges::stable_sort(spanTracks, {},
                             [&](std::uint32_t track) { return trace_.spanTracks[track].kind; });
    for (const TrackId track : tracksOf(spanTracks, cpu.counters, true))
        append(rows_, track, 2);
    if (!cpu.idle.events.empty())
        append(rows_, {Kind::IdleState, number}, 2);
    if (!cpu.slices.empty())
        append(rows_, {Kind::Runnable, number}, 2);
    if (!trace_.migrations.empty())
        append(rows_, {Kind::Migrations, number}, 2);
}

void TrackList::appendThread(ThreadId thread, int level) {
    append(rows_, {Kind::Thread, thread}, level);
    for (const std::uint32_t track : trace_.threads[thread].spanTracks) {
        if (!isCollapsed({Kind::Thread, thread}))
            append(rows_, {Kind::Spans, track}, level + 1);
    }
}

void TrackList::appendProcess(std::uint32_t index) {
    const Process& process = trace_.processes[index];
    const bool isWhole = threadMatches_[process.leader] || (!process.name.empty() && matches(process.name));
    const auto isShown = [&](ThreadId thread) {
        return threadIsAlive_[thread] && (isWhole || threadMatches_[thread]);
    };
    const bool hasThreads = std::ranges::any_of(process.threads, isShown);
    const std::vector<TrackId> tracks = tracksOf(process.spanTracks, process.counters, isWhole);
    // The idle task shows as empty space on the CPUs, and needs a track only for its markers.
    if ((process.leader == idleThread && !canCollapse({Kind::Thread, idleThread})) ||
        (!hasThreads && (isWhole || tracks.empty())))
        return;
    if (process.threads.size() == 1 && tracks.empty())
        return appendThread(process.leader, 0);
    append(rows_, {Kind::Process, index}, 0);
    if (isCollapsed({Kind::Process, index}))
        return;
    for (const ThreadId thread : process.threads) {
        if (isShown(thread))
            appendThread(thread, 1);
    }
    for (const TrackId track : tracks)
        append(rows_, track, 1);
}

void TrackList::appendOthers() {
    bool hasHeading = false;
    const auto offer = [&](TrackId id, std::string_view name) {
        if (parentOf(id) != TrackId{Kind::OtherGroup} || !matches(name))
            return;
        if (!std::exchange(hasHeading, true))
            append(rows_, {Kind::OtherGroup}, 0);
        if (!isCollapsed({Kind::OtherGroup}))
            append(rows_, id, 1);
    };
    for (std::uint32_t index = 0; index < trace_.spanTracks.size(); ++index)
        offer({Kind::Spans, index}, trace_.spanTracks[index].title);
    for (std::uint32_t index = 0; index < trace_.counters.size(); ++index)
        offer({Kind::Counter, index}, trace_.counters[index].name);
}

void TrackList::layOut() {
    rows_.clear();
    appendAdded();
    if (std::ranges::find(cpuMatches_, true) != cpuMatches_.end())
        append(rows_, {Kind::CpuGroup}, 0);
    for (std::uint32_t cpu = 0; !isCollapsed({Kind::CpuGroup}) && cpu < trace_.cpus.size(); ++cpu) {
        if (cpuMatches_[cpu] && !isBlank(cpu))
            appendCpu(cpu);
    }
    for (std::uint32_t process = 0; process < trace_.processes.size(); ++process)
        appendProcess(process);
    appendOthers();
    pinnedRows_.clear();
    for (const TrackId id : pinned_)
        append(pinnedRows_, id, 0);
    if (context_ && !isPinned(*context_))
        append(pinnedRows_, *context_, 0);
}

std::optional<LaneRef> TrackList::laneAt(const TrackRow& row, int y) const {
    if (row.id.isGroup() || row.id.isSeries())
        return std::nullopt;
    if (row.id.kind == Kind::Cpu)
        return LaneRef::slices(row.id.index);
    if (row.id.kind == Kind::Thread && y < metrics_.states)
        return LaneRef::states(row.id.index);
    if (y >= row.height - spaceBelowSpans ||
        (row.id.kind == Kind::Spans && extras_.spans(row.id).lanes.empty()))
        return std::nullopt;
    if (row.id.kind == Kind::Spans)
        return extras_.lane(row.id,
                            static_cast<std::uint32_t>(std::max(0, y - spaceAboveSpans) / metrics_.span));
    return LaneRef::spans(row.id.index, static_cast<std::uint32_t>((y - metrics_.states) / metrics_.span));
}

std::pair<int, int> TrackList::bandOf(LaneRef lane) const {
    if (lane.kind == LaneRef::Kind::Slices)
        return {2, metrics_.cpu - 5};
    if (lane.kind == LaneRef::Kind::States)
        return {3, metrics_.states - 5};
    return {(lane.kind == LaneRef::Kind::Spans ? metrics_.states : spaceAboveSpans) +
                static_cast<int>(std::min<std::size_t>(lane.depth, deepestShown)) * metrics_.span,
            metrics_.span - 1};
}

std::span<const TrackRow> rowsBetween(std::span<const TrackRow> rows, int top, int bottom) {
    const auto first = std::ranges::upper_bound(rows, top, {}, &TrackRow::bottom);
    return {first, std::ranges::lower_bound(first, rows.end(), bottom, {}, &TrackRow::top)};
}

} // namespace wakeline
