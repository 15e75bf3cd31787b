#pragma once

#include "model/filter/event_filter.h"
#include "model/filter/row_filter.h"

#include <set>

namespace wakeline {

/// CPUs and threads. A row belongs to the set if its CPU or its thread does.
struct TrackSet {
    std::set<std::uint32_t> cpus;
    std::set<ThreadId> threads;

    [[nodiscard]] std::size_t size() const { return cpus.size() + threads.size(); }
    [[nodiscard]] bool has(std::optional<std::uint32_t> cpu, ThreadId thread) const {
        return (cpu && cpus.contains(*cpu)) || threads.contains(thread);
    }
    bool operator==(const TrackSet&) const = default;
};

struct RowChoice {
    Table table = Table::Events;
    /// An interval that touches it is taken whole.
    TimeRange range = {};
    /// Absent for all tracks.
    std::optional<TrackSet> tracks = {};
    /// For events: only those of this name, with a column for each field.
    std::string eventName = {};
    /// Empty for all rows.
    std::string filter = {};
    SearchScope scope = {};
    /// For events: adds columns such as `common_flags`.
    bool withCommonFields = false;

    [[nodiscard]] bool needsCatalog() const {
        return table == Table::Events && (!filter.empty() || !eventName.empty() || withCommonFields);
    }
};

/// The rows of one of a trace's tables that a RowChoice keeps. It holds none of them, and must outlive its
/// cursors. Safe on any thread.
class ChosenRows {
public:
    /// Throws FilterError or Error. Without a catalog, it builds one if a filter or a name on events needs
    /// it. `others` are as for EventFilter.
    ChosenRows(const Trace& trace, RowChoice choice, Job& job, const EventCatalog* catalog = nullptr,
               const Catalogs& others = {});

    [[nodiscard]] const Trace& trace() const { return trace_; }
    [[nodiscard]] const RowChoice& choice() const { return choice_; }
    [[nodiscard]] const std::vector<ColumnInfo>& columns() const {
        return rowFilter_ ? columnsOf(choice_.table) : view_.columns();
    }
    /// Sentences on what in the choice is likely a mistake.
    [[nodiscard]] std::vector<std::string> doubts() const;
    /// Opening may be slow, and seeking is quick. `range` stands in for the choice's.
    [[nodiscard]] std::unique_ptr<TableCursor> open(TimeRange range, Job& job) const;

private:
    class EventCursor;

    const Trace& trace_;
    RowChoice choice_;
    std::unique_ptr<const EventCatalog> ownCatalog_;
    const EventCatalog* catalog_;
    EventView view_;
    std::optional<EventFilter> eventFilter_;
    std::optional<RowFilter> rowFilter_;
};

} // namespace wakeline
