#include "model/event_table.h"

#include "model/column.h"
#include "model/job.h"

namespace wakeline {
namespace {

constexpr Timestamp lowBits = 0xffffffff;

} // namespace

EventTable::EventTable() : segments_((std::size_t{noEvent} >> segmentBits) + 1) {}

void EventTable::SegmentDeleter::operator()(Segment* segment) const {
    memory::release(segment, sizeof(Segment));
}

EventId EventTable::firstFrom(Timestamp wanted) const {
    EventId low = 0;
    for (EventId high = size_; low < high;) {
        const EventId middle = low + (high - low) / 2;
        if (time(middle) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

EventRange EventTable::within(TimeRange range) const {
    const EventId first = firstFrom(range.start);
    return {first, std::max(first, firstFrom(range.end + 1))};
}

EventId EventTable::grow(std::size_t count) {
    if (count >= noEvent - size_)
        throw Error("it holds more than 4,294,967,294 events");
    const EventId first = size_;
    size_ += static_cast<EventId>(count);
    for (std::size_t index = first >> segmentBits; index << segmentBits < size_; ++index) {
        if (!segments_[index])
            segments_[index].reset(static_cast<Segment*>(memory::resize(nullptr, 0, sizeof(Segment))));
    }
    return first;
}

std::vector<EventTable::Epoch> EventTable::store(EventId first, std::span<const DecodedEvent* const> events) {
    std::vector<Epoch> epochs;
    Timestamp base = 1; // no epoch has low bits
    EventId id = first;
    for (const DecodedEvent* event : events) {
        if ((event->time & ~lowBits) != base) [[unlikely]] {
            base = event->time & ~lowBits;
            epochs.push_back({id, base});
        }
        Segment& target = *segments_[id >> segmentBits];
        const EventId row = id++ & segmentMask;
        target.timeLow[row] = static_cast<std::uint32_t>(event->time);
        target.locator[row] = event->locator;
        target.tid[row] = event->tid;
        target.type[row] = event->type;
        target.origin[row] = event->origin;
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
