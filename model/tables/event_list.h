#pragma once

#include "model/tables/event_view.h"

namespace wakeline {

/// The view's events inside `window` that pass the filter, in time order. Throws FilterError.
std::vector<EventId> listEvents(const EventCatalog& catalog, const EventView& view, std::string_view filter,
                                TimeRange window, Job& job);

/// Sorts events that are in time order by one of the view's columns. Numbers, hexadecimal ones too, come
/// before texts; empty cells come last and ties keep time order, in either direction.
std::vector<EventId> sortEvents(const Trace& trace, const EventView& view, std::vector<EventId> events,
                                std::size_t column, bool isDescending, Job& job);

} // namespace wakeline
