#include "model/tables/table.h"

namespace wakeline {
namespace {

/// Fills a row's cells from the left.
class RowFiller {
public:
    RowFiller(const Trace& trace, const Interval& interval, std::uint32_t cpu, TableRow& row)
        : trace_(trace), interval_(interval), next_(row.cells.data()) {
        row.cpu = cpu;
        row.thread = interval.thread;
        number(interval.times.start).number(interval.times.length());
    }

    RowFiller& cell(const Cell& value) {
        *next_++ = value;
        return *this;
    }
    RowFiller& number(std::optional<std::int64_t> value) {
        return cell(value ? Cell::ofInteger(*value) : Cell());
    }
    RowFiller& text(std::string_view value) { return cell(Cell::ofText(value)); }
    RowFiller& tid(ThreadId thread) {
        return cell(thread == noThread ? Cell() : cellOfTid(trace_.threads[thread].tid));
    }
    RowFiller& tidAndComm() {
        return tid(interval_.thread).text(trace_.threadName(interval_.thread, interval_.startEvent));
    }
    RowFiller& complete() { return number(interval_.complete ? 1 : 0); }

private:
    const Trace& trace_;
    const Interval& interval_;
    Cell* next_;
};

void fillSliceRow(const Trace& trace, const Slice& slice, TableRow& row) {
    RowFiller filler(trace, slice, slice.cpu, row);
    filler.number(slice.cpu).tidAndComm().number(slice.priority).text(slice.endState).complete();
}

void fillWaitRow(const Trace& trace, const Wait& wait, TableRow& row) {
    const Waker waker = wait.waker.value_or(Waker());
    RowFiller filler(trace, wait, wait.cpu.value_or(noCpu), row);
    filler.tidAndComm().number(wait.priority).text(wait.waker ? "wakeup" : "preempt").number(wait.cpu);
    filler.tid(waker.thread).text(contextName(waker.context)).complete().text(boundName(wait.bound));
}

void fillSpanRow(const Trace& trace, const Span& span, TableRow& row) {
    Tid pid = span.track != nullptr ? span.track->pid : unknownTid;
    if (pid == unknownTid && span.thread != noThread) {
        const Thread& owner = trace.threads[span.thread];
        pid = owner.claimedPid != unknownTid ? owner.claimedPid : owner.pid;
    }
    RowFiller filler(trace, span, span.track != nullptr ? span.track->cpu : noCpu, row);
    filler.tid(span.thread).cell(cellOfTid(pid)).text(span.name).number(span.depth);
    filler.text(spanKindName(span.kind)).complete().cell(cellOfCpu(row.cpu));
    filler.text(span.track != nullptr ? std::string_view(span.track->title) : std::string_view());
}

void fillStateRow(const Trace& trace, IntervalRef ref, TableRow& row) {
    const State state = stateAt(trace, ref.lane.owner, ref.index);
    const bool isOnCpu = state.phase == Phase::Running;
    RowFiller filler(trace, state, isOnCpu ? trace.origin(state.startEvent).cpu : noCpu, row);
    filler.tidAndComm().text(state.name).complete();
    if (const BlockedReason* reason = blockedReasonOf(trace, ref.lane.owner, ref.index))
        filler.text(trace.strings.names[reason->function]).number(reason->isForIo ? 1 : 0);
    else
        filler.cell({}).cell({});
}

std::vector<ColumnInfo> columnsCalled(std::initializer_list<std::string_view> names) {
    constexpr std::array<std::string_view, 12> texts{"bound",   "comm",      "event", "instance",
                                                     "details", "end_state", "kind",  "waker_context",
                                                     "name",    "track",     "state", "blocked_function"};
    std::vector<ColumnInfo> columns;
    for (const std::string_view name : names) {
        using enum ColumnInfo::Type;
        const bool isText = std::ranges::find(texts, name) != texts.end();
        columns.push_back({std::string(name), isText ? Text : name == "value" ? Number : Integer});
    }
    return columns;
}

} // namespace

const std::vector<ColumnInfo>& columnsOf(Table table) {
    static const std::array<std::vector<ColumnInfo>, tableNames.size()> columns{
        columnsCalled({"index", "ts_ns", "cpu", "tid", "comm", "event", "instance", "details"}),
        columnsCalled({"ts_ns", "dur_ns", "cpu", "tid", "comm", "prio", "end_state", "complete"}),
        columnsCalled({"ts_ns", "dur_ns", "tid", "comm", "prio", "kind", "cpu", "waker_tid", "waker_context",
                       "complete", "bound"}),
        columnsCalled({"ts_ns", "dur_ns", "tid", "pid", "name", "depth", "kind", "complete", "cpu", "track"}),
        columnsCalled({"ts_ns", "dur_ns", "tid", "comm", "state", "complete", "blocked_function", "io_wait"}),
        columnsCalled({"ts_ns", "track", "value", "pid", "cpu"}),
        columnsCalled(
            {"tid", "pid", "comm", "running_ns", "waiting_ns", "blocked_ns", "switches", "migrations"})};
    return columns[static_cast<std::size_t>(table)];
}

std::optional<std::size_t> findColumn(std::span<const ColumnInfo> columns, std::string_view name) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (columns[index].name == name)
            return index;
    }
    return std::nullopt;
}

std::optional<std::size_t> findColumnOrShortName(std::span<const ColumnInfo> columns, std::string_view name) {
    if (const auto column = findColumn(columns, name))
        return column;
    return findColumn(columns, name == "pid" ? std::string("tid") : std::string(name).append("_ns"));
}

bool readIntervalRow(const Trace& trace, Table table, IntervalRef ref, TableRow& row) {
    if (!isRow(trace, ref))
        return false;
    const bool isState = ref.lane.kind == LaneRef::Kind::States;
    if (table == Table::Slices && ref.lane.kind == LaneRef::Kind::Slices) {
        fillSliceRow(trace, sliceAt(trace, ref.lane.owner, ref.index), row);
    } else if (table == Table::Spans && ref.lane.holdsSpans()) {
        fillSpanRow(trace, spanAt(trace, ref), row);
    } else if (table == Table::States && isState) {
        fillStateRow(trace, ref, row);
    } else {
        const auto wait =
            table == Table::Waits && isState ? waitAt(trace, ref.lane.owner, ref.index) : std::nullopt;
        if (!wait)
            return false;
        fillWaitRow(trace, *wait, row);
    }
    return true;
}

} // namespace wakeline
