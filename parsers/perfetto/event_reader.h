#pragma once

#include "parsers/perfetto/recording.h"

namespace wakeline::perfetto {

/// Reads records back. It keeps each stream's latest run decoded, so that reading in time order is quick.
std::unique_ptr<RecordReader> makeEventReader(const Recording& recording);

} // namespace wakeline::perfetto
