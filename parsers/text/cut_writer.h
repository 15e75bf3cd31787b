#pragma once

#include "model/export/cut.h"
#include "parsers/text/text_index.h"

namespace wakeline::text {

/// Copies the header and the window's own lines, as plain text.
void writeCut(const TextIndex& index, const Cut& cut, Job& job);

} // namespace wakeline::text
