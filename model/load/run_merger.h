#pragma once

#include "model/source/facts.h"

#include <span>
#include <vector>

namespace wakeline {

/// Events in time order.
using Run = std::span<const DecodedEvent>;

/// Merges runs, none of them empty, into one order. Equal times keep the order of the runs.
///
/// It is a tree of losers. An event's time and run share one 64-bit key, so each match is a minimum and a
/// maximum, with no branch to mispredict.
void mergeRuns(std::span<const Run> runs, std::vector<const DecodedEvent*>& order);

} // namespace wakeline
