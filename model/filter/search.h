#pragma once

#include "model/base/job.h"
#include "model/filter/hit_set.h"
#include "model/trace/trace.h"

namespace wakeline {

/// Where bare words are looked for. Every hit is an event, so that one set serves the timeline, the table and
/// stepping.
struct SearchScope {
    /// The switch that starts each slice of a thread so named; its first event if it never ran.
    bool threadNames = true;
    /// The marker that opens each span so named.
    bool spanNames = true;
    /// Each event whose `name: text` holds the words.
    bool eventText = true;

    bool operator==(const SearchScope&) const = default;
};

/// The share of a search that needs no reading of the file: the names of threads and spans.
class NameSearch {
public:
    NameSearch(const Trace& trace, std::string_view text, SearchScope scope);

    [[nodiscard]] HitSet::Block hitsIn(std::size_t index) const;

private:
    enum class Match : std::uint8_t { Never, Always, Sometimes };

    const Trace& trace_;
    std::vector<char> nameMatches_;
    std::vector<Match> threadMatches_;
    bool hasThreads_ = false;
    std::vector<EventId> firstEventsOfUnscheduled_;
    std::vector<const Lane*> spanLanes_;
};

/// Adds hits as it finds them, ignoring ASCII case. Names come first, as they need no reading of the file.
void search(const Trace& trace, std::string_view text, SearchScope scope, HitSet& hits, Job& job);

} // namespace wakeline
