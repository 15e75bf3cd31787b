#pragma once

#include "model/trace/trace.h"

#include <functional>

// What a partial load does to everything in a trace that refers to events.

namespace wakeline {

enum class Pruning : std::uint8_t {
    /// The trackers will go on, and may look at the last steps of each lane or change them.
    WhileTracking,
    Final
};

/// Drops the steps and samples that no row touching the events `inside` needs, and frees their memory.
/// Returns a measure of the work.
std::size_t pruneToPart(Trace& trace, EventRange inside, Pruning pruning);

/// Replaces each id in steps and samples, all of which need their events, with what `change` makes of it.
void changeNeededEvents(Trace& trace, const std::function<EventId(EventId)>& change);

} // namespace wakeline
