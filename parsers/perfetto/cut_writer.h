#pragma once

#include "model/export/cut.h"
#include "parsers/perfetto/recording.h"

namespace wakeline::perfetto {

/// The kernel's events are written anew, since a compact one makes no sense without those before it. The
/// other packets are copied.
void writeCut(const Recording& recording, const Cut& cut, Job& job);

} // namespace wakeline::perfetto
