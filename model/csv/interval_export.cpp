#include "model/csv/interval_export.h"

#include "model/csv/csv_writer.h"
#include "model/rows.h"

#include <queue>
#include <tuple>

namespace wakeline {
namespace {

constexpr std::size_t flushBytes = 1 << 18;

std::vector<LaneRef> lanesOf(const Trace& trace, Table table) {
    std::vector<LaneRef> lanes;
    if (table == Table::Slices) {
        for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu)
            lanes.push_back(LaneRef::slices(cpu));
        return lanes;
    }
    if (table == Table::Spans)
        return spanLanesOf(trace);
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread)
        lanes.push_back(LaneRef::states(thread));
    return lanes;
}

std::optional<Tid> known(Tid tid) {
    return tid == unknownTid ? std::nullopt : std::optional(tid);
}

class IntervalWriter {
public:
    IntervalWriter(const Trace& trace, const ExportRequest& request, CsvWriter& csv)
        : trace_(trace), request_(request), csv_(csv) {}

    void writeHeader() {
        csv_.texts({"ts_ns", "dur_ns"});
        if (request_.table == Table::Slices)
            csv_.texts({"cpu", "tid", "comm", "prio", "end_state"});
        else if (request_.table == Table::Waits)
            csv_.texts({"tid", "comm", "prio", "kind", "cpu", "waker_tid", "waker_context"});
        else if (request_.table == Table::Spans)
            csv_.texts({"tid", "pid", "name", "depth", "kind"});
        else
            csv_.texts({"tid", "comm", "state"});
        csv_.text("complete").endRow();
    }

    /// Returns whether the interval is a row of the request.
    bool write(IntervalRef ref) {
        if (!isRow(trace_, ref))
            return false;
        if (request_.table == Table::Slices)
            return write(sliceAt(trace_, ref.lane.owner, ref.index));
        if (request_.table == Table::Spans)
            return write(spanAt(trace_, ref));
        if (request_.table == Table::States)
            return write(stateAt(trace_, ref.lane.owner, ref.index));
        const std::optional<Wait> wait = waitAt(trace_, ref.lane.owner, ref.index);
        return wait && write(*wait);
    }

private:
    bool write(const Slice& slice) {
        if (!begin(slice, slice.cpu))
            return false;
        csv_.number(slice.cpu);
        thread(slice).number(slice.priority).text(slice.endState);
        return end(slice);
    }

    bool write(const Wait& wait) {
        if (!begin(wait, wait.cpu))
            return false;
        thread(wait).number(wait.priority).text(wait.waker ? "wakeup" : "preempt").number(wait.cpu);
        const Waker waker = wait.waker.value_or(Waker());
        csv_.number(known(waker.thread == noThread ? unknownTid : trace_.threads[waker.thread].tid));
        csv_.text(contextName(waker.context));
        return end(wait);
    }

    bool write(const Span& span) {
        const bool isOnCpu = span.track != nullptr && span.track->cpu != noCpu;
        if (!begin(span, isOnCpu ? std::optional(span.track->cpu) : std::nullopt))
            return false;
        const Thread* owner = span.thread == noThread ? nullptr : &trace_.threads[span.thread];
        Tid pid = span.track != nullptr ? span.track->pid : unknownTid;
        if (pid == unknownTid && owner != nullptr)
            pid = owner->claimedPid != unknownTid ? owner->claimedPid : owner->pid;
        csv_.number(known(owner != nullptr ? owner->tid : unknownTid)).number(known(pid));
        csv_.text(span.name).number(span.depth).text(spanKindName(span.kind));
        return end(span);
    }

    bool write(const State& state) {
        const bool isOnCpu = state.phase == Phase::Running;
        if (!begin(state, isOnCpu ? std::optional(trace_.origin(state.startEvent).cpu) : std::nullopt))
            return false;
        thread(state).text(state.name);
        return end(state);
    }

    bool begin(const Interval& interval, std::optional<std::uint32_t> cpu) {
        if (request_.tracks && !request_.tracks->has(cpu, interval.thread))
            return false;
        csv_.number(interval.times.start).number(interval.times.length());
        return true;
    }
    CsvWriter& thread(const Interval& interval) {
        return csv_.number(trace_.threads[interval.thread].tid)
            .text(trace_.threadName(interval.thread, interval.startEvent));
    }
    bool end(const Interval& interval) {
        csv_.flag(interval.complete).endRow();
        return true;
    }

    const Trace& trace_;
    const ExportRequest& request_;
    CsvWriter& csv_;
};

/// A lane's next interval. The earliest comes out of the heap first.
struct Cursor {
    EventId start;
    IntervalRef ref;

    bool operator<(const Cursor& other) const {
        return std::tie(other.start, other.ref.lane) < std::tie(start, ref.lane);
    }
};

} // namespace

std::uint64_t exportIntervals(const Trace& trace, const ExportRequest& request, const ByteSink& sink,
                              Job& job) {
    const EventRange events = trace.events.within(request.window);
    std::priority_queue<Cursor> cursors;
    const auto enqueue = [&](IntervalRef ref) {
        const Lane& lane = laneOf(trace, ref.lane);
        if (ref.index < lane.size() && lane[ref.index].event < events.last)
            cursors.push({lane[ref.index].event, ref});
    };
    for (const LaneRef lane : lanesOf(trace, request.table))
        enqueue({lane, laneOf(trace, lane).firstEndingFrom(events.first)});

    CsvWriter csv(request.verbatim);
    IntervalWriter writer(trace, request, csv);
    writer.writeHeader();
    std::uint64_t rows = 0;
    while (!cursors.empty()) {
        job.throwIfCancelled();
        const Cursor cursor = cursors.top();
        cursors.pop();
        enqueue({cursor.ref.lane, cursor.ref.index + 1});
        rows += writer.write(cursor.ref) ? 1U : 0U;
        if (cursor.start > events.first)
            job.setProgress(static_cast<double>(cursor.start - events.first) / events.size());
        if (csv.bytes().size() >= flushBytes) {
            sink(csv.bytes());
            csv.clear();
        }
    }
    sink(csv.bytes());
    return rows;
}

} // namespace wakeline
