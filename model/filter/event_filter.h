#pragma once

#include "model/filter/filter.h"
#include "model/filter/search.h"
#include "model/filter/syntax.h"
#include "model/tables/event_view.h"

namespace wakeline {

struct EventCondition;

/// A filter on events. Making one may read a few events from the file. It is safe on any thread, and cheap to
/// copy. EventMatcher judges single events.
class EventFilter {
public:
    /// Throws FilterError. An empty text passes every event. The catalog must outlive the filter. A field
    /// that only the `others` have is no mistake.
    EventFilter(std::string_view text, const EventCatalog& catalog, SearchScope scope = {},
                Catalogs others = {});

    /// Sentences on what is no error but may be a mistake: `event == NAME` for a name that the trace lacks.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Adds the matching events as it finds them, on the job's threads and the earliest blocks first.
    void findAll(HitSet& hits, Job& job) const;
    /// The matching events of a view that lie in the range, in time order.
    [[nodiscard]] std::vector<EventId> list(const EventView& view, TimeRange range, Job& job) const;

private:
    friend class EventMatcher;

    EventCondition compile(const FilterNode& node);
    EventCondition compileName(const FilterNode& node);
    EventCondition compileColumn(const FilterNode& node, EventColumn column);
    [[nodiscard]] EventCondition compileField(const FilterNode& node, const std::string& name) const;

    const EventCatalog* catalog_;
    Catalogs others_;
    SearchScope scope_;
    std::vector<std::string> warnings_;
    /// How many conditions keep something in each matcher.
    std::size_t memoCount_ = 0;
    std::shared_ptr<const EventCondition> root_;
};

} // namespace wakeline
