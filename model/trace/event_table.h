#pragma once

#include "model/base/arena.h"
#include "model/base/types.h"
#include "model/source/trace_source.h"

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <vector>

namespace wakeline {

/// Every event of a trace in time order, at 13 bytes each. Payloads stay in the file.
///
/// Columns are cut into segments that never move, so several threads can fill them while the table grows.
/// Only the low 32 bits of each time are stored. The high bits change every 4.3 s, and are kept once for
/// each such epoch. Tid, origin and type are packed; the rare row that does not fit has a wide one beside it.
class EventTable {
public:
    /// The events from `first` on whose times share their high bits with `base`.
    struct Epoch {
        EventId first = 0;
        Timestamp base = 0;
    };

    /// `store` is as for Arena.
    explicit EventTable(SlabStore* store = nullptr);

    [[nodiscard]] EventId size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    [[nodiscard]] Timestamp time(EventId id) const {
        const Epoch* epoch = &epochs_[blockEpochs_[id >> blockBits]];
        while (epoch[1].first <= id)
            ++epoch;
        return epoch->base + segment(id).timeLow[id & segmentMask];
    }
    [[nodiscard]] Tid tid(EventId id) const {
        const std::uint32_t packed = segment(id).tidAndOrigin[id & segmentMask];
        if (packed == wideTidAndOrigin) [[unlikely]]
            return wideRow(id).tid;
        return (packed & tidMask) == packedUnknownTid ? unknownTid : static_cast<Tid>(packed & tidMask);
    }
    [[nodiscard]] TypeId type(EventId id) const {
        const std::uint8_t code = segment(id).typeCode[id & segmentMask];
        return code == wideType ? wideRow(id).type : shared_->typeOfCode[code];
    }
    [[nodiscard]] OriginId origin(EventId id) const {
        const std::uint32_t packed = segment(id).tidAndOrigin[id & segmentMask];
        return packed == wideTidAndOrigin ? wideRow(id).origin : static_cast<OriginId>(packed >> tidBits);
    }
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

    /// False if no event is of that type.
    [[nodiscard]] bool mayHave(TypeId type) const {
        const auto& types = shared_->typeOfCode;
        return types.back() != 0 || std::ranges::find(types, type) != types.end();
    }
    /// The first event at or after that time; size() if there is none.
    [[nodiscard]] EventId firstFrom(Timestamp wanted) const;
    [[nodiscard]] EventRange within(TimeRange range) const;

    /// Throws Error if `count` more events would not fit in a table of `size`.
    static void checkRoom(EventId size, std::size_t count);
    /// Loading: makes room for `count` more events and returns the first one's id. One thread at a time.
    EventId grow(std::size_t count);
    /// Loading: fills rows that grow() gave out, on any thread. Returns their epochs, for addEpochs().
    std::vector<Epoch> store(EventId first, std::span<const DecodedEvent* const> events);
    /// Loading: takes the results of store(), in the order of their rows.
    void addEpochs(std::span<const Epoch> epochs);
    /// Ends loading. Times can be read from now on.
    void seal();

    template <typename Archive>
    void transfer(Archive& archive) {
        archive(size_, segments_, epochs_, blockEpochs_, shared_->typeOfCode, shared_->wideSegments);
    }

private:
    static constexpr unsigned segmentBits = 19;
    static constexpr EventId segmentSize = EventId{1} << segmentBits;
    static constexpr EventId segmentMask = segmentSize - 1;
    static constexpr unsigned blockBits = 10;

    static constexpr unsigned tidBits = 22;
    static constexpr std::uint32_t tidMask = (1U << tidBits) - 1;
    static constexpr std::uint32_t packedUnknownTid = tidMask - 1;
    static constexpr std::uint32_t wideTidAndOrigin = 0xffffffff;
    static constexpr std::uint8_t wideType = 0xff;

    struct Segment {
        std::uint32_t timeLow[segmentSize];
        std::uint32_t locator[segmentSize];
        std::uint32_t tidAndOrigin[segmentSize];
        std::uint8_t typeCode[segmentSize];
    };
    static_assert(sizeof(Segment) == std::size_t{13} * segmentSize);

    struct WideRow {
        Tid tid;
        TypeId type;
        OriginId origin;
    };

    /// What the threads that store rows fill in as they go. Codes depend on timing, and never leave this
    /// class.
    struct Shared {
        std::mutex mutex;
        /// 0 for a type that has none yet.
        std::array<std::atomic<std::uint8_t>, 1 << 16> codeOfType{};
        std::array<TypeId, 256> typeOfCode{};
        std::uint8_t lastCode = 0;
        Arena wideMemory;
        std::vector<WideRow*> wideSegments;
    };

    std::uint8_t assignCode(TypeId type);
    WideRow* wideSegment(std::size_t index);
    void storeInSegment(std::size_t first, std::span<const DecodedEvent* const> events);
    [[nodiscard]] const WideRow& wideRow(EventId id) const {
        return shared_->wideSegments[id >> segmentBits][id & segmentMask];
    }
    [[nodiscard]] const Segment& segment(EventId id) const { return *segments_[id >> segmentBits]; }

    Arena memory_;
    std::unique_ptr<Shared> shared_ = std::make_unique<Shared>();
    /// Sized for the largest table from the start, because workers read it while it grows.
    std::vector<Segment*> segments_;
    /// Ends with a sentinel that no event reaches.
    std::vector<Epoch> epochs_;
    /// The epoch of each block's first event.
    std::vector<std::uint32_t> blockEpochs_;
    EventId size_ = 0;
};

} // namespace wakeline
