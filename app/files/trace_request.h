#pragma once

#include "app/files/time_arguments.h"
#include "model/base/job.h"

#include <memory>

namespace wakeline {

/// Which trace to load, and how much of it.
struct TraceRequest {
    std::string path;
    TimeArguments range = {};
    /// Only the range. That is also what is loaded if the whole does not fit in memory.
    bool isPart = false;
    /// Which file of an archive. It may be empty if that holds only one trace.
    std::string member = {};

    /// Throws what openTrace() throws.
    [[nodiscard]] std::shared_ptr<const Trace> load(Job& job) const;
};

} // namespace wakeline
