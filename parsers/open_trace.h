#pragma once

#include "model/job.h"
#include "model/trace.h"

namespace wakeline {

/// Recognises a file by its content and loads it. Throws Cancelled, or an Error whose sentence names the
/// file.
std::shared_ptr<const Trace> openTrace(const std::string& path, Job& job);

} // namespace wakeline
