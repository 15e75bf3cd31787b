#pragma once

#include "views/timeline/timeline_layout.h"

namespace wakeline {

/// What lies under a point of the plot. It comes from the real rows, not from the picture.
struct Pointed {
    std::optional<IntervalRef> interval;
    /// A wakeup mark, a sample of a series, or a tick on a CPU with no slices.
    std::optional<EventId> event;
    const Gap* gap = nullptr;
    /// On a series, the value that `event` set.
    std::string value;

    static Pointed at(const Trace& trace, const TimelineLayout& layout, QPointF point);
};

/// For the keyboard: the longest interval during `from`, or else in view, on the nearest lane above or below
/// that has one.
std::optional<IntervalRef> intervalAcrossTracks(const Trace& trace, const TrackList& tracks,
                                                std::optional<IntervalRef> from, int direction,
                                                TimeRange visible);

} // namespace wakeline
