#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/io/input_file.h"

// trace-cmd's trace.dat, file versions 6 and 7.

namespace wakeline::tracedat {

bool recognises(std::string_view head);
std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, Job& job);

} // namespace wakeline::tracedat
