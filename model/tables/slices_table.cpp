#include "model/tables/merged_table.h"

namespace wakeline {
namespace {

std::vector<RowRun> sliceRuns(const Trace& trace) {
    std::vector<RowRun> runs;
    for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu)
        runs.push_back(RowRun::of(trace, LaneRef::slices(cpu), noThread, cpu));
    return runs;
}

bool readSliceRow(const Trace& trace, IntervalRef ref, TableRow& row) {
    if (ref.lane.kind != LaneRef::Kind::Slices || !isRow(trace, ref))
        return false;
    const Slice slice = sliceAt(trace, ref.lane.owner, ref.index);
    beginRow(row, slice, slice.cpu);
    row.add(slice.cpu, cellOfThread(trace, slice.thread), trace.threadName(slice.thread, slice.startEvent),
            slice.priority, slice.endState, slice.complete);
    return true;
}

} // namespace

TableDefinition slicesTable() {
    return mergedTable({"slices", "who ran on which CPU",
                        columnsCalled("ts_ns dur_ns cpu tid comm:text prio end_state:text complete")},
                       sliceRuns, readSliceRow);
}

} // namespace wakeline
