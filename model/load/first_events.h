#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"

namespace wakeline {

/// A source that ends, in all its streams at one time, after enough events to fill a screen.
std::shared_ptr<const TraceSource> firstEventsOf(const std::shared_ptr<const TraceSource>& whole, Job& job);

} // namespace wakeline
