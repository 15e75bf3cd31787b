#include "app/files/trace_request.h"

#include "parsers/open_trace.h"

#include <unistd.h>

namespace wakeline {

Machines TraceRequest::load(Job& job) const {
    std::vector<TraceFile> files{{path, member}};
    files.insert(files.end(), with.begin(), with.end());
    if (isPart)
        return openTraces(files, {range, {}, symbolFolder}, job);
    try {
        return openTraces(files, {{}, cache, symbolFolder}, job);
    } catch (const OutOfMemory& error) {
        if (range.isWhole() ||
            std::ranges::count(files, "-", &TraceFile::path) != 0) // a pipe cannot be read again
            throw OutOfMemory(std::string(error.what()) +
                              " To load only a part, give --from, --to and --part.");
    }
    job.resetProgress();
    return openTraces(files, {range, {}, symbolFolder}, job);
}

TraceLoad::TraceLoad(TraceRequest request, unsigned threads, const Loader& load)
    : request_(std::move(request)), job_(std::make_shared<Job>(threads)),
      result_(std::async(std::launch::async, [this, load] {
          ending_.set_value_at_thread_exit();
          return load(request_, *job_);
      })) {}

std::shared_ptr<TraceLoad> TraceLoad::forWindow(TraceRequest request, unsigned threads) {
    return std::make_shared<TraceLoad>(std::move(request), threads, [](const TraceRequest& asked, Job& job) {
        constexpr int niceness = 5;
        std::ignore = nice(niceness); // on Linux, of this thread and those that it starts
        return asked.load(job);
    });
}

std::shared_ptr<const Trace> TraceLoad::loadBeginning(Job& job) const {
    using namespace std::chrono_literals;
    // A picture that is replaced as soon as it is shown would only flicker.
    const auto isAboutToEnd = [this] {
        const double done = job_->progress();
        return end_.wait_until(start_ + 30ms) == std::future_status::ready ||
               (std::chrono::steady_clock::now() - start_) * (1 - done) < 100ms * done;
    };
    if (request_.isPart || !request_.with.empty() || isAboutToEnd())
        return nullptr;
    std::shared_ptr<const Trace> beginning = openBeginning(request_.path, job, request_.member);
    return isAboutToEnd() ? nullptr : beginning;
}

} // namespace wakeline
