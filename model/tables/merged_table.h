#pragma once

#include "model/tables/table.h"

// Tables whose rows lie in the trace already, as runs that are each in time order. Their cursor merges the
// runs, and holds no rows.

namespace wakeline {

/// A lane's intervals, a counter's samples or a CPU's idle states.
struct RowRun {
    LaneRef ref = {};
    const Lane* lane = nullptr;
    const Counter* counter = nullptr;
    const IdleLog* idle = nullptr;
    /// Known only where all rows of the run share them.
    Tid tid = unknownTid;
    std::uint32_t cpu = noCpu;
    /// Only for samples.
    std::string track = {};

    static RowRun of(const Trace& trace, LaneRef ref, ThreadId thread, std::uint32_t cpu) {
        const Tid tid = thread == noThread ? unknownTid : trace.threads[thread].tid;
        return {.ref = ref, .lane = &laneOf(trace, ref), .tid = tid, .cpu = cpu};
    }
    [[nodiscard]] std::size_t size() const {
        return lane != nullptr      ? lane->size()
               : counter != nullptr ? counter->series.size()
                                    : idle->events.size();
    }
    [[nodiscard]] EventId start(std::size_t index) const {
        if (lane != nullptr)
            return (*lane)[index].event;
        return counter != nullptr ? counter->series.event(index) : idle->events[index];
    }
    [[nodiscard]] std::size_t countBefore(EventId event) const {
        return partitionPoint(size(), [&](std::size_t index) { return start(index) < event; });
    }
};

using ListRuns = std::vector<RowRun> (*)(const Trace&);
using ReadSample = void (*)(const Trace&, const RowRun&, std::size_t index, TableRow&);

/// Completes a definition. The rows of lanes come from `readInterval`, and all others from `readSample`.
TableDefinition mergedTable(TableDefinition table, ListRuns listRuns,
                            decltype(TableDefinition::readInterval) readInterval,
                            ReadSample readSample = nullptr);

/// One run for each thread's states.
std::vector<RowRun> stateRuns(const Trace& trace);

/// Adds `ts_ns` and `dur_ns`, and puts the row on its tracks.
inline void beginRow(TableRow& row, const Interval& interval, std::uint32_t cpu) {
    row.cpu = cpu;
    row.thread = interval.thread;
    row.add(interval.times.start, interval.times.length());
}

} // namespace wakeline
