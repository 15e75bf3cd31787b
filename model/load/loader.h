#pragma once

#include "model/base/job.h"
#include "model/load/part_request.h"
#include "model/trace/trace.h"

namespace wakeline {

/// Decodes all of `source` on the job's threads and builds the model. `known` is what is wrong with the
/// file's wrapping. Throws Error, std::bad_alloc or Cancelled.
std::shared_ptr<const Trace> buildTrace(const std::string& path,
                                        const std::shared_ptr<const TraceSource>& source,
                                        const Diagnostics& known, const PartRequest& request, Job& job);

/// The same trace as if sched_waking had not been recorded, so that its waits start at sched_wakeup.
std::shared_ptr<const Trace> rebuildWithoutWakings(const Trace& trace, Job& job);

} // namespace wakeline
