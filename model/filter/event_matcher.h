#pragma once

#include "model/filter/event_filter.h"
#include "model/tables/event_reader.h"

namespace wakeline {

/// Matches events against a filter, quickest in time order. Each thread needs its own. It may read the file.
class EventMatcher {
public:
    explicit EventMatcher(const EventFilter& filter);
    ~EventMatcher();

    bool matches(EventId event) { return passes(*root_, event); }
    /// A bit for each of at most 64 events.
    std::uint64_t matchesAmong(EventRange events);
    /// Reading the cells of a match through this finds its record in the cache.
    EventReader& reader() { return reader_; }

private:
    struct Memo;
    /// The events that certainly pass, and those that may.
    struct Bounds {
        std::uint64_t sure = 0;
        std::uint64_t possible = 0;
    };

    /// Reads no file. The rest is then settled event by event, so that the file is read once and in order.
    Bounds bound(const EventCondition& condition, EventRange events);
    Bounds boundByType(const EventCondition& condition, EventRange events);
    bool passes(const EventCondition& condition, EventId event);
    bool threadPasses(const EventCondition& condition, EventId event);
    bool rememberThread(const EventCondition& condition, EventId event);
    bool fieldPasses(const EventCondition& condition, EventId event);
    bool numberPassesAsPrinted(const EventCondition& condition, EventId event, const Cell& number);
    bool wordsPass(const EventCondition& condition, EventId event);

    const EventCatalog& catalog_;
    const Trace& trace_;
    SearchScope scope_;
    std::shared_ptr<const EventCondition> root_;
    EventReader reader_;
    std::vector<Memo> memos_;
    std::string line_;
};

} // namespace wakeline
