#include "model/tables/computed_table.h"

namespace wakeline {
namespace {

struct ThreadRowFigures {
    ThreadId thread = 0;
    Duration running = 0;
    Duration waiting = 0;
    Duration blocked = 0;
    std::int64_t switches = 0;
    std::int64_t migrations = 0;
    std::optional<std::uint64_t> instructions = {};
};

std::optional<std::uint64_t> instructionsOf(const Trace& trace, const Thread& thread, TimeRange range) {
    const auto found = trace.info().instructions.find(thread.tid);
    if (found == trace.info().instructions.end())
        return std::nullopt;
    const auto totalUntil = [&counts = found->second](Timestamp time) {
        const auto next = std::ranges::upper_bound(counts, time, {}, &InstructionCount::time);
        return next == counts.begin() ? 0 : std::prev(next)->total;
    };
    return totalUntil(range.end) - totalUntil(range.start - 1);
}

/// The CPU of the thread's last run before that state.
std::uint32_t cpuOfRunBefore(const Trace& trace, const Lane& states, std::size_t index) {
    while (index-- > 0) {
        if (states[index].tag.activity() == Activity::Busy)
            return trace.origin(states[index].event).cpu;
    }
    return noCpu;
}

void addUpStates(const Trace& trace, TimeRange range, EventRange events, ThreadRowFigures& figures) {
    const Lane& states = trace.threads[figures.thread].states;
    if (states.empty())
        return;
    const LaneTotals totals = knownTotals(trace, LaneRef::states(figures.thread), range);
    figures.running = totals.busy;
    figures.waiting = totals.waiting;
    const bool hasGaps = !trace.scheduleGaps.within(range).empty();
    // With no gaps, by subtraction, which needs the times of only the rare states that are none of the three.
    figures.blocked = hasGaps ? 0 : states.extent().overlap(range) - totals.busy - totals.waiting;
    const bool infersMigrations = trace.migrations.empty();
    for (std::size_t index = states.firstEndingFrom(events.first);
         index < states.size() && states[index].event < events.last; ++index) {
        const Step& step = states[index];
        const Phase phase = StateTag(step.tag).phase();
        if (!hasGaps && (phase == Phase::Unknown || phase == Phase::Dead))
            figures.blocked -= states.times(trace.events, index).overlap(range);
        if (hasGaps && (phase == Phase::Sleeping || phase == Phase::Stalled))
            figures.blocked += knownTime(trace, {LaneRef::states(figures.thread), index},
                                         states.times(trace.events, index).clampedTo(range));
        if (phase != Phase::Running || step.event < events.first)
            continue;
        ++figures.switches;
        const std::uint32_t before = infersMigrations ? cpuOfRunBefore(trace, states, index) : noCpu;
        figures.migrations += before != noCpu && before != trace.origin(step.event).cpu ? 1 : 0;
    }
}

std::vector<ThreadRowFigures> threadRowFigures(const Trace& trace, TimeRange range, const Job& job) {
    const EventRange events = trace.events.within(range);
    std::vector<std::int64_t> migrations(trace.threads.size());
    for (std::size_t index =
             trace.migrations.countWhile([&](const Migration& move) { return move.event < events.first; });
         index < trace.migrations.size() && trace.migrations[index].event < events.last; ++index) {
        if (const ThreadId thread = trace.migrations[index].thread; thread != noThread)
            ++migrations[thread];
    }
    std::vector<ThreadRowFigures> rows;
    for (ThreadId thread = idleThread + 1; thread < trace.threads.size(); ++thread) {
        if (range.touches(trace.times) && trace.threads[thread].existsDuring(events))
            rows.push_back({.thread = thread,
                            .migrations = migrations[thread],
                            .instructions = instructionsOf(trace, trace.threads[thread], range)});
    }
    parallelFor(job, rows.size(),
                [&](std::size_t index, unsigned) { addUpStates(trace, range, events, rows[index]); });
    return rows;
}

void fillThreadRow(const Trace& trace, const ThreadRowFigures& figures, TableRow& row) {
    const Thread& thread = trace.threads[figures.thread];
    const auto scheduled = [&](std::int64_t value) {
        return trace.hasSwitches ? Cell::ofInteger(value) : Cell();
    };
    row.add(cellOfTid(thread.tid), cellOfTid(thread.pid), trace.threadName(figures.thread),
            scheduled(figures.running), scheduled(figures.waiting), scheduled(figures.blocked),
            scheduled(figures.switches),
            trace.migrations.empty() ? scheduled(figures.migrations) : Cell::ofInteger(figures.migrations),
            figures.instructions);
    row.thread = figures.thread;
}

} // namespace

TableDefinition threadsTable() {
    return computedTable(
        {"threads", "totals for each",
         columnsCalled(
             "tid pid comm:text running_ns waiting_ns blocked_ns switches migrations instructions")},
        threadRowFigures, fillThreadRow);
}

} // namespace wakeline
