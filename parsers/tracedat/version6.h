#pragma once

#include "parsers/io/cursor.h"
#include "parsers/tracedat/layout.h"

namespace wakeline::tracedat {

/// Reads what follows the preamble in version 6: blocks in a fixed order, then a table of CPUs.
void readVersion6(const InputFile& file, Cursor& cursor, Layout& layout);

} // namespace wakeline::tracedat
