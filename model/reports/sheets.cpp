#include "model/reports/sheets.h"

#include "model/trace/labels.h"

namespace wakeline {
namespace {

using Format = Sheet::Column::Format;
using SheetCell = Sheet::Cell;

/// `cells(row)` gives a whole row, which is plain to read, and cheap next to painting it.
template <typename Cells>
Sheet sheetOf(std::vector<Sheet::Column> columns, std::size_t rows, const Clock& clock, Cells cells) {
    return {std::move(columns), rows,
            [cells](std::size_t row, std::size_t column) { return SheetCell(std::move(cells(row)[column])); },
            clock};
}

SheetCell idCell(Tid id) {
    return id == unknownTid ? SheetCell() : SheetCell(std::int64_t{id});
}

SheetCell shareCell(Duration part, Duration whole) {
    return whole > 0 ? SheetCell(static_cast<double>(part) / static_cast<double>(whole)) : SheetCell();
}

} // namespace

Sheet waitsSheet(const Shared<Trace>& trace, const Shared<std::vector<StateRef>>& waits) {
    return sheetOf({{"Waited", "dur_ns", Format::Duration},
                    {"Thread", "comm"},
                    {"Tid", "tid", Format::Number},
                    {"Prio", "prio", Format::Number, 3},
                    {"CPU", "cpu", Format::Number, 3},
                    {"Start", "ts_ns", Format::Time},
                    {"Woken by", "waker", Format::Text, 8}},
                   waits->size(), trace->clock(), [trace, waits](std::size_t row) {
                       const Wait wait =
                           waitAt(*trace, (*waits)[row].thread, (*waits)[row].index).value_or(Wait());
                       return std::array<SheetCell, 7>{
                           wait.times.length(),
                           nameOfThread(*trace, wait.thread, wait.startEvent),
                           idCell(trace->threads[wait.thread].tid),
                           cellOf(wait.priority),
                           cellOf(wait.cpu),
                           wait.times.start,
                           wait.waker ? SheetCell(labelOfWaker(*trace, *wait.waker)) : SheetCell()};
                   });
}

Sheet latencySheet(const Shared<Trace>& trace, const Shared<LatencyReport>& report) {
    return sheetOf({{"Thread", "comm"},
                    {"Tid", "tid", Format::Number},
                    {"Waits", "count", Format::Count},
                    {"p50", "p50_ns", Format::Duration},
                    {"p99", "p99_ns", Format::Duration},
                    {"Maximum", "max_ns", Format::Duration},
                    {"Total", "total_ns", Format::Duration}},
                   report->threads.size(), trace->clock(), [trace, report](std::size_t row) {
                       const auto& [thread, waits] = report->threads[row];
                       return std::array<SheetCell, 7>{nameOfThread(*trace, thread),
                                                       idCell(trace->threads[thread].tid),
                                                       static_cast<std::int64_t>(waits.count),
                                                       waits.p50,
                                                       waits.p99,
                                                       waits.max,
                                                       waits.total};
                   });
}

Sheet comparisonSheet(const Clock& clock, const Shared<Comparison>& comparison) {
    return sheetOf({{"Thread", "comm"},
                    {"p99 change", "p99_change_ns", Format::Change},
                    {"p50 before", "p50_before_ns", Format::Rounded},
                    {"p50 after", "p50_after_ns", Format::Rounded},
                    {"p99 before", "p99_before_ns", Format::Rounded},
                    {"p99 after", "p99_after_ns", Format::Rounded},
                    {"Max before", "max_before_ns", Format::Rounded},
                    {"Max after", "max_after_ns", Format::Rounded},
                    {"Waits before", "count_before", Format::Count},
                    {"Waits after", "count_after", Format::Count}},
                   comparison->rows.size(), clock, [comparison](std::size_t index) {
                       const Comparison::Row& row = comparison->rows[index];
                       const auto before = [&](Duration length) {
                           return row.before.count != 0 ? SheetCell(length) : SheetCell();
                       };
                       const auto after = [&](Duration length) {
                           return row.after.count != 0 ? SheetCell(length) : SheetCell();
                       };
                       return std::array<SheetCell, 10>{
                           row.name,
                           row.isMatched() ? SheetCell(row.after.p99 - row.before.p99) : SheetCell(),
                           before(row.before.p50),
                           after(row.after.p50),
                           before(row.before.p99),
                           after(row.after.p99),
                           before(row.before.max),
                           after(row.after.max),
                           static_cast<std::int64_t>(row.before.count),
                           static_cast<std::int64_t>(row.after.count)};
                   });
}

Sheet threadUsageSheet(const Shared<Trace>& trace, const Shared<WindowTotals>& totals) {
    return sheetOf({{"Thread", "comm"},
                    {"Tid", "tid", Format::Number},
                    {"Running", "running_ns", Format::Duration},
                    {"Of a CPU", "cpu_share", Format::Share},
                    {"Waiting", "waiting_ns", Format::Duration},
                    {"Pid", "pid", Format::Number},
                    {"Process", "process"}},
                   totals->threads.size(), trace->clock(), [trace, totals](std::size_t row) {
                       const WindowTotals::ThreadTotals& entry = totals->threads[row];
                       const Process& process = trace->processes[trace->threads[entry.thread].process];
                       return std::array<SheetCell, 7>{nameOfThread(*trace, entry.thread),
                                                       idCell(trace->threads[entry.thread].tid),
                                                       entry.running,
                                                       shareCell(entry.running, totals->window.length()),
                                                       entry.waiting,
                                                       idCell(process.pid),
                                                       process.pid == unknownTid
                                                           ? SheetCell()
                                                           : SheetCell(nameOfProcess(*trace, process))};
                   });
}

Sheet processUsageSheet(const Shared<Trace>& trace, const Shared<std::vector<ProcessUsage>>& usage,
                        Duration window) {
    return sheetOf({{"Process", "process", Format::Text, 28},
                    {"Pid", "pid", Format::Number},
                    {"Running", "running_ns", Format::Duration},
                    {"Of a CPU", "cpu_share", Format::Share},
                    {"Waiting", "waiting_ns", Format::Duration},
                    {"Threads", "threads", Format::Count}},
                   usage->size(), trace->clock(), [trace, usage, window](std::size_t row) {
                       const ProcessUsage& entry = (*usage)[row];
                       const Process& process = trace->processes[entry.process];
                       return std::array<SheetCell, 6>{
                           nameOfProcess(*trace, process),   idCell(process.pid), entry.running,
                           shareCell(entry.running, window), entry.waiting,       entry.threads};
                   });
}

Sheet stateUsageSheet(const Shared<Trace>& trace, const Shared<std::vector<StateUsage>>& usage) {
    return sheetOf({{"Thread", "comm"},
                    {"Tid", "tid", Format::Number},
                    {"Running", "running_ns", Format::Duration},
                    {"Woken, waiting", "woken_ns", Format::Duration},
                    {"Preempted", "preempted_ns", Format::Duration},
                    {"Sleeping", "sleeping_ns", Format::Duration},
                    {"Uninterruptible", "uninterruptible_ns", Format::Duration}},
                   usage->size(), trace->clock(), [trace, usage](std::size_t row) {
                       const StateUsage& entry = (*usage)[row];
                       return std::array<SheetCell, 7>{nameOfThread(*trace, entry.thread),
                                                       idCell(trace->threads[entry.thread].tid),
                                                       entry.in(Phase::Running),
                                                       entry.in(Phase::Woken),
                                                       entry.in(Phase::Preempted),
                                                       entry.in(Phase::Sleeping),
                                                       entry.in(Phase::Stalled)};
                   });
}

Sheet spanUsageSheet(const Shared<Trace>& trace, const Shared<std::vector<SpanUsage>>& usage) {
    return sheetOf({{"Span", "name", Format::Text, 36},
                    {"Kind", "kind", Format::Text, 8},
                    {"Count", "count", Format::Count},
                    {"Total", "total_ns", Format::Duration},
                    {"Self", "self_ns", Format::Duration},
                    {"Maximum", "max_ns", Format::Duration},
                    {"Incomplete", "incomplete", Format::Count}},
                   usage->size(), trace->clock(), [trace, usage](std::size_t row) {
                       const SpanUsage& entry = (*usage)[row];
                       return std::array<SheetCell, 7>{std::string(entry.name),
                                                       std::string(spanKindName(entry.kind)),
                                                       entry.count,
                                                       entry.total,
                                                       entry.self,
                                                       entry.max,
                                                       entry.incomplete};
                   });
}

} // namespace wakeline
