#pragma once

#include "model/trace/trace.h"

// The one list of what in a trace grows with its events or refers to them. Whatever must reach all of that,
// as a partial load does when it numbers the events afresh, goes through here.

namespace wakeline {

/// Calls `visit` with each Lane of a trace, which may be const, and with whether it is a CPU's slices.
template <typename AnyTrace, typename Visit>
void forEachLaneOf(AnyTrace& trace, Visit visit) {
    for (auto& cpu : trace.cpus)
        visit(cpu.slices, true);
    for (auto& thread : trace.threads) {
        visit(thread.states, false);
        for (auto& spans : thread.spans)
            visit(spans, false);
    }
    for (auto& track : trace.spanTracks) {
        for (auto& spans : track.lanes)
            visit(spans, false);
    }
}

/// Calls `visit` with each Column or vector of entries. The event table and the lanes' summaries are left
/// out.
template <typename Visit>
void forEachColumn(Trace& trace, Visit visit) {
    forEachLaneOf(trace, [&](Lane& lane, bool) { visit(lane.steps()); });
    for (Cpu& cpu : trace.cpus) {
        visit(cpu.details);
        visit(cpu.idle.events);
        visit(cpu.idle.states);
    }
    for (Thread& thread : trace.threads) {
        visit(thread.wakeups);
        visit(thread.blockedReasons);
        visit(thread.names);
    }
    for (Counter& counter : trace.counters)
        visit(counter.series.events());
    visit(trace.migrations);
    visit(trace.flows);
    visit(trace.threads);
    visit(trace.gaps);
}

/// What an entry means by an event's id.
enum class EventRole : std::uint8_t {
    At,   ///< it happened at that event, and takes its time from it
    From, ///< it holds from that event on
    Until ///< it holds up to that event, or for good if that is `noEvent`
};

/// Calls `visit(EventId&, EventRole)` for each id in each column.
template <typename Visit>
void forEachEventId(Trace& trace, Visit visit) {
    const auto visitEntry = [&]<typename Entry>(Entry& entry) {
        if constexpr (std::is_same_v<Entry, EventId>) {
            visit(entry, EventRole::At);
        } else if constexpr (requires { entry.event; }) {
            visit(entry.event, EventRole::At);
        } else if constexpr (std::is_same_v<Entry, Flow>) {
            visit(entry.from, EventRole::At);
            visit(entry.to, EventRole::At);
        } else if constexpr (std::is_same_v<Entry, Thread::Name>) {
            visit(entry.from, EventRole::From);
        } else if constexpr (std::is_same_v<Entry, Gap>) {
            visit(entry.nextEvent, EventRole::From);
        } else if constexpr (std::is_same_v<Entry, Thread>) {
            visit(entry.firstEvent, EventRole::From);
            for (EventId* end : {&entry.exitEvent, &entry.lastEvent, &entry.endOfLife})
                visit(*end, EventRole::Until);
        }
    };
    forEachColumn(trace, [&](auto& column) {
        for (std::size_t at = 0; at < column.size(); ++at)
            visitEntry(column[at]);
    });
}

} // namespace wakeline
