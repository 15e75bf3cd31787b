#pragma once

#include "parsers/io/cursor.h"
#include "parsers/tracedat/layout.h"

namespace wakeline::tracedat {

/// Reads what follows the preamble in version 7: sections in any order, which a chain of options points at.
void readVersion7(const InputFile& file, Cursor& cursor, Layout& layout);

} // namespace wakeline::tracedat
