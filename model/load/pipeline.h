#pragma once

#include "model/job.h"
#include "model/load/survey.h"
#include "model/trace.h"

namespace wakeline {

/// Fills an empty trace's events, lanes, threads and gaps from its source. May throw NeedsSurvey if `survey`
/// is null.
///
/// Events flow through three stages in batches small enough to stay in cache:
///
///     decode chunks (parallel) -> sort a stretch of time into the event table (parallel) -> track (in order)
///
/// Every worker takes whichever stage has work, the latest first, so the stages overlap and the serial one
/// never waits behind the others. Where batches are cut depends on timing, but the order of events does not.
void runPipeline(Trace& trace, const Survey* survey, Job& job);

} // namespace wakeline
