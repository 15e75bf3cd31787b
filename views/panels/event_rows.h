#pragma once

#include "model/export/export.h"
#include "model/tables/catalog_cache.h"
#include "model/tables/event_view.h"

namespace wakeline {

/// The rows of the event table: every event, with each gap just above the first event after it, or else a
/// list of events. It never changes, and any thread may read it.
class EventRows {
public:
    using Row = std::int64_t;

    /// A gap, or else an event.
    struct Content {
        const Gap* gap = nullptr;
        EventId event = 0;
    };

    /// The fields of one kind of event take the place of Details.
    enum Column : std::uint8_t { Index, Time, Cpu, Thread, Instance, Name, Details };

    explicit EventRows(std::shared_ptr<const Trace> trace) : trace_(std::move(trace)) {}
    /// `catalog` keeps alive what `view` refers to.
    EventRows(std::shared_ptr<const Trace> trace, std::shared_ptr<CatalogCache> catalog, EventView view,
              std::vector<EventId> list, bool isInTimeOrder)
        : trace_(std::move(trace)), catalog_(std::move(catalog)), view_(std::move(view)),
          list_(std::move(list)), isInTimeOrder_(isInTimeOrder) {}

    [[nodiscard]] const Trace& trace() const { return *trace_; }
    [[nodiscard]] const EventView& view() const { return view_; }
    [[nodiscard]] bool isInTimeOrder() const { return isInTimeOrder_; }
    [[nodiscard]] Row size() const {
        return list_ ? std::ssize(*list_) : trace_->events.size() + std::ssize(trace_->gaps);
    }
    [[nodiscard]] int columnCount() const { return static_cast<int>(view_.columns().size()) - 1; }
    /// The view has a column each for the tid and the name, where this has Thread.
    static std::size_t viewColumnOf(int column);
    [[nodiscard]] const std::string& fieldName(int column) const {
        return view_.columns()[viewColumnOf(column)].name;
    }

    /// -1 for an event that is not listed.
    [[nodiscard]] Row rowOf(EventId event) const;
    /// The first row from that event on, or of a gap just before it. Only for rows in time order.
    [[nodiscard]] Row firstRowFrom(EventId event) const;
    [[nodiscard]] Content at(Row row) const;
    /// An event's columns from Details on need `reader`, and are empty without it.
    [[nodiscard]] std::string text(Row row, int column, EventReader* reader = nullptr) const;

    /// The same columns as `wakeline export` writes. Returns the number of rows.
    std::uint64_t writeCsv(const ByteSink& sink, Job& job) const;

private:
    std::shared_ptr<const Trace> trace_;
    std::shared_ptr<CatalogCache> catalog_;
    EventView view_;
    std::optional<std::vector<EventId>> list_;
    bool isInTimeOrder_ = true;
};

} // namespace wakeline
