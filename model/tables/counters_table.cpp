#include "model/tables/merged_table.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

std::vector<RowRun> counterRuns(const Trace& trace) {
    std::vector<RowRun> runs;
    for (const Counter& counter : trace.counters)
        runs.push_back({.counter = &counter, .cpu = counter.cpu, .track = counter.name});
    for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu)
        runs.push_back({.idle = &trace.cpus[cpu].idle, .cpu = cpu, .track = fmt::format("cpu{} idle", cpu)});
    return runs;
}

void readCounterRow(const Trace& trace, const RowRun& run, std::size_t index, TableRow& row) {
    const Counter* counter = run.counter;
    const Cell value = counter == nullptr         ? Cell::ofInteger(run.idle->states[index])
                       : counter->series.isReal() ? Cell::ofReal(counter->series.value(index))
                                                  : Cell::ofInteger(counter->series.whole(index));
    row.add(trace.events.time(run.start(index)), std::string_view(run.track), value,
            cellOfTid(counter != nullptr ? counter->pid : unknownTid), cellOfCpu(run.cpu));
    row.cpu = run.cpu;
    row.process = counter != nullptr ? counter->process : noProcess;
}

} // namespace

TableDefinition countersTable() {
    return mergedTable({"counters", "markers, frequencies and idle states",
                        columnsCalled("ts_ns track:text value:number pid cpu")},
                       counterRuns, nullptr, readCounterRow);
}

} // namespace wakeline
