#pragma once

#include "model/filter/hit_set.h"
#include "model/trace/trace.h"
#include "views/common/time_scale.h"

namespace wakeline {

/// The pixel columns of `scale` that hold a hit, at most one for every `spacing` pixels. The cost follows the
/// width, however many hits there are.
std::vector<int> hitColumns(const Trace& trace, const HitSet& hits, const TimeScale& scale, int spacing);

} // namespace wakeline
