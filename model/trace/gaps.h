#pragma once

#include "model/source/facts.h"
#include "model/source/trace_source.h"

#include <span>
#include <vector>

namespace wakeline {

/// How it is known that events are missing.
struct Evidence {
    enum class Sign : std::uint8_t {
        Marked,      ///< the recorder says so, at that place
        Overwritten, ///< its counters say so
        Dropped,
        Unreadable,     ///< a scheduler event cannot be read
        SwitchMismatch, ///< `thread` was put on the CPU, and another was taken off
        // The rest are contradictions, which say that something is missing but not where.
        WokenTwice,
        NeverWoken,   ///< a sleep ended with no wakeup
        RanElsewhere, ///< than on `cpu`, with no migration or switch out
        RanUnseen,    ///< the kernel says that it was last on `cpu`
        NeverRan,     ///< although `cpu` was idle
    };

    Sign sign = Sign::Marked;
    ThreadId thread = noThread;
    /// The CPU that a contradiction points to, if any.
    std::uint32_t cpu = noCpu;
    /// From the last that was known of the thread to the event that does not fit.
    TimeRange times = {0, 0};

    [[nodiscard]] bool isContradiction() const { return sign >= Sign::WokenTwice; }
};

/// A stretch of one CPU where events are missing.
struct Gap {
    TimeRange times;
    Origin origin;
    /// The first event after the loss; the number of events if there is none.
    EventId nextEvent = 0;
    LossCount lost = unknownLoss;
    Evidence evidence = {};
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
    /// How much of `range` lies in gaps.
    [[nodiscard]] Duration timeWithin(TimeRange range) const;

    template <typename Archive>
    void transfer(Archive& archive) {
        archive(stretches_, timeBefore_);
    }

private:
    std::vector<TimeRange> stretches_;
    /// For each stretch, the length of all before it.
    std::vector<Duration> timeBefore_;
};

} // namespace wakeline
