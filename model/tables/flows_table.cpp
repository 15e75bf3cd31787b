#include "model/base/memory_guard.h"
#include "model/tables/computed_table.h"

namespace wakeline {
namespace {

std::vector<Flow> flowRows(const Trace& trace, TimeRange range, Job& job) {
    const EventRange events = trace.events.within(range);
    const std::size_t first =
        trace.flows.countWhile([&](const Flow& flow) { return flow.to < events.first; });
    requireMemory((trace.flows.size() - first) * sizeof(Flow));
    std::vector<Flow> flows;
    for (std::size_t at = first; at < trace.flows.size(); ++at) {
        if (trace.flows[at].from < events.last)
            flows.push_back(trace.flows[at]);
    }
    job.throwIfCancelled();
    std::ranges::stable_sort(flows, {}, &Flow::from);
    return flows;
}

void fillFlowRow(const Trace& trace, const Flow& flow, TableRow& row) {
    const Timestamp start = trace.events.time(flow.from);
    const ThreadId from = trace.emitter(flow.from);
    const ThreadId to = trace.emitter(flow.to);
    row.add(start, trace.events.time(flow.to) - start, flowKindName(flow.kind), cellOfThread(trace, from),
            cellOfThread(trace, to), trace.threadName(from, flow.from), trace.threadName(to, flow.to));
    row.thread = from;
}

} // namespace

TableDefinition flowsTable() {
    return computedTable(
        {.name = "flows",
         .summary = "binder transactions, and the flows of track events",
         .columns = columnsCalled("ts_ns dur_ns kind:text from_tid to_tid from_comm:text to_comm:text"),
         .isInTimeOrder = true},
        flowRows, fillFlowRow);
}

} // namespace wakeline
