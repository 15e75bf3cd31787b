#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/io/input_file.h"

namespace wakeline::perfetto {

bool recognises(std::string_view head);
std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, const std::string& machine,
                                        Job& job);

} // namespace wakeline::perfetto
