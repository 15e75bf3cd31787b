#pragma once

#include "model/trace/trace.h"

// Which steps and samples a partial load keeps.

namespace wakeline {

enum class Pruning : std::uint8_t {
    /// The trackers will go on, and may look at the last steps of each lane or change them.
    WhileTracking,
    Final
};

/// Drops the steps and samples that no row touching the events `inside` needs, and frees their memory.
/// Returns a measure of the work.
std::size_t pruneToPart(Trace& trace, EventRange inside, Pruning pruning);

} // namespace wakeline
