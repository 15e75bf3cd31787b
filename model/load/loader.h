#pragma once

#include "model/base/job.h"
#include "model/load/part_request.h"
#include "model/trace/trace.h"

namespace wakeline {

/// Gives each attempt at a load the store for its columns.
using StoreMaker = std::function<std::shared_ptr<SlabStore>()>;

/// Decodes all of `source` on the job's threads and builds the model. `known` is what is wrong with the
/// file's wrapping. Throws Error, std::bad_alloc or Cancelled.
std::shared_ptr<Trace> buildTrace(const std::string& path, const std::shared_ptr<const TraceSource>& source,
                                  const Diagnostics& known, const PartRequest& request, Job& job,
                                  const StoreMaker& makeStore = {});

/// The model of the first events alone, which takes a few milliseconds whatever follows them. It has no
/// diagnostics, since only the whole can tell what is wrong. Throws what buildTrace() throws.
std::shared_ptr<const Trace> buildBeginning(const std::string& path,
                                            const std::shared_ptr<const TraceSource>& source, Job& job);

/// The same trace as if sched_waking had not been recorded, so that its waits start at sched_wakeup.
std::shared_ptr<const Trace> rebuildWithoutWakings(const Trace& trace, Job& job);

} // namespace wakeline
