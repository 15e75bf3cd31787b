#include "model/reports/results.h"

#include "model/base/text.h"
#include "model/tables/table.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

ColumnInfo boundedBy(std::size_t boundColumn, ColumnInfo column) {
    column.boundColumn = boundColumn;
    return column;
}

Cell exactCell(const WaitStatistics& waits, Duration figure) {
    return waits.count != 0 ? Cell::ofInteger(figure) : Cell();
}

Cell longestCell(const WaitStatistics& waits) {
    return waits.hasRanked() ? Cell::ofInteger(waits.longest()) : Cell();
}

} // namespace

Rows waitRows(const Shared<Trace>& trace, const Shared<std::vector<StateRef>>& waits) {
    const auto fill = [trace, waits](std::size_t index, TableRow& row) {
        const Wait wait = waitAt(*trace, (*waits)[index].thread, (*waits)[index].index).value_or(Wait());
        row.add(wait.times.length(), nameOfThread(*trace, wait.thread, wait.startEvent),
                cellOfThread(*trace, wait.thread), wait.priority, wait.cpu, wait.times.start,
                wait.waker ? labelOfWaker(*trace, *wait.waker) : std::string(), boundName(wait.bound));
    };
    return Rows::of({boundedBy(7, {"dur_ns", ColumnInfo::Duration, "Waited"}),
                     {"comm", ColumnInfo::Text, "Thread"},
                     {"tid", ColumnInfo::Integer, "Tid"},
                     {"prio", ColumnInfo::Integer, "Prio", 3},
                     {"cpu", ColumnInfo::Integer, "CPU", 3},
                     {"ts_ns", ColumnInfo::Time, "Start"},
                     {"waker", ColumnInfo::Text, "Woken by", 8},
                     ColumnInfo::ofBounds("bound")},
                    waits->size(), trace->clock(), fill);
}

std::string sayWaits(const Clock& clock, WaitKind kind, const WaitStatistics& waits) {
    constexpr std::array causes{" after a wakeup", " after a preemption", ""};
    std::string text = counted(waits.count, "complete wait") + causes[static_cast<std::size_t>(kind)];
    if (waits.count != 0)
        text += fmt::format(
            ": p50 {}, p99 {}, maximum {}{}", clock.exactDuration(waits.p50), clock.exactDuration(waits.p99),
            signOfBound(waits.atLeast.max == waits.max && waits.atLeast.count != 0 ? Bound::AtLeast
                                                                                   : Bound::Exact),
            clock.exactDuration(waits.max));
    text += '.';
    if (waits.atLeast.count != 0)
        text += fmt::format(" {} still under way at the end (≥), the longest for {}.",
                            counted(waits.atLeast.count, "wait"), clock.exactDuration(waits.atLeast.max));
    if (waits.atMost.count != 0)
        text += fmt::format(" {} with events missing on another CPU (≤), up to {}.",
                            counted(waits.atMost.count, "wait"), clock.exactDuration(waits.atMost.max));
    return text;
}

Rows latencyRows(const Shared<Trace>& trace, const Shared<LatencyReport>& report) {
    const auto fill = [trace, report](std::size_t index, TableRow& row) {
        const auto& [thread, waits] = report->threads[index];
        row.add(nameOfThread(*trace, thread), cellOfThread(*trace, thread), waits.count,
                exactCell(waits, waits.p50), exactCell(waits, waits.p99), longestCell(waits), waits.total,
                boundName(waits.boundOfLongest()));
    };
    return Rows::of({{"comm", ColumnInfo::Text, "Thread"},
                     {"tid", ColumnInfo::Integer, "Tid"},
                     {"count", ColumnInfo::Count, "Waits"},
                     {"p50_ns", ColumnInfo::Duration, "p50"},
                     {"p99_ns", ColumnInfo::Duration, "p99"},
                     boundedBy(7, {"max_ns", ColumnInfo::Duration, "Maximum"}),
                     {"total_ns", ColumnInfo::Duration, "Total"},
                     ColumnInfo::ofBounds("max_bound")},
                    report->threads.size(), trace->clock(), fill);
}

Rows comparisonRows(const Clock& clock, const Shared<Comparison>& comparison, std::optional<Lengths> what) {
    const auto fill = [comparison](std::size_t index, TableRow& row) {
        const Comparison::Row& entry = comparison->rows[index];
        const bool needsKind = !entry.kind.empty() && entry.kind != spanKindName(SpanKind::Sync);
        row.add(needsKind ? fmt::format("{} ({})", entry.name, entry.kind) : entry.name,
                entry.isRanked() ? Cell::ofInteger(entry.after.p99 - entry.before.p99) : Cell());
        const WaitStatistics& before = entry.before;
        const WaitStatistics& after = entry.after;
        row.add(exactCell(before, before.p50), exactCell(after, after.p50), exactCell(before, before.p99),
                exactCell(after, after.p99), longestCell(before), longestCell(after), before.count,
                after.count, boundName(before.boundOfLongest()), boundName(after.boundOfLongest()));
    };
    return Rows::of({what == Lengths::OfSpans ? ColumnInfo{"name", ColumnInfo::Text, "Span"}
                                              : ColumnInfo{"comm", ColumnInfo::Text, "Thread"},
                     {"p99_change_ns", ColumnInfo::Change, "p99 change"},
                     {"p50_before_ns", ColumnInfo::Rounded, "p50 before"},
                     {"p50_after_ns", ColumnInfo::Rounded, "p50 after"},
                     {"p99_before_ns", ColumnInfo::Rounded, "p99 before"},
                     {"p99_after_ns", ColumnInfo::Rounded, "p99 after"},
                     boundedBy(10, {"max_before_ns", ColumnInfo::Rounded, "Max before"}),
                     boundedBy(11, {"max_after_ns", ColumnInfo::Rounded, "Max after"}),
                     {"count_before", ColumnInfo::Count, "n before"},
                     {"count_after", ColumnInfo::Count, "n after"},
                     ColumnInfo::ofBounds("max_before_bound"),
                     ColumnInfo::ofBounds("max_after_bound")},
                    comparison->rows.size(), clock, fill);
}

