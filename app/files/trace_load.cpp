#include "app/files/trace_load.h"

namespace wakeline {

TraceLoad::TraceLoad(TraceRequest request, unsigned threads)
    : request_(std::move(request)), job_(std::make_shared<Job>(threads)),
      result_(std::async(std::launch::async, [this] { return request_.load(*job_); })) {}

TraceLoad::~TraceLoad() {
    job_->cancel();
}

} // namespace wakeline
