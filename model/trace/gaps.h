#pragma once

#include "model/source/facts.h"
#include "model/source/trace_source.h"

#include <span>
#include <vector>

namespace wakeline {

/// A stretch of one CPU where events were lost.
struct Gap {
    TimeRange times;
    Origin origin;
    /// The first event after the loss; the number of events if there is none.
    EventId nextEvent = 0;
    LossCount lost = 0;
};

/// The union of some gaps, to ask whether an interval can have missed anything.
class GapSet {
public:
    GapSet() = default;
    explicit GapSet(std::vector<TimeRange> gaps);

    /// Touching an edge is not overlap.
    [[nodiscard]] bool overlaps(TimeRange interval) const;
    /// The disjoint stretches that touch `range`, in order.
    [[nodiscard]] std::span<const TimeRange> within(TimeRange range) const;

private:
    std::vector<TimeRange> stretches_;
};

} // namespace wakeline
