#include "model/load/part_keeper.h"

#include "model/base/text.h"
#include "model/load/part_lanes.h"
#include "model/trace/trace_columns.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

constexpr ProblemWording partialLoad{
    "partial_load",
    "Only a part of the trace was loaded. Outside it there are only the ends of rows that reach "
    "into it, and events are numbered afresh."};

void appendEvents(EventTable& table, std::span<const DecodedEvent* const> events) {
    table.addEpochs(table.store(table.grow(events.size()), events));
}

} // namespace

void PartKeeper::add(EventId firstEvent, std::span<const DecodedEvent* const> events) {
    if (firstEvent == 0) {
        const Timestamp start = events.front()->time;
        times_ = {request_.from ? request_.from->resolve(trace_.clock(), start) : -timeLimit,
                  request_.to ? request_.to->resolve(trace_.clock(), start) : timeLimit};
        if (request_.from && request_.to && times_.start > times_.end)
            throw Error("the part to load ends before it starts");
    }
    const auto first = std::ranges::lower_bound(events, times_.start, {}, &DecodedEvent::time);
    const auto last = std::ranges::upper_bound(first, events.end(), times_.end, {}, &DecodedEvent::time);
    inside_.first += static_cast<EventId>(first - events.begin());
    inside_.last += static_cast<EventId>(last - events.begin());
    appendEvents(insideEvents_, {first, last});
    const auto keepOutside = [&](auto from, auto to) {
        for (; from != to; ++from) {
            const DecodedEvent& event = **from;
            outside_.push_back({event.time,
                                firstEvent + static_cast<EventId>(from - events.begin()),
                                {event.origin, event.type, event.locator, event.tid}});
        }
    };
    keepOutside(events.begin(), first);
    keepOutside(last, events.end());
    eventCount_ = firstEvent + static_cast<EventId>(events.size());

    if (outside_.size() < nextPruning_)
        return;
    const std::size_t work = pruneToPart(trace_, inside_, Pruning::WhileTracking);
    dropUnneeded(dispatcher_.pendingEvents());
    // The more a pruning takes, the rarer it is, which keeps the time in step with the events.
    nextPruning_ = outside_.size() + std::max({fewestBetweenPrunings, outside_.size() / 2, work / 8});
}

void PartKeeper::dropUnneeded(const std::vector<EventId>& alsoNeeded) {
    if (outside_.empty())
        return;
    std::vector<bool> isNeeded(outside_.size());
    const auto need = [&](EventId id) {
        if (id >= inside_.first && id < inside_.last)
            return;
        const auto found = std::ranges::lower_bound(outside_, id, {}, &OutsideEvent::id);
        if (found != outside_.end() && found->id == id)
            isNeeded[static_cast<std::size_t>(found - outside_.begin())] = true;
    };
    forEachEventId(trace_, [&](EventId id, EventRole role) {
        if (role == EventRole::At)
            need(id);
    });
    std::ranges::for_each(alsoNeeded, need);
    need(0);
    need(eventCount_ - 1);

    std::size_t kept = 0;
    for (std::size_t at = 0; at < outside_.size(); ++at) {
        if (isNeeded[at])
            outside_[kept++] = outside_[at];
    }
    outside_.resize(kept);
}

EventId PartKeeper::keptBefore(EventId id) const {
    const auto outside = std::ranges::lower_bound(outside_, id, {}, &OutsideEvent::id) - outside_.begin();
    return static_cast<EventId>(outside) + std::clamp(id, inside_.first, inside_.last) - inside_.first;
}

void PartKeeper::renumber() {
    // What holds from a dropped event on moves to the next kept one, and what holds up to it to the previous.
    forEachEventId(trace_, [&](EventId& id, EventRole role) {
        if (role != EventRole::Until)
            id = keptBefore(id);
        else if (id != noEvent)
            id = keptBefore(id + 1) - 1;
    });
    trace_.threadFinder = ThreadFinder(trace_.threads);
}

void PartKeeper::fillEventTable() {
    constexpr std::size_t batchSize = 4096;
    std::vector<DecodedEvent> batch(batchSize);
    std::vector<const DecodedEvent*> order;
    const auto add = [&](Timestamp time, RecordAddress address) {
        DecodedEvent& event = batch[order.size()];
        event = {time, address.locator, address.tid, address.type, address.origin, 0, {}};
        order.push_back(&event);
        if (order.size() == batchSize) {
            appendEvents(trace_.events, order);
            order.clear();
        }
    };
    auto outside = outside_.begin();
    for (; outside != outside_.end() && outside->id < inside_.first; ++outside)
        add(outside->time, outside->address);
    insideEvents_.seal();
    for (EventId id = 0; id < insideEvents_.size(); ++id)
        add(insideEvents_.time(id), insideEvents_.address(id));
    for (; outside != outside_.end(); ++outside)
        add(outside->time, outside->address);
    appendEvents(trace_.events, order);
}

void PartKeeper::addWarning() {
    const Clock& clock = trace_.clock();
    trace_.diagnostics.add(partialLoad, 1,
                           fmt::format("The part runs from {} to {}, and has {} of {}.",
                                       request_.from ? clock.timeWithUnit(times_.start) : "the start",
                                       request_.to ? clock.timeWithUnit(times_.end) : "the end",
                                       groupedNumber(inside_.size()), counted(eventCount_, "event")));
}

void PartKeeper::finish() {
    if (inside_.size() != eventCount_) {
        pruneToPart(trace_, inside_, Pruning::Final);
        dropUnneeded({});
        renumber();
        addWarning();
        const TimeRange all = trace_.times;
        trace_.part = {std::clamp(times_.start, all.start, all.end),
                       std::clamp(times_.end, all.start, all.end)};
    }
    fillEventTable();
}

} // namespace wakeline
