#include "model/analysis/activation_list.h"
#include "model/tables/computed_table.h"

namespace wakeline {
namespace {

void fillActivationRow(const Trace& trace, const ListedActivation& entry, TableRow& row) {
    const Activation& one = entry.activation;
    row.add(one.times.start, one.times.length(), cellOfThread(trace, one.thread),
            trace.threadName(one.thread, trace.threads[one.thread].states[one.firstState].event), one.running,
            one.waiting, one.asleep + one.uninterruptible, entry.period,
            one.hasDueTime || one.late != 0 ? std::optional(one.late) : std::nullopt, one.uninterruptible,
            trace.hasInterrupts ? std::optional(one.interrupted) : std::nullopt, one.isComplete(),
            entry.interval, entry.dutyCycle());
    row.thread = one.thread;
}

} // namespace

TableDefinition activationsTable() {
    return computedTable(
        {"activations", "each cycle of each thread",
         columnsCalled("ts_ns dur_ns tid comm:text running_ns waiting_ns blocked_ns period_ns late_ns "
                       "uninterruptible_ns interrupted_ns complete interval_ns duty_cycle:number")},
        [](const Trace& trace, TimeRange range, Job& job) { return listActivations(trace, range, {}, job); },
        fillActivationRow);
}

} // namespace wakeline
