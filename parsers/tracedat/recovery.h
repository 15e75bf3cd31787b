#pragma once

#include "parsers/tracedat/layout.h"

namespace wakeline::tracedat {

/// Finds each CPU's data between `start` and `end`, in a version 7 data section whose table of CPUs is gone,
/// and adds the buffer to `layout` with a warning. The CPUs are numbered from the kernel's statistics.
void recoverBuffer(const InputFile& file, std::uint64_t start, std::uint64_t end, bool isCompressed,
                   Layout& layout);

} // namespace wakeline::tracedat
