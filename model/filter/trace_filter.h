#pragma once

#include "model/filter/event_filter.h"
#include "model/filter/row_filter.h"
#include "model/filter/search.h"
#include "model/tables/catalog_cache.h"

#include <map>

namespace wakeline {

/// One text, applied to every table that it fits: what the window's box holds. Safe on any thread.
class TraceFilter {
public:
    /// Throws FilterError. `scope` says where bare words are looked for.
    TraceFilter(std::string text, SearchScope scope, std::shared_ptr<const Trace> trace,
                std::shared_ptr<CatalogCache> catalog, Job& job);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] SearchScope scope() const { return scope_; }
    [[nodiscard]] bool fits(Table table) const {
        return table == Table::Events ? words_ || events_ : rows_.contains(table);
    }
    /// Null if it does not fit that table.
    [[nodiscard]] const RowFilter* rows(Table table) const;
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// The events that match or, if it does not fit events, those that start a matching row. It grows during
    /// findAll().
    [[nodiscard]] std::shared_ptr<const HitSet> hits() const { return hits_; }
    void findAll(Job& job) const;

    /// Whether the interval matches as a row or, where it fits no such table, starts with a matching event.
    [[nodiscard]] bool keeps(IntervalRef ref) const;
    /// When the lane's intervals that it keeps are, in order.
    [[nodiscard]] std::vector<TimeRange> timesKept(LaneRef lane, const Job& job) const;
    /// The row behind a hit, if it does not fit events.
    [[nodiscard]] std::optional<IntervalRef> rowStartedBy(EventId event) const;

private:
    [[nodiscard]] std::vector<LaneRef> lanesWithRows() const;

    std::string text_;
    std::vector<std::string> warnings_;
    SearchScope scope_;
    std::shared_ptr<const Trace> trace_;
    std::shared_ptr<CatalogCache> catalog_;
    std::optional<std::string> words_;
    std::optional<EventFilter> events_;
    std::map<Table, RowFilter> rows_;
    std::shared_ptr<HitSet> hits_;
};

} // namespace wakeline
