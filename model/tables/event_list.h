#pragma once

#include "model/tables/event_view.h"

namespace wakeline {

// OLD: goes when the window uses EventListing.
inline std::vector<EventId> sortEvents(const Trace& trace, const EventView& view, std::vector<EventId> events,
                                       std::size_t column, bool isDescending, Job& job) {
    const auto list = share(events);
    const Rows rows = view.rows(trace, list).sorted(column, isDescending, job);
    for (std::size_t place = 0; place < rows.count; ++place)
        events[place] = (*list)[rows.indexAt(place)];
    return events;
}

} // namespace wakeline
