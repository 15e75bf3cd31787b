#pragma once

#include "model/filter/hit_set.h"
#include "model/trace/trace.h"
#include "views/common/time_scale.h"

#include <QString>

namespace wakeline {

/// Round times to mark on an axis. Full time stamps are too long to repeat, so the first tick is labelled
/// with its time and the others with their distance from it.
struct Ruler {
    struct Tick {
        Timestamp time = 0;
        QString label;
    };

    std::vector<Tick> ticks;

    /// `spacing` is the fewest pixels between two ticks.
    Ruler(const TimeScale& scale, const Clock& clock, double spacing);
};

/// The pixel columns of `scale` that hold a hit, at most one for every `spacing` pixels. The cost follows the
/// width, however many hits there are.
std::vector<int> hitColumns(const Trace& trace, const HitSet& hits, const TimeScale& scale, int spacing);

} // namespace wakeline
