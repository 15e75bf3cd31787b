#pragma once

#include "app/files/time_arguments.h"
#include "model/base/job.h"
#include "model/cache/cache_folder.h"

#include <future>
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
    CachePolicy cache = {};
    std::string symbolFolder = {};
    /// Further files for the same timeline.
    std::vector<TraceFile> with = {};

    /// Throws what openTraces() throws.
    [[nodiscard]] Machines load(Job& job) const;
};

/// A trace that is being loaded on other threads. It needs no Qt, so it can start before the application
/// does.
class TraceLoad {
public:
    using Loader = std::function<Machines(const TraceRequest&, Job&)>;

    /// `threads` is as for Job.
    TraceLoad(TraceRequest request, unsigned threads, const Loader& load = &TraceRequest::load);
    /// One that leaves the window the processor that it needs meanwhile.
    static std::shared_ptr<TraceLoad> forWindow(TraceRequest request, unsigned threads);
    TraceLoad(const TraceLoad&) = delete;
    TraceLoad& operator=(const TraceLoad&) = delete;
    /// Cancels the load, and waits until it has stopped.
    ~TraceLoad() { job_->cancel(); }

    [[nodiscard]] const TraceRequest& request() const { return request_; }
    [[nodiscard]] const std::shared_ptr<Job>& job() const { return job_; }
    /// Call once. Throws what openTraces() throws.
    Machines wait() { return result_.get(); }
    /// Loads the trace's first events on the caller's thread, to show until the whole is there. Null if that
    /// is about to be so, or if they cannot be had.
    std::shared_ptr<const Trace> loadBeginning(Job& job) const;

private:
    TraceRequest request_;
    std::shared_ptr<Job> job_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::promise<void> ending_;
    std::shared_future<void> end_ = ending_.get_future();
    std::future<Machines> result_;
};

} // namespace wakeline
