#pragma once

#include "model/export/cut.h"
#include "parsers/tracedat/recording.h"

namespace wakeline::tracedat {

/// Writes version 7 with zstd, in which a kernel's symbols and formats take a sixth of the room. The header
/// says where the file's parts lie, so the compressed events are held in memory until all are there.
void writeCut(const Recording& recording, const Cut& cut, Job& job);

} // namespace wakeline::tracedat