std::string sayUnranked(const Comparison& comparison) {
    const auto count = static_cast<std::uint64_t>(
        std::ranges::count_if(comparison.rows, std::not_fn(&Comparison::Row::isRanked)));
    return count == 0
               ? std::string()
               : fmt::format("No change is given for {} with fewer than {} samples in one of the traces.",
                             counted(count, "name"), Comparison::fewestToRank);
}

Rows cpuTimeRows(const Clock& clock, const Shared<std::vector<CpuTimeChange>>& changes) {
    const auto fill = [changes](std::size_t index, TableRow& row) {
        const CpuTimeChange& change = (*changes)[index];
        row.add(change.name, change.growth(), change.before.share, change.after.share, change.before.running,
                change.after.running);
    };
    return Rows::of({{"comm", ColumnInfo::Text, "Thread"},
                     {"cpu_share_change", ColumnInfo::ShareChange, "Change"},
                     {"cpu_share_before", ColumnInfo::Share, "Of a CPU before"},
                     {"cpu_share_after", ColumnInfo::Share, "Of a CPU after"},
                     {"running_before_ns", ColumnInfo::Rounded, "Running before"},
                     {"running_after_ns", ColumnInfo::Rounded, "Running after"}},
                    changes->size(), clock, fill);
}

Rows threadUsageRows(const Shared<Trace>& trace, const Shared<RangeTotals>& totals) {
    const auto fill = [trace, totals](std::size_t index, TableRow& row) {
        const RangeTotals::ThreadTotals& entry = totals->threads[index];
        const Process& process = trace->processes[trace->threads[entry.thread].process];
        row.add(nameOfThread(*trace, entry.thread), cellOfThread(*trace, entry.thread), entry.running,
                shareOf(entry.running, totals->range.length()), entry.waiting, cellOfTid(process.pid),
                process.pid == unknownTid ? std::string() : nameOfProcess(*trace, process));
    };
    return Rows::of({{"comm", ColumnInfo::Text, "Thread"},
                     {"tid", ColumnInfo::Integer, "Tid"},
                     {"running_ns", ColumnInfo::Duration, "Running"},
                     {"cpu_share", ColumnInfo::Share, "Of a CPU"},
                     {"waiting_ns", ColumnInfo::Duration, "Waiting"},
                     {"pid", ColumnInfo::Integer, "Pid"},
                     {"process", ColumnInfo::Text, "Process"}},
                    totals->threads.size(), trace->clock(), fill);
}

Rows processUsageRows(const Shared<Trace>& trace, const Shared<std::vector<ProcessUsage>>& usage,
                      Duration length) {
    const auto fill = [trace, usage, length](std::size_t index, TableRow& row) {
        const ProcessUsage& entry = (*usage)[index];
        const Process& process = trace->processes[entry.process];
        row.add(nameOfProcess(*trace, process), cellOfTid(process.pid), entry.running,
                shareOf(entry.running, length), entry.waiting, entry.threads);
    };
    return Rows::of({{"process", ColumnInfo::Text, "Process", 28},
                     {"pid", ColumnInfo::Integer, "Pid"},
                     {"running_ns", ColumnInfo::Duration, "Running"},
                     {"cpu_share", ColumnInfo::Share, "Of a CPU"},
                     {"waiting_ns", ColumnInfo::Duration, "Waiting"},
                     {"threads", ColumnInfo::Count, "Threads"}},
                    usage->size(), trace->clock(), fill);
}

Rows spanUsageRows(const Shared<Trace>& trace, const Shared<std::vector<SpanUsage>>& usage) {
    // The trace holds the names.
    const auto fill = [trace, usage](std::size_t index, TableRow& row) {
        const SpanUsage& entry = (*usage)[index];
        row.add(entry.name, spanKindName(entry.kind), entry.count, entry.total, entry.self, entry.max,
                entry.incomplete);
    };
    return Rows::of({{"name", ColumnInfo::Text, "Span", 36},
                     {"kind", ColumnInfo::Text, "Kind", 8},
                     {"count", ColumnInfo::Count, "Count"},
                     {"total_ns", ColumnInfo::Duration, "Total"},
                     {"self_ns", ColumnInfo::Duration, "Self"},
                     {"max_ns", ColumnInfo::Duration, "Maximum"},
                     {"incomplete", ColumnInfo::Count, "Incomplete"}},
                    usage->size(), trace->clock(), fill);
}

} // namespace wakeline
