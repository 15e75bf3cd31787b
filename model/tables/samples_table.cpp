#include "model/tables/samples_table.h"

#include "model/tables/computed_table.h"
#include "model/trace/stack_text.h"

namespace wakeline {

void fillSampleRow(const Trace& trace, const StackSet& samples, const StackSet::Entry& sample,
                   TableRow& row) {
    row.add(trace.events.time(sample.event), cellOfThread(trace, sample.thread),
            trace.threadName(sample.thread, sample.event), cellOfCpu(sample.cpu),
            trace.source->typeName(trace.events.type(sample.event)),
            foldedText(samples.stackAt(sample.node)));
    row.cpu = sample.cpu;
    row.thread = sample.thread;
}

TableDefinition samplesTable() {
    const auto open = [](const TableDefinition& self, const Trace& trace, TimeRange range, Job& job) {
        const StackSet* samples = inStage(job, 0.5, [&] { return &trace.stacks.samples(job); });
        const auto inside = samples->within(trace.events.within(range));
        return openComputedRows(self, trace, inside.size(),
                                [&trace, samples, inside](std::size_t index, TableRow& row) {
                                    fillSampleRow(trace, *samples, inside[index], row);
                                });
    };
    return {.name = "samples",
            .summary = "a profiler's samples, with their stacks",
            .columns = columnsCalled("ts_ns tid comm:text cpu event:text stack:text"),
            .open = open,
            .isInTimeOrder = true};
}

} // namespace wakeline
