#pragma once

#include "model/base/job.h"
#include "model/trace/trace.h"

namespace wakeline {

/// Summarises every lane of a trace, and counts its waits while their times are at hand.
///
/// A lane's steps point all over the event table, so one lane after another would miss the cache at nearly
/// every step. This takes the blocks of all lanes in order of time instead, and reads the table once.
void sweepLanes(Trace& trace, Job& job);

} // namespace wakeline
