#pragma once

#include "model/load/fact_dispatcher.h"
#include "model/load/part_request.h"

namespace wakeline {

/// Stands in for the event table during a partial load.
///
/// The trackers see the whole file, under the ids of a full load, so a part needs no rules of its own. Now
/// and then, the steps that lie away from the requested times are dropped, and with them the events that
/// nothing refers to any more. What is left at the end is numbered afresh.
class PartKeeper {
public:
    PartKeeper(Trace& trace, const FactDispatcher& dispatcher, const PartRequest& request)
        : trace_(trace), dispatcher_(dispatcher), request_(request) {}

    /// Takes each batch after the dispatcher has.
    void add(EventId firstEvent, std::span<const DecodedEvent* const> events);
    /// Fills the trace's event table, once the dispatcher has finished.
    void finish();

private:
    static constexpr std::size_t fewestBetweenPrunings = 1 << 16;

    struct OutsideEvent {
        Timestamp time = 0;
        EventId id = 0;
        RecordAddress address;
    };

    /// Keeps those that the trace refers to, `alsoNeeded`, and the first and the last.
    void dropUnneeded(const std::vector<EventId>& alsoNeeded);
    /// How many of the kept events come before that one.
    [[nodiscard]] EventId keptBefore(EventId id) const;
    void renumber();
    void fillEventTable();
    void addWarning();

    Trace& trace_;
    const FactDispatcher& dispatcher_;
    PartRequest request_;
    TimeRange times_;

    /// Their ids so far. Until the requested times start, both ends are the next id.
    EventRange inside_;
    EventTable insideEvents_;
    /// Those before the requested times, and then those after.
    std::vector<OutsideEvent> outside_;
    std::size_t nextPruning_ = fewestBetweenPrunings;
    EventId eventCount_ = 0;
};

} // namespace wakeline
