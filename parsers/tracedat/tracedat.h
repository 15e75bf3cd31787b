#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/io/input_file.h"

// trace-cmd's trace.dat, file versions 6 and 7.

namespace wakeline::tracedat {

/// Opens text that was taken out of the file, which `known` describes.
using TextOpener = std::shared_ptr<const TraceSource> (*)(std::unique_ptr<InputFile> text, SourceInfo known,
                                                          Job& job);

bool recognises(std::string_view head);
/// A latency tracer leaves text in place of binary events, and that goes to `openText`. Of each CPU's pages
/// it takes `mostBytes`.
std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, TextOpener openText,
                                        std::uint64_t mostBytes, Job& job);

} // namespace wakeline::tracedat
