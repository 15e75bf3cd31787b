#pragma once

#include "model/filter/search.h"
#include "model/tables/event_catalog.h"
#include "model/tables/rows.h"

namespace wakeline {

struct PairRequest {
    std::string beginEvent;
    std::string endEvent;
    /// Fields or columns, parted by commas: `dev,sector`, or `tid`. A field wins over a column of its name.
    std::string beginKey;
    /// Empty if the end event calls them the same.
    std::string endKey = {};
    /// Narrows the begin events.
    std::string filter = {};
    SearchScope scope = {};

    bool operator==(const PairRequest&) const = default;
};

struct EventPair {
    EventId begin = 0;
    EventId end = 0;
    Duration duration = 0;
    /// The key's values, parted by spaces.
    std::string key;
    /// It overlaps no gap that could hide either event.
    bool complete = false;
};

/// An end closes the latest begin with its key. A begin that another with its key follows first is unmatched.
struct EventPairs {
    static constexpr std::size_t mostLanes = 256;

    /// In order of their begin events.
    std::vector<EventPair> pairs;
    std::uint64_t unmatchedBegins = 0;
    std::uint64_t unmatchedEnds = 0;
    /// Pairs that `track` lacks, because `mostLanes` others were open.
    std::uint64_t undrawn = 0;
    /// Holds the track's lanes.
    Arena memory;
    /// Summarized, and of kind Pair.
    SpanTrack track;
};

/// Throws FilterError, or Error for an event or a field that the trace lacks.
EventPairs pairEvents(const EventCatalog& catalog, const PairRequest& request, Job& job);

/// A row for each pair, with its index in `pairs`. The complete ones come first, and of those the longest.
Rows pairRows(const Shared<Trace>& trace, const Shared<EventPairs>& result);

} // namespace wakeline
