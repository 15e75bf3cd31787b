#include "views/panels/event_rows.h"

#include "model/export/csv_stream.h"
#include "model/trace/labels.h"
#include "views/common/wording.h"

#include <algorithm>

namespace wakeline {

std::size_t EventRows::viewColumnOf(int column) {
    using enum EventColumn;
    constexpr std::array common{Index, Time, Cpu, Comm, Instance, Event};
    return column < EventRows::Details ? static_cast<std::size_t>(common[static_cast<std::size_t>(column)])
                                       : static_cast<std::size_t>(column) + 1;
}

EventRows::Row EventRows::rowOf(EventId event) const {
    if (!list_)
        return event +
               (std::ranges::upper_bound(trace_->gaps, event, {}, &Gap::nextEvent) - trace_->gaps.begin());
    const auto found =
        isInTimeOrder_ ? std::ranges::lower_bound(*list_, event) : std::ranges::find(*list_, event);
    return found != list_->end() && *found == event ? found - list_->begin() : -1;
}

EventRows::Row EventRows::firstRowFrom(EventId event) const {
    if (list_)
        return std::ranges::lower_bound(*list_, event) - list_->begin();
    return event == 0 ? 0 : rowOf(event - 1) + 1;
}

EventRows::Content EventRows::at(Row row) const {
    if (list_)
        return {nullptr, (*list_)[static_cast<std::size_t>(row)]};
    const std::vector<Gap>& gaps = trace_->gaps;
    const auto rowOfGap = [&](const Gap& gap) { return gap.nextEvent + (&gap - gaps.data()); };
    const auto gap = std::ranges::lower_bound(gaps, row, {}, rowOfGap);
    if (gap != gaps.end() && rowOfGap(*gap) == row)
        return {&*gap, 0};
    return {nullptr, static_cast<EventId>(row - (gap - gaps.begin()))};
}

std::string EventRows::text(Row row, int column, EventReader* reader) const {
    const Trace& trace = *trace_;
    const auto [gap, event] = at(row);
    const Origin origin = gap != nullptr ? gap->origin : trace.origin(event);
    switch (column) {
    case Index: return gap != nullptr ? "" : std::to_string(event);
    case Time: return trace.clock().time(gap != nullptr ? gap->times.end : trace.events.time(event));
    case Cpu: return origin.cpu == noCpu ? "" : std::to_string(origin.cpu);
    case Thread: return gap != nullptr ? "" : labelOfThread(trace, trace.emitter(event), event);
    case Instance: return trace.info().buffers[origin.buffer];
    case Name: return gap != nullptr ? "(gap)" : trace.source->typeName(trace.events.type(event));
    default: break;
    }
    if (gap != nullptr)
        return describe(trace, *gap).title.toStdString() + " since " +
               trace.clock().timeWithUnit(gap->times.start);
    return reader != nullptr ? view_.cell(*reader, event, viewColumnOf(column)).toString() : std::string();
}

std::uint64_t EventRows::writeCsv(const ByteSink& sink, Job& job) const {
    if (!list_)
        return exportCsv(*trace_, {}, sink, job);
    CsvStream csv(sink, false);
    for (const ColumnInfo& column : view_.columns())
        csv.text(column.name);
    csv.endRow();
    EventReader reader(*trace_);
    for (const EventId& event : *list_) {
        job.throwIfCancelled();
        for (std::size_t column = 0; column < view_.columns().size(); ++column)
            csv.cell(view_.cell(reader, event, column));
        csv.endRow();
        job.setProgress(static_cast<double>(&event - list_->data()) / static_cast<double>(list_->size()));
    }
    csv.flush();
    return list_->size();
}

} // namespace wakeline
