#pragma once

#include "model/csv/export.h"

namespace wakeline {

/// exportCsv() for slices, waits, spans and states.
std::uint64_t exportIntervals(const Trace& trace, const ExportRequest& request, const ByteSink& sink,
                              Job& job);

} // namespace wakeline
