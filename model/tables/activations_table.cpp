#include "model/analysis/activations.h"
#include "model/base/memory_guard.h"
#include "model/tables/computed_table.h"

namespace wakeline {
namespace {

struct ActivationRow {
    Activation activation;
    std::optional<Duration> period;
    std::optional<Timestamp> expected;
};

std::vector<ActivationRow> activationRows(const Trace& trace, TimeRange range, Job& job) {
    // A timer can have been due well before its thread was woken.
    constexpr Duration latest = 1'000'000'000;
    std::vector<ActivationRow> rows;
    std::vector<Activation> activations;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        job.throwIfCancelled();
        findActivations(trace, thread, activations);
        const Rhythm rhythm = rhythmOf(activations);
        if (rows.size() + activations.size() > rows.capacity())
            requireMemory(2 * (rows.size() + activations.size()) * sizeof(ActivationRow));
        std::optional<Timestamp> expected;
        for (const Activation& activation : activations) {
            if (activation.times.end >= range.start && activation.times.start - latest <= range.end)
                rows.push_back({activation, rhythm.period, expected});
            expected = expectedAfter(activation, rhythm);
        }
    }
    // In time order, which is also the quickest in which to read the timers' events.
    const auto sort = [&] {
        std::ranges::sort(rows, {}, [](const ActivationRow& row) {
            return std::tuple(row.activation.times.start, row.activation.thread, row.activation.firstState);
        });
    };
    sort();
    constexpr std::size_t rowsPerTask = 4096;
    parallelFor(job, (rows.size() + rowsPerTask - 1) / rowsPerTask, [&](std::size_t task, unsigned) {
        EventProbe probe(trace);
        for (std::size_t at = task * rowsPerTask; at < std::min(rows.size(), (task + 1) * rowsPerTask); ++at)
            refine(trace, probe, rows[at].activation, rows[at].expected);
        job.setProgress(task * rowsPerTask, rows.size());
    });
    std::erase_if(rows, [&](const ActivationRow& row) { return !row.activation.times.touches(range); });
    sort();
    return rows;
}

void fillActivationRow(const Trace& trace, const ActivationRow& entry, TableRow& row) {
    const Activation& one = entry.activation;
    row.add(one.times.start, one.times.length(), cellOfThread(trace, one.thread),
            trace.threadName(one.thread, trace.threads[one.thread].states[one.firstState].event), one.running,
            one.waiting, one.asleep + one.uninterruptible, entry.period,
            one.hasDueTime || one.late != 0 ? std::optional(one.late) : std::nullopt, one.uninterruptible,
            trace.hasInterrupts ? std::optional(one.interrupted) : std::nullopt, one.isComplete());
    row.thread = one.thread;
}

} // namespace

TableDefinition activationsTable() {
    return computedTable(
        {"activations", "each cycle of each thread",
         columnsCalled("ts_ns dur_ns tid comm:text running_ns waiting_ns blocked_ns period_ns late_ns "
                       "uninterruptible_ns interrupted_ns complete")},
        activationRows, fillActivationRow);
}

} // namespace wakeline
