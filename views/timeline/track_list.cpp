#include "views/timeline/track_list.h"

#include "model/text.h"

namespace wakeline {
namespace {

using Kind = TrackId::Kind;

/// Deeper nesting usually means spans that were never closed, so such threads start collapsed.
constexpr std::size_t deepestOpenByDefault = 24;
/// Keeps the height of a row far from overflow.
constexpr std::size_t deepestShown = 10000;
constexpr int spaceBelowSpans = 3;

} // namespace

TrackList::TrackList(const Trace& trace, TrackMetrics metrics)
    : trace_(trace), metrics_(metrics), threadIsAlive_(trace.threads.size(), true) {
    setFilter({});
}

void TrackList::setFilter(std::string_view text) {
    text = trimmed(text);
    isFiltered_ = !text.empty();
    cpuMatches_.assign(trace_.cpus.size(), true);
    threadMatches_.assign(trace_.threads.size(), true);
    const TextMatcher matcher(text);
    std::string label;
    for (std::size_t cpu = 0; isFiltered_ && cpu < cpuMatches_.size(); ++cpu) {
        appendNumber(label.erase().append("CPU "), cpu);
        cpuMatches_[cpu] = matcher.matches(label);
    }
    for (ThreadId id = 0; isFiltered_ && id < threadMatches_.size(); ++id) {
        const Thread& thread = trace_.threads[id];
        const auto labelMatches = [&](NameId name) {
            appendNumber(label.assign(trace_.strings.names[name]).append(" "), thread.tid);
            return matcher.matches(label);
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
    return id.isGroup() || (id.kind == Kind::Thread && !trace_.threads[id.index].spans.empty());
}

bool TrackList::isCollapsed(TrackId id) const {
    if (const auto chosen = collapsed_.find(id); chosen != collapsed_.end())
        return chosen->second;
    if (id.kind == Kind::Thread)
        return trace_.threads[id.index].spans.size() > deepestOpenByDefault;
    return id.kind == Kind::Process && processesCollapsed_ && !isFiltered_;
}

void TrackList::setCollapsed(TrackId id, bool collapsed) {
    collapsed_[id] = collapsed;
    layOut();
}

void TrackList::setAllProcessesCollapsed(bool collapsed) {
    std::erase_if(collapsed_, [](const auto& choice) { return choice.first.kind == Kind::Process; });
    processesCollapsed_ = collapsed;
    layOut();
}

void TrackList::expandTo(LaneRef lane) {
    const auto expand = [&](TrackId id) {
        if (isCollapsed(id))
            setCollapsed(id, false);
    };
    if (lane.kind == LaneRef::Kind::Slices)
        return expand({Kind::CpuGroup, 0});
    expand({Kind::Process, trace_.threads[lane.owner].process});
    if (lane.kind == LaneRef::Kind::Spans)
        expand(TrackId::of(lane));
}

void TrackList::togglePinned(TrackId id) {
    if (std::erase(pinned_, id) == 0)
        pinned_.push_back(id);
    layOut();
}

void TrackList::append(std::vector<TrackRow>& rows, TrackId id, bool isInGroup) const {
    int height = id.isGroup() ? metrics_.group : id.kind == Kind::Cpu ? metrics_.cpu : metrics_.states;
    if (id.kind == Kind::Thread && canCollapse(id) && !isCollapsed(id)) {
        const std::size_t depths = std::min(deepestShown, trace_.threads[id.index].spans.size());
        height += static_cast<int>(depths) * metrics_.span + spaceBelowSpans;
    }
    rows.push_back({id, heightOf(rows), height, isInGroup});
}

void TrackList::appendProcess(std::uint32_t index) {
    const Process& process = trace_.processes[index];
    const auto isShown = [&](ThreadId thread) {
        return threadIsAlive_[thread] && (threadMatches_[process.leader] || threadMatches_[thread]);
    };
    // The idle task shows as empty space on the CPUs, and needs a track only for its markers.
    if ((process.leader == idleThread && !process.hasSpans) || std::ranges::none_of(process.threads, isShown))
        return;
    if (process.threads.size() == 1)
        return append(rows_, {Kind::Thread, process.leader}, false);
    append(rows_, {Kind::Process, index}, false);
    if (isCollapsed({Kind::Process, index}))
        return;
    for (const ThreadId thread : process.threads) {
        if (isShown(thread))
            append(rows_, {Kind::Thread, thread}, true);
    }
}

void TrackList::layOut() {
    rows_.clear();
    if (std::ranges::find(cpuMatches_, true) != cpuMatches_.end())
        append(rows_, {Kind::CpuGroup, 0}, false);
    for (std::uint32_t cpu = 0; !isCollapsed({Kind::CpuGroup, 0}) && cpu < trace_.cpus.size(); ++cpu) {
        if (cpuMatches_[cpu])
            append(rows_, {Kind::Cpu, cpu}, true);
    }
    for (std::uint32_t process = 0; process < trace_.processes.size(); ++process)
        appendProcess(process);

    pinnedRows_.clear();
    for (const TrackId id : pinned_)
        append(pinnedRows_, id, false);
}

std::optional<LaneRef> TrackList::laneAt(const TrackRow& row, int y) const {
    if (row.id.isGroup())
        return std::nullopt;
    if (row.id.kind == Kind::Cpu)
        return LaneRef::slices(row.id.index);
    if (y < metrics_.states)
        return LaneRef::states(row.id.index);
    if (y >= row.height - spaceBelowSpans)
        return std::nullopt;
    return LaneRef::spans(row.id.index, static_cast<std::uint32_t>((y - metrics_.states) / metrics_.span));
}

std::pair<int, int> TrackList::bandOf(LaneRef lane) const {
    if (lane.kind == LaneRef::Kind::Slices)
        return {2, metrics_.cpu - 5};
    if (lane.kind == LaneRef::Kind::States)
        return {3, metrics_.states - 5};
    return {metrics_.states +
                static_cast<int>(std::min<std::size_t>(lane.depth, deepestShown)) * metrics_.span,
            metrics_.span - 1};
}

std::span<const TrackRow> rowsBetween(std::span<const TrackRow> rows, int top, int bottom) {
    const auto first = std::ranges::upper_bound(rows, top, {}, &TrackRow::bottom);
    return {first, std::ranges::lower_bound(first, rows.end(), bottom, {}, &TrackRow::top)};
}

} // namespace wakeline
