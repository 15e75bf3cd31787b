#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/io/input_file.h"

namespace wakeline::perf {

bool recognises(std::string_view head);
/// It reads the first records, in step with `mostBytes`, and the formats that follow all of them.
std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, std::uint64_t mostBytes, Job& job);

} // namespace wakeline::perf
