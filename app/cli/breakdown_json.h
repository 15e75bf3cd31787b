#pragma once

#include "app/cli/json.h"
#include "model/analysis/breakdown.h"

namespace wakeline {

/// The keys `parts` and `spans`.
Json jsonOfBreakdown(const Trace& trace, const Breakdown& breakdown);
Json jsonOfCall(const Trace& trace, const CallExplanation& explanation);

} // namespace wakeline
