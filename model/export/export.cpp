#include "model/export/export.h"

#include "model/export/csv_stream.h"
#include "model/export/event_export.h"
#include "model/filter/row_filter.h"
#include "model/tables/row_cursor.h"

namespace wakeline {
namespace {

bool isOnTracks(const Trace& trace, const TableRow& row, const TrackSet& tracks) {
    return tracks.has(row.cpu, row.thread) ||
           (row.process != noProcess &&
            std::ranges::any_of(trace.processes[row.process].threads,
                                [&](ThreadId thread) { return tracks.threads.contains(thread); }));
}

std::uint64_t exportRows(const Trace& trace, const ExportRequest& request, const ByteSink& sink, Job& job) {
    const RowFilter filter(request.filter, trace, request.table);
    const std::vector<ColumnInfo>& columns = columnsOf(request.table);
    CsvStream csv(sink, request.verbatim);
    for (const ColumnInfo& column : columns)
        csv.text(column.name);
    csv.endRow();

    std::uint64_t rows = 0;
    const auto cursor = RowCursor::open(trace, request.table, request.window, job);
    while (const TableRow* row = cursor->next()) {
        job.setProgress(cursor->progress());
        if ((request.tracks && !isOnTracks(trace, *row, *request.tracks)) || !filter.matches(*row))
            continue;
        for (const Cell& cell : std::span(row->cells).first(columns.size()))
            csv.cell(cell);
        csv.endRow();
        ++rows;
    }
    csv.flush();
    return rows;
}

} // namespace

std::uint64_t exportCsv(const Trace& trace, const ExportRequest& request, const ByteSink& sink, Job& job) {
    if (request.table != Table::Events)
        return exportRows(trace, request, sink, job);
    if (request.filter.empty() && request.eventName.empty())
        return exportEvents(trace, EventView(), nullptr, request, sink, job);
    return exportCsv(EventCatalog(trace, job), request, sink, job);
}

std::uint64_t exportCsv(const EventCatalog& catalog, const ExportRequest& request, const ByteSink& sink,
                        Job& job) {
    if (request.table != Table::Events)
        return exportRows(catalog.trace(), request, sink, job);
    const EventFilter filter(request.filter, catalog);
    return exportEvents(catalog.trace(), EventView(catalog, request.eventName, request.window), &filter,
                        request, sink, job);
}

} // namespace wakeline
