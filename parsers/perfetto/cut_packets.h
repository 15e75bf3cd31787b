#pragma once

#include "model/export/cut.h"
#include "parsers/perfetto/packet_reader.h"
#include "parsers/perfetto/recording.h"

namespace wakeline::perfetto {

/// Writes the packets that hold the window's events, apart from the kernel's, and those that describe the
/// machine. Of the rest it keeps what later packets of their sequences build on.
void copyOtherPackets(const Recording& recording, const Cut& cut, Job& job);

} // namespace wakeline::perfetto
