#pragma once

#include "model/export/export.h"
#include "model/filter/event_filter.h"
#include "model/tables/event_view.h"

namespace wakeline {

/// exportCsv() for the events table. `filter` may be null.
std::uint64_t exportEvents(const Trace& trace, const EventView& view, const EventFilter* filter,
                           const ExportRequest& request, const ByteSink& sink, Job& job);

} // namespace wakeline
