#pragma once

#include "model/source/trace_source.h"

namespace wakeline {

/// The same events, `offset` later.
std::shared_ptr<const TraceSource> shiftedSource(std::shared_ptr<const TraceSource> source, Duration offset);

} // namespace wakeline
