#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/io/input_file.h"

// Traces as text: the kernel's own, `trace-cmd report`, systrace and `perf script`.
//
// A first pass reads every line's header to learn the CPUs, event types, names and losses (text_index.h). A
// second turns lines into events (line_decoder.h). Both run in parallel, and payloads stay in the file.

namespace wakeline::text {

/// Takes whatever is not binary, since a note of any length may precede the events.
bool recognises(std::string_view head);
/// Whether the head of such a file holds an event, or promises some.
bool startsLikeTrace(std::string_view head);
std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> file, const std::string& machine,
                                        Job& job);

/// For text that was taken out of another format, which `known` describes.
std::shared_ptr<const TraceSource> openEmbedded(std::unique_ptr<InputFile> file, SourceInfo known, Job& job);

} // namespace wakeline::text
