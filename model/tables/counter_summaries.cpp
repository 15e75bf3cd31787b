#include "model/tables/summaries.h"

namespace wakeline {
namespace {

void fillResidencyRow(const Trace& /*trace*/, const Residency& entry, TableRow& row) {
    const auto ifKnown = [&](std::int64_t figure) { return entry.value ? Cell::ofInteger(figure) : Cell(); };
    row.add(entry.cpu, entry.value, entry.total, entry.share, ifKnown(entry.stays),
            ifKnown(entry.longest.length()));
    row.cpu = entry.cpu;
}

std::vector<ColumnInfo> residencyColumns(ColumnInfo value) {
    return {{"cpu", ColumnInfo::Integer, "CPU", 3},     std::move(value),
            {"total_ns", ColumnInfo::Duration, "Time"}, {"share", ColumnInfo::Share, "Share"},
            {"stays", ColumnInfo::Count, "Stays"},      {"max_ns", ColumnInfo::Duration, "Longest"}};
}

} // namespace

SummaryForm<Residency> frequencyResidencyForm() {
    std::vector<ColumnInfo> columns = residencyColumns({"khz", ColumnInfo::Frequency, "Frequency"});
    columns.push_back({"busy_ns", ColumnInfo::Duration, "Busy"});
    return {columns, [](const Trace& trace, const Residency& entry, TableRow& row) {
                fillResidencyRow(trace, entry, row);
                row.add(entry.busy);
            }};
}

TableDefinition frequencyResidencyTable() {
    return frequencyResidencyForm().table("frequency_residency", "each CPU's time at each frequency",
                                          frequencyResidency);
}

SummaryForm<Residency> idleResidencyForm() {
    return {residencyColumns({"idle_state", ColumnInfo::IdleState, "State"}), fillResidencyRow};
}

TableDefinition idleResidencyTable() {
    return idleResidencyForm().table("idle_residency", "each CPU's time in each idle state", idleResidency);
}

SummaryForm<CounterTotals> counterTotalsForm() {
    return {{{"track", ColumnInfo::Text, "Counter", 24},
             {"min", ColumnInfo::Number, "Minimum"},
             {"mean", ColumnInfo::Mean, "Mean over time"},
             {"max", ColumnInfo::Number, "Maximum"},
             {"samples", ColumnInfo::Count, "Samples"},
             {"known_ns", ColumnInfo::Duration, "Known for"},
             {"pid", ColumnInfo::Integer, "Pid"},
             {"cpu", ColumnInfo::Integer, "CPU"}},
            [](const Trace&, const CounterTotals& totals, TableRow& row) {
                const Counter* counter = totals.counter;
                row.cpu = counter != nullptr ? counter->cpu : noCpu;
                row.process = counter != nullptr ? counter->process : noProcess;
                row.add(totals.name, totals.lowest, totals.mean, totals.highest, totals.samples, totals.known,
                        cellOfTid(counter != nullptr ? counter->pid : unknownTid), cellOfCpu(row.cpu));
            }};
}

TableDefinition counterTotalsTable() {
    return counterTotalsForm().table("counter_totals", "each counter's minimum, mean and maximum",
                                     counterTotals);
}

} // namespace wakeline
