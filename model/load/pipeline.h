#pragma once

#include "model/base/job.h"
#include "model/load/fact_dispatcher.h"
#include "model/load/part_request.h"
#include "model/trace/trace.h"

namespace wakeline {

/// Fills an empty trace's events, lanes, threads and gaps from its source. May throw NeedsSurvey or
/// StatesAreShifted, if the reading does not allow for that.
///
/// Events flow through three stages in batches small enough to stay in cache:
///
///     decode chunks (parallel) -> sort a stretch of time into the event table (parallel) -> track (in order)
///
/// A worker takes its own batch through all three while the next worker collects the next, because moving
/// events between cores costs about as much as decoding them. Only a worker with nothing else to do helps
/// with another's. Where batches are cut depends on timing, but the order of events does not.
void runPipeline(Trace& trace, const Reading& reading, const PartRequest& request, Job& job);

} // namespace wakeline
