#pragma once

#include "app/files/trace_request.h"
#include "model/base/job.h"
#include "model/trace/trace.h"

#include <future>

namespace wakeline {

/// A trace that is being loaded on other threads. It needs no Qt, so it can start before the application
/// does.
class TraceLoad {
public:
    /// `threads` is as for Job.
    TraceLoad(TraceRequest request, unsigned threads);
    TraceLoad(const TraceLoad&) = delete;
    TraceLoad& operator=(const TraceLoad&) = delete;
    /// Cancels the load, and waits until it has stopped.
    ~TraceLoad();

    [[nodiscard]] const TraceRequest& request() const { return request_; }
    [[nodiscard]] const std::shared_ptr<Job>& job() const { return job_; }
    /// Call once. Throws what openTrace() throws.
    std::shared_ptr<const Trace> wait() { return result_.get(); }

private:
    TraceRequest request_;
    std::shared_ptr<Job> job_;
    std::future<std::shared_ptr<const Trace>> result_;
};

} // namespace wakeline
