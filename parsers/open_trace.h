#pragma once

#include "model/base/job.h"
#include "model/load/load_window.h"
#include "model/trace/trace.h"
#include "parsers/io/input_file.h"

namespace wakeline {

/// Recognises a file by its content and loads it. Throws Cancelled, or an Error whose sentence names the
/// file. That Error may be an OutOfMemory or a FileChanged.
std::shared_ptr<const Trace> openTrace(const std::string& path, Job& job);
/// Loads only a part. It reads the whole file, but its memory follows the size of the part.
std::shared_ptr<const Trace> openTrace(const std::string& path, const LoadWindow& window, Job& job);

/// The same for input that is open already. Its Errors give the cause alone.
std::shared_ptr<const Trace> readTrace(std::unique_ptr<InputFile> file, Job& job,
                                       const LoadWindow& window = {});

} // namespace wakeline
