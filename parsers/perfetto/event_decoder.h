#pragma once

#include "parsers/perfetto/recording.h"

namespace wakeline::perfetto {

/// Turns runs of bundles, and stretches of track events, into facts.
std::unique_ptr<ChunkDecoder> makeEventDecoder(const Recording& recording, Dictionaries& dictionaries);

} // namespace wakeline::perfetto
