#pragma once

#include "parsers/ftrace/kernel.h"

namespace wakeline::ftrace {

/// Prints a `bprint` event: a format string over the arguments that trace_printk() packed. Returns false, and
/// leaves `out` as it was, if they do not fit each other.
bool appendPackedPrintf(std::string_view formatText, std::string_view bytes, const Kernel& kernel,
                        std::string& out);

} // namespace wakeline::ftrace
