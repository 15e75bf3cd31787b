#pragma once

#include "parsers/open_trace.h"

namespace wakeline::testing {

/// The first machine of one file.
inline std::shared_ptr<const Trace> openTrace(const std::string& path, Job& job,
                                              const OpenOptions& options = {},
                                              const std::string& member = {}) {
    const TraceFile file{path, member};
    return openTraces({&file, 1}, options, job).front();
}

} // namespace wakeline::testing
