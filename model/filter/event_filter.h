#pragma once

#include "model/filter/filter.h"
#include "model/filter/hit_set.h"
#include "model/filter/syntax.h"

namespace wakeline {

struct EventTest;

/// A filter on events. Making one is quick and reads no file; it is safe on any thread, and cheap to copy.
/// EventMatcher tests single events.
class EventFilter {
public:
    /// Throws FilterError. An empty text passes every event. The catalog must outlive the filter.
    EventFilter(std::string_view text, const EventCatalog& catalog);

    /// Sentences on what is no error but may be a mistake: `event == NAME` for a name that the trace lacks.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Adds the matching events as it finds them, on the job's threads and the earliest blocks first.
    void findAll(HitSet& hits, Job& job) const;

private:
    friend class EventMatcher;

    EventTest compile(const FilterNode& node);
    EventTest compileName(const FilterNode& node);
    EventTest compileColumn(const FilterNode& node, EventColumn column);
    [[nodiscard]] EventTest compileField(const FilterNode& node, const std::string& name) const;

    const EventCatalog* catalog_;
    std::vector<std::string> warnings_;
    /// How many tests keep something in each matcher.
    std::size_t memoCount_ = 0;
    std::shared_ptr<const EventTest> root_;
};

} // namespace wakeline
