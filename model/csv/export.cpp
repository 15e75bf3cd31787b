#include "model/csv/export.h"

#include "model/csv/event_export.h"
#include "model/csv/interval_export.h"

namespace wakeline {

std::uint64_t exportCsv(const Trace& trace, const ExportRequest& request, const ByteSink& sink, Job& job) {
    return request.table == Table::Events ? exportEvents(trace, request, sink, job)
                                          : exportIntervals(trace, request, sink, job);
}

} // namespace wakeline
