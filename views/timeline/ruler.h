#pragma once

#include "model/base/time_text.h"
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

} // namespace wakeline
