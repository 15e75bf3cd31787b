#include "model/tables/summaries.h"

namespace wakeline {
namespace {

std::optional<std::int64_t> figureOfSpread(const Spread& spread, std::int64_t figure) {
    return spread.count != 0 ? std::optional(figure) : std::nullopt;
}

} // namespace

SummaryForm<CpuUsage> cpuUsageForm() {
    return {{{"cpu", ColumnInfo::Integer, "CPU", 3},
             {"comm", ColumnInfo::Text, "Thread"},
             {"tid", ColumnInfo::Integer, "Tid"},
             {"running_ns", ColumnInfo::Duration, "Running"},
             {"cpu_share", ColumnInfo::Share, "Of the CPU"},
             {"thread_share", ColumnInfo::Share, "Of the thread's running"},
             {"slices", ColumnInfo::Count, "Slices"}},
            [](const Trace& trace, const CpuUsage& usage, TableRow& row) {
                row.add(usage.cpu, trace.threadName(usage.thread), cellOfThread(trace, usage.thread),
                        usage.running, usage.cpuShare, usage.threadShare, usage.slices);
                row.cpu = usage.cpu;
                row.thread = usage.thread;
            }};
}

TableDefinition cpuUsageTable() {
    return cpuUsageForm().table("cpu_usage", "what each thread ran on each CPU", usageByCpu);
}

SummaryForm<StateUsage> stateTotalsForm() {
    return {{{"comm", ColumnInfo::Text, "Thread"},
             {"tid", ColumnInfo::Integer, "Tid"},
             {"running_ns", ColumnInfo::Duration, "Running"},
             {"woken_ns", ColumnInfo::Duration, "Woken, waiting"},
             {"preempted_ns", ColumnInfo::Duration, "Preempted"},
             {"sleeping_ns", ColumnInfo::Duration, "Sleeping"},
             {"uninterruptible_ns", ColumnInfo::Duration, "Uninterruptible"}},
            [](const Trace& trace, const StateUsage& usage, TableRow& row) {
                row.add(trace.threadName(usage.thread), cellOfThread(trace, usage.thread));
                for (const Phase phase :
                     {Phase::Running, Phase::Woken, Phase::Preempted, Phase::Sleeping, Phase::Stalled}) {
                    const bool isUnknown = phase == Phase::Woken && !trace.hasWakeups && usage.in(phase) == 0;
                    row.add(isUnknown ? Cell() : Cell::ofInteger(usage.in(phase)));
                }
                row.thread = usage.thread;
            }};
}

TableDefinition stateTotalsTable() {
    return stateTotalsForm().table("state_totals", "each thread's time in each state",
                                   [](const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                      Job& job) { return usageByState(trace, range, job, tracks); });
}

SummaryForm<WakerTotals> wakersForm() {
    return {{{"comm", ColumnInfo::Text, "Thread"},
             {"tid", ColumnInfo::Integer, "Tid"},
             {"waker", ColumnInfo::Text, "Woken by"},
             {"waker_tid", ColumnInfo::Integer, "Its tid"},
             {"waker_context", ColumnInfo::Text, "Context"},
             {"count", ColumnInfo::Count, "Wakeups"},
             {"waited_ns", ColumnInfo::Duration, "Then waited"},
             {"max_ns", ColumnInfo::Duration, "Longest wait"}},
            [](const Trace& trace, const WakerTotals& totals, TableRow& row) {
                row.add(trace.threadName(totals.thread), cellOfThread(trace, totals.thread),
                        nameOfWaker(trace, totals), cellOfThread(trace, totals.waker),
                        contextName(totals.context), totals.count,
                        totals.max ? std::optional(totals.waited) : std::nullopt, totals.max);
                row.thread = totals.thread;
            }};
}

TableDefinition wakersTable() {
    return wakersForm().table("wakers", "who woke each thread, and how often", wakerTotals);
}

TableDefinition migrationsTable() {
    return computedTable(
        {.name = "migrations",
         .summary = "each move of a thread to another CPU",
         .columns = columnsCalled("ts_ns tid comm:text from_cpu to_cpu"),
         .isInTimeOrder = true},
        [](const Trace& trace, TimeRange range, Job& job) { return migrationsWithin(trace, range, {}, job); },
        [](const Trace& trace, const Migration& move, TableRow& row) {
            row.cpu = cpuOrNone(move.to);
            row.thread = move.thread;
            row.add(trace.events.time(move.event), cellOfThread(trace, move.thread),
                    trace.threadName(move.thread, move.event), cellOfCpu(cpuOrNone(move.from)),
                    cellOfCpu(row.cpu));
        });
}

SummaryForm<ActivationTotals> activationTotalsForm() {
    return {{{"comm", ColumnInfo::Text, "Thread"},
             {"tid", ColumnInfo::Integer, "Tid"},
             {"count", ColumnInfo::Count, "Count"},
             {"period_ns", ColumnInfo::Duration, "Period"},
             {"duty_cycle", ColumnInfo::Share, "Duty cycle"},
             {"running_p50_ns", ColumnInfo::Duration, "Running p50"},
             {"response_p50_ns", ColumnInfo::Duration, "Response p50"},
             {"response_p99_ns", ColumnInfo::Duration, "p99"},
             {"response_max_ns", ColumnInfo::Duration, "Maximum"},
             {"incomplete", ColumnInfo::Count, "Incomplete"}},
            [](const Trace& trace, const ActivationTotals& totals, TableRow& row) {
                const Spread& response = totals.response;
                row.add(trace.threadName(totals.thread), cellOfThread(trace, totals.thread), response.count,
                        totals.period, totals.dutyCycle, figureOfSpread(totals.running, totals.running.p50),
                        figureOfSpread(response, response.p50), figureOfSpread(response, response.p99),
                        figureOfSpread(response, response.max), totals.incomplete);
                row.thread = totals.thread;
            }};
}

TableDefinition activationTotalsTable() {
    return activationTotalsForm().table(
        "activation_totals", "each thread's period, duty cycle and response",
        [](const Trace& trace, TimeRange range, const TrackChoice& tracks, Job& job) {
            return totalsOfActivations(listActivations(trace, range, tracks, job));
        });
}

} // namespace wakeline
