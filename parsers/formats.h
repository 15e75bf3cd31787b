#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/io/input_file.h"

// Tells from a file's first bytes which parser takes it, or why none does.

namespace wakeline {

/// How much of a file these functions need.
constexpr std::size_t headBytes = 64 << 10;

struct SourceOptions {
    /// With fewer than the file has, only the first records are opened, at a cost in step with that.
    std::uint64_t mostBytes = std::numeric_limits<std::uint64_t>::max();
    /// Where the user keeps the recorded programs; may be empty.
    std::string symbolFolder = {};
    /// One of MachineLinks::machinesInFile; empty for the first.
    std::string machine = {};
};

/// Throws Error, with the cause, if no parser takes the file.
std::shared_ptr<const TraceSource> openSource(std::unique_ptr<InputFile> file, Job& job,
                                              const SourceOptions& options);

/// Whether a file could be a trace. Unlike openSource(), it does not give any text the benefit of the doubt.
bool mayBeTrace(std::string_view head);

/// The refusal for a well-known format that is not read, and otherwise empty.
std::string whyForeign(std::string_view head);

/// Throws Error for binary data that a shell or a terminal has treated as text.
void refuseIfReencoded(std::string_view head);

} // namespace wakeline
