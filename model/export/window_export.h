#pragma once

#include "model/export/export.h"

namespace wakeline {

// OLD: goes when the window uses writeRanges().
using NamedWindow = NamedRange;
inline std::uint64_t exportWindows(const Trace& trace, const ExportRequest& request,
                                   const std::vector<NamedWindow>& windows, const ByteSink& bytes, Job& job) {
    CsvSink sink(bytes, request.verbatim);
    return writeRanges(ChosenRows(trace, request, job), windows, sink, job);
}

} // namespace wakeline
