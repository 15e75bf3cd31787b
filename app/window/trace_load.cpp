#include "app/window/trace_load.h"

#include "parsers/open_trace.h"

namespace wakeline {

TraceLoad::TraceLoad(std::string path, unsigned threads)
    : path_(std::move(path)), job_(std::make_shared<Job>(threads)),
      result_(std::async(std::launch::async, [this] { return openTrace(path_, *job_); })) {}

TraceLoad::~TraceLoad() {
    job_->cancel();
}

} // namespace wakeline
