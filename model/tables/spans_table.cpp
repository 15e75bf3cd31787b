#include "model/tables/merged_table.h"

namespace wakeline {
namespace {

std::vector<RowRun> spanRuns(const Trace& trace) {
    std::vector<RowRun> runs;
    for (const LaneRef ref : spanLanesOf(trace)) {
        runs.push_back(ref.track != nullptr ? RowRun::of(trace, ref, ref.track->thread, ref.track->cpu)
                                            : RowRun::of(trace, ref, ref.owner, noCpu));
    }
    return runs;
}

bool readSpanRow(const Trace& trace, IntervalRef ref, TableRow& row) {
    if (!ref.lane.holdsSpans() || !isRow(trace, ref))
        return false;
    const Span span = spanAt(trace, ref);
    Tid pid = span.track != nullptr ? span.track->pid : unknownTid;
    if (pid == unknownTid && span.thread != noThread) {
        const Thread& owner = trace.threads[span.thread];
        pid = owner.claimedPid != unknownTid ? owner.claimedPid : owner.pid;
    }
    beginRow(row, span, span.track != nullptr ? span.track->cpu : noCpu);
    row.add(cellOfThread(trace, span.thread), cellOfTid(pid), span.name, span.depth, spanKindName(span.kind),
            span.complete, cellOfCpu(row.cpu),
            span.track != nullptr ? std::string_view(span.track->title) : std::string_view());
    return true;
}

} // namespace

TableDefinition spansTable() {
    return mergedTable(
        {"spans", "markers, interrupts and calls",
         columnsCalled("ts_ns dur_ns tid pid name:text depth kind:text complete cpu track:text")},
        spanRuns, readSpanRow);
}

} // namespace wakeline
