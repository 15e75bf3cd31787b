#include "model/tables/merged_table.h"

namespace wakeline {
namespace {

bool readStateRow(const Trace& trace, IntervalRef ref, TableRow& row) {
    if (ref.lane.kind != LaneRef::Kind::States || !isRow(trace, ref))
        return false;
    const State state = stateAt(trace, ref.lane.owner, ref.index);
    beginRow(row, state, state.phase == Phase::Running ? trace.origin(state.startEvent).cpu : noCpu);
    row.add(cellOfThread(trace, state.thread), trace.threadName(state.thread, state.startEvent), state.name,
            state.complete);
    if (const BlockedReason* reason = blockedReasonOf(trace, ref.lane.owner, ref.index))
        row.add(trace.strings.names[reason->function], reason->isForIo);
    else
        row.add(Cell(), Cell());
    return true;
}

} // namespace

TableDefinition statesTable() {
    return mergedTable(
        {"states", "what each thread was doing",
         columnsCalled("ts_ns dur_ns tid comm:text state:text complete blocked_function:text io_wait")},
        stateRuns, readStateRow);
}

} // namespace wakeline
