#pragma once

#include "views/timeline/timeline_layout.h"

namespace wakeline {

/// What lies under a point of the plot. It comes from the real rows, not from the picture.
struct Pointed {
    std::optional<IntervalRef> interval;
    /// A wakeup mark, or a tick on a CPU with no slices.
    std::optional<EventId> event;
    const Gap* gap = nullptr;

    static Pointed at(const Trace& trace, const TimelineLayout& layout, QPointF point);
};

} // namespace wakeline
