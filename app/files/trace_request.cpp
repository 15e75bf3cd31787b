#include "app/files/trace_request.h"

#include "parsers/open_trace.h"

namespace wakeline {

std::shared_ptr<const Trace> TraceRequest::load(Job& job) const {
    if (isPart)
        return openTrace(path, range, job, member);
    try {
        return openTrace(path, {}, job, member);
    } catch (const OutOfMemory& error) {
        if (range.isWhole() || path == "-") // a pipe cannot be read again
            throw OutOfMemory(std::string(error.what()) +
                              " To load only a part, give --from, --to and --part.");
    }
    job.resetProgress();
    return openTrace(path, range, job, member);
}

TraceLoad::TraceLoad(TraceRequest request, unsigned threads)
    : request_(std::move(request)), job_(std::make_shared<Job>(threads)),
      result_(std::async(std::launch::async, [this] { return request_.load(*job_); })) {}

} // namespace wakeline
