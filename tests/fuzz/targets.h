#pragma once

#include "model/base/job.h"
#include "model/load/part_request.h"
#include "model/trace/trace.h"

#include <span>

namespace wakeline::fuzzing {

/// Takes any bytes, and returns whether they were accepted. A fault aborts, or throws.
struct Target {
    std::string_view name;
    bool (*run)(std::string_view input, unsigned threads);
};

std::span<const Target> targets();

/// An input of `lldb` is the description, and then the name and the bytes of each file. One of `print_format`
/// is a format file, a payload, kallsyms and printk formats. This stands between the pieces.
constexpr std::string_view pieceMark = "\n=8<=\n";

/// Loads a trace of any format from memory.
std::shared_ptr<const Trace> loadBytes(std::string_view bytes, Job& job, const PartRequest& request = {});

/// The trace on which `filter` runs, which is also a seed of `text`.
std::string_view sampleText();

} // namespace wakeline::fuzzing
