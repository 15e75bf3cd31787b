#pragma once

#include "model/base/job.h"
#include "model/trace/trace.h"

namespace wakeline {

/// The last stage of a load: summarises every lane, ranks the longest waits and orders the processes.
void buildIndexes(Trace& trace, Job& job);

} // namespace wakeline
