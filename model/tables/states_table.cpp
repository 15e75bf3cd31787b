#include "model/tables/merged_table.h"
#include "model/trace/stack_text.h"

namespace wakeline {
namespace {

SleepSite siteOf(const Trace& trace, const State& state) {
    if (!isAsleep(state.phase) || !trace.stacks.roles().hasEventStacks())
        return {};
    // A cursor has read the stacks when it was opened. A filter that reads single intervals may be the first.
    thread_local Job job;
    return SleepSite::of(trace.stacks.sleeps(job).stackOf(state.startEvent));
}

bool readStateRow(const Trace& trace, IntervalRef ref, TableRow& row) {
    if (ref.lane.kind != LaneRef::Kind::States || !isRow(trace, ref))
        return false;
    const State state = stateAt(trace, ref.lane.owner, ref.index);
    beginRow(row, state, state.phase == Phase::Running ? trace.origin(state.startEvent).cpu : noCpu);
    row.add(cellOfThread(trace, state.thread), trace.threadName(state.thread, state.startEvent), state.name,
            state.complete);
    if (const BlockedReason* reason = blockedReasonOf(trace, ref.lane.owner, ref.index))
        row.add(trace.strings.names[reason->function], reason->isForIo);
    else if (const SleepSite site = siteOf(trace, state); site.function != nullptr)
        row.add(std::string_view(site.function->name), site.isForIo);
    else
        row.add(Cell(), Cell());
    return true;
}

} // namespace

TableDefinition statesTable() {
    TableDefinition table = mergedTable(
        {"states", "what each thread was doing",
         columnsCalled("ts_ns dur_ns tid comm:text state:text complete blocked_function:text io_wait")},
        stateRuns, readStateRow);
    table.open = [open = table.open](const TableDefinition& self, const Trace& trace, TimeRange range,
                                     Job& job) {
        if (trace.stacks.roles().hasEventStacks())
            inStage(job, 0.5, [&] { trace.stacks.sleeps(job); });
        return open(self, trace, range, job);
    };
    return table;
}

} // namespace wakeline
