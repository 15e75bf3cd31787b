#pragma once

#include "model/export/cut.h"
#include "parsers/perf/recording.h"

namespace wakeline::perf {

/// Writes the text of `perf script --ns -F +pid`, with switch, task and lost records, and with the symbols
/// that are at hand.
void writeCut(const Recording& recording, const Cut& cut, Job& job);

} // namespace wakeline::perf
