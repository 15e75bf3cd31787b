#include "app/cli/json.h"

#include "model/tables/findings_table.h"
#include "model/trace/labels.h"

namespace wakeline {

Json jsonOf(const Trace& trace, const std::optional<Waker>& waker) {
    if (!waker)
        return {};
    return {
        {"context", waker->context == Context::Unknown ? Json() : Json(contextName(waker->context))},
        {"tid", tidOf(trace, waker->thread)},
        {"comm", waker->thread == noThread ? Json() : Json(trace.threadName(waker->thread, waker->event))},
        {"cpu", cpuOf(trace.origin(waker->event).cpu)},
        {"ts_ns", trace.events.time(waker->event)},
        {"description", labelOfWaker(trace, *waker)}};
}

Json jsonOf(const Trace& trace, const Wait& wait) {
    return {{"ts_ns", wait.times.start},
            {"dur_ns", wait.times.length()},
            {"tid", tidOf(trace, wait.thread)},
            {"comm", trace.threadName(wait.thread, wait.startEvent)},
            {"kind", wait.waker ? "wakeup" : "preempt"},
            {"prio", orNull(wait.priority)},
            {"cpu", orNull(wait.cpu)},
            {"complete", wait.complete},
            {"bound", wait.bound == Bound::None ? Json() : Json(boundName(wait.bound))},
            {"waker", jsonOf(trace, wait.waker)}};
}

Json jsonOf(const Trace& trace, const Finding& finding, std::size_t rank) {
    TableRow row;
    fillFindingRow(trace, finding, rank, row);
    Json json;
    for (const ColumnInfo& column : columnsOf(Table::Findings)) {
        const Cell& cell = row.cells[json.size()];
        json[column.name] = cell.isEmpty() ? Json() : cell.isNumber() ? Json(cell.integer) : Json(cell.text);
    }
    return json;
}

} // namespace wakeline
