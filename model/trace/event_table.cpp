#include "model/trace/event_table.h"

#include "model/base/column.h"
#include "model/base/job.h"

namespace wakeline {
namespace {

constexpr Timestamp lowBits = 0xffffffff;

} // namespace

EventTable::EventTable(SlabStore* store)
    : memory_(store), segments_((std::size_t{noEvent} >> segmentBits) + 1) {
    shared_->wideMemory = Arena(store);
}

EventId EventTable::firstFrom(Timestamp wanted) const {
    return static_cast<EventId>(
        partitionPoint(size_, [&](std::size_t id) { return time(static_cast<EventId>(id)) < wanted; }));
}

EventRange EventTable::within(TimeRange range) const {
    const EventId first = firstFrom(range.start);
    return {first, std::max(first, firstFrom(range.end + 1))};
}

void EventTable::checkRoom(EventId size, std::size_t count) {
    if (count >= noEvent - size)
        throw Error("it holds more than 4,294,967,294 events");
}

EventId EventTable::grow(std::size_t count) {
    checkRoom(size_, count);
    const EventId first = size_;
    size_ += static_cast<EventId>(count);
    for (std::size_t index = first >> segmentBits; index << segmentBits < size_; ++index) {
        if (segments_[index] == nullptr)
            segments_[index] = memory_.reserve<Segment>(1).data();
    }
    return first;
}

std::uint8_t EventTable::assignCode(TypeId type) {
    const std::lock_guard lock(shared_->mutex);
    std::atomic<std::uint8_t>& code = shared_->codeOfType[type];
    if (code == 0) {
        if (shared_->lastCode != wideType)
            shared_->typeOfCode[++shared_->lastCode] = type;
        code = shared_->lastCode;
    }
    return code;
}

EventTable::WideRow* EventTable::wideSegment(std::size_t index) {
    const std::lock_guard lock(shared_->mutex);
    auto& segments = shared_->wideSegments;
    segments.resize(std::max(segments.size(), index + 1));
    if (segments[index] == nullptr) // not touched, so that only the pages that get a row cost memory
        segments[index] = shared_->wideMemory.reserve<WideRow>(segmentSize).data();
    return segments[index];
}

void EventTable::storeInSegment(std::size_t first, std::span<const DecodedEvent* const> events) {
    Segment& target = *segments_[first >> segmentBits];
    const auto& codeOfType = shared_->codeOfType;
    WideRow* wideRows = nullptr;
    std::size_t row = first & segmentMask;
    const auto touchRows = [&](const auto&... columns) {
        (Arena::touch(std::as_bytes(std::span(columns).subspan(row, events.size()))), ...);
    };
    touchRows(target.timeLow, target.locator, target.tidAndOrigin, target.typeCode);
    for (const DecodedEvent* event : events) {
        std::uint8_t code = codeOfType[event->type].load(std::memory_order_relaxed);
        if (code == 0) [[unlikely]]
            code = assignCode(event->type);
        const auto tid = static_cast<std::uint32_t>(event->tid);
        std::uint32_t packed = std::uint32_t{event->origin} << tidBits | std::min(tid, packedUnknownTid);
        if ((tid >= packedUnknownTid && event->tid != unknownTid) || event->origin >> (32 - tidBits) != 0 ||
            code == wideType) [[unlikely]] {
            wideRows = wideRows != nullptr ? wideRows : wideSegment(first >> segmentBits);
            wideRows[row] = {event->tid, event->type, event->origin};
            packed = wideTidAndOrigin;
        }
        target.timeLow[row] = static_cast<std::uint32_t>(event->time);
        target.locator[row] = event->locator;
        target.tidAndOrigin[row] = packed;
        target.typeCode[row++] = code;
    }
}

std::vector<EventTable::Epoch> EventTable::store(EventId first, std::span<const DecodedEvent* const> events) {
    std::vector<Epoch> epochs;
    for (auto event = events.begin(); event != events.end();) {
        epochs.push_back({first + static_cast<EventId>(event - events.begin()), (*event)->time & ~lowBits});
        event =
            std::ranges::upper_bound(event, events.end(), (*event)->time | lowBits, {}, &DecodedEvent::time);
    }

    for (std::size_t id = first; !events.empty();) {
        const std::size_t count = std::min(events.size(), segmentSize - (id & segmentMask));
        storeInSegment(id, events.first(count));
        events = events.subspan(count);
        id += count;
    }
    return epochs;
}

void EventTable::addEpochs(std::span<const Epoch> epochs) {
    for (const Epoch& epoch : epochs) {
        if (epochs_.empty() || epochs_.back().base != epoch.base)
            epochs_.push_back(epoch);
    }
}

void EventTable::seal() {
    epochs_.push_back({noEvent, 0});
    std::uint32_t epoch = 0;
    for (std::size_t id = 0; id < size_; id += std::size_t{1} << blockBits) {
        while (epochs_[epoch + 1].first <= id)
            ++epoch;
        blockEpochs_.push_back(epoch);
    }
}

} // namespace wakeline
