#pragma once

#include "app/files/time_window.h"
#include "model/base/job.h"

#include <memory>

namespace wakeline {

/// Which trace to load, and how much of it.
struct TraceRequest {
    std::string path;
    TimeWindow range = {};
    /// Only the range. That is also what is loaded if the whole does not fit in memory.
    bool isPart = false;

    /// Throws what openTrace() throws.
    [[nodiscard]] std::shared_ptr<const Trace> load(Job& job) const;
};

} // namespace wakeline
