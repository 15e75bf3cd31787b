#pragma once

#include "model/base/job.h"
#include "model/trace/trace.h"

namespace wakeline {

/// Summarises the CPUs' lanes and all that are long, and leaves the rest to their first use. Returns how long
/// each thread ran.
///
/// A lane's steps point all over the event table, so one lane after another would miss the cache at nearly
/// every step. This takes the blocks of all lanes in order of time instead, and reads the table once.
std::vector<Duration> sweepLanes(Trace& trace, Job& job);

} // namespace wakeline
