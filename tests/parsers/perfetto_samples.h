#pragma once

#include "tests/parsers/perfetto_writer.h"

namespace wakeline::testing {

/// A ClockSnapshot packet, from clocks and their readings.
Proto snapshot(const std::map<int, Timestamp>& readings);

/// Compact scheduling on two CPUs, with markers.
std::string mixedTrace();
/// One ftrace event of each unusual form, at times 1, 2, 3...
std::string assortedEvents();
/// What the SDK writes: interned names, an incremental clock, and descriptors that come late.
std::string trackEvents();
/// A sample with a stack, of which one frame was named afterwards; one with none; and a loss.
std::string profiledTrace();

} // namespace wakeline::testing
