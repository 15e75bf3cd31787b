#pragma once

#include "model/base/job.h"
#include "model/source/diagnostics.h"
#include "parsers/io/input_file.h"

namespace wakeline {

/// Whether a file starts like compressed data or an archive. Only unpacking it would tell if it holds a
/// trace.
bool isPacked(std::string_view head);

/// Takes off the compression and the archives that may be around any format, and returns the trace's own
/// bytes. `member` is as for openTrace(). Throws Error, which may be a SeveralTraces.
std::unique_ptr<InputFile> unwrapArchives(std::unique_ptr<InputFile> file, std::string_view member,
                                          Diagnostics& diagnostics, Job& job);

} // namespace wakeline
