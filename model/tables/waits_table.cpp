#include "model/tables/merged_table.h"

namespace wakeline {
namespace {

bool readWaitRow(const Trace& trace, IntervalRef ref, TableRow& row) {
    const auto wait =
        ref.lane.kind == LaneRef::Kind::States ? waitAt(trace, ref.lane.owner, ref.index) : std::nullopt;
    if (!wait)
        return false;
    const Waker waker = wait->waker.value_or(Waker());
    beginRow(row, *wait, wait->cpu.value_or(noCpu));
    row.add(cellOfThread(trace, wait->thread), trace.threadName(wait->thread, wait->startEvent),
            wait->priority, wait->waker ? "wakeup" : "preempt", wait->cpu, cellOfThread(trace, waker.thread),
            contextName(waker.context), wait->complete, boundName(wait->bound));
    return true;
}

} // namespace

TableDefinition waitsTable() {
    return mergedTable({"waits", "from a wakeup or a preemption to running",
                        columnsCalled("ts_ns dur_ns tid comm:text prio kind:text cpu waker_tid "
                                      "waker_context:text complete bound:text")},
                       stateRuns, readWaitRow);
}

} // namespace wakeline
