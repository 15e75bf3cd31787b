#pragma once

#include "model/arena.h"
#include "model/trace_source.h"
#include "model/types.h"

#include <span>
#include <vector>

namespace wakeline {

/// Every event of a trace in time order, at 16 bytes each. Payloads stay in the file.
///
/// Columns are cut into segments that never move, so several threads can fill them while the table grows.
/// Only the low 32 bits of each time are stored. The high bits change every 4.3 s, and are kept once for
/// each such epoch.
class EventTable {
public:
    /// The events from `first` on whose times share their high bits with `base`.
    struct Epoch {
        EventId first = 0;
        Timestamp base = 0;
    };

    EventTable();

    [[nodiscard]] EventId size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    [[nodiscard]] Timestamp time(EventId id) const {
        const Epoch* epoch = &epochs_[blockEpochs_[id >> blockBits]];
        while (epoch[1].first <= id)
            ++epoch;
        return epoch->base + segment(id).timeLow[id & segmentMask];
    }
    [[nodiscard]] Tid tid(EventId id) const { return segment(id).tid[id & segmentMask]; }
    [[nodiscard]] TypeId type(EventId id) const { return segment(id).type[id & segmentMask]; }
    [[nodiscard]] OriginId origin(EventId id) const { return segment(id).origin[id & segmentMask]; }
    [[nodiscard]] RecordAddress address(EventId id) const {
        return {origin(id), type(id), segment(id).locator[id & segmentMask], tid(id)};
    }
    /// A quicker time(), for an event that is known to be at most `nearLimit` later than `earlier`.
    [[nodiscard]] Timestamp timeNear(EventId id, Timestamp earlier) const {
        return earlier + (segment(id).timeLow[id & segmentMask] - static_cast<std::uint32_t>(earlier));
    }
    static constexpr Duration nearLimit = 0xffffffff;
    /// A hint that the event's time is wanted soon.
    [[gnu::always_inline]] void prefetchTime(EventId id) const {
        __builtin_prefetch(&segment(id).timeLow[id & segmentMask]);
    }

    /// The first event at or after that time; size() if there is none.
    [[nodiscard]] EventId firstFrom(Timestamp wanted) const;
    [[nodiscard]] EventRange within(TimeRange range) const;

    /// Loading: makes room for `count` more events and returns the first one's id. One thread at a time.
    EventId grow(std::size_t count);
    /// Loading: fills rows that grow() gave out, on any thread. Returns their epochs, for addEpochs().
    std::vector<Epoch> store(EventId first, std::span<const DecodedEvent* const> events);
    /// Loading: takes the results of store(), in the order of their rows.
    void addEpochs(std::span<const Epoch> epochs);
    /// Ends loading. Times can be read from now on.
    void seal();

private:
    static constexpr unsigned segmentBits = 19;
    static constexpr EventId segmentSize = EventId{1} << segmentBits;
    static constexpr EventId segmentMask = segmentSize - 1;
    static constexpr unsigned blockBits = 10;

    struct Segment {
        std::uint32_t timeLow[segmentSize];
        std::uint32_t locator[segmentSize];
        Tid tid[segmentSize];
        TypeId type[segmentSize];
        OriginId origin[segmentSize];
    };
    static_assert(sizeof(Segment) == std::size_t{16} * segmentSize);

    [[nodiscard]] const Segment& segment(EventId id) const { return *segments_[id >> segmentBits]; }

    Arena memory_;
    /// Sized for the largest table from the start, because workers read it while it grows.
    std::vector<Segment*> segments_;
    /// Ends with a sentinel that no event reaches.
    std::vector<Epoch> epochs_;
    /// The epoch of each block's first event.
    std::vector<std::uint32_t> blockEpochs_;
    EventId size_ = 0;
};

} // namespace wakeline
