#pragma once

#include "model/csv/export.h"

namespace wakeline {

/// exportCsv() for the events table.
std::uint64_t exportEvents(const Trace& trace, const ExportRequest& request, const ByteSink& sink, Job& job);

} // namespace wakeline
