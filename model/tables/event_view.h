#pragma once

#include "model/tables/event_reader.h"
#include "model/tables/rows.h"

namespace wakeline {

/// The columns of the events table, or of the table of one event name. It holds no rows, and never changes.
class EventView {
public:
    /// All events, with `details`.
    EventView() = default;
    /// The events of one name, with a column for each field in place of `details`. Injected events declare no
    /// fields, so theirs are those that occur in `range`. An empty name gives all events.
    EventView(const EventCatalog& catalog, std::string name, TimeRange range = {});
    /// Appends a column for each of EventCatalog::commonFields().
    void addCommonFields(const EventCatalog& catalog);

    /// As many as SQLite allows. The constructor throws Error for more.
    static constexpr std::size_t mostColumns = 2000;
    static constexpr auto firstFieldColumn = static_cast<std::size_t>(EventColumn::Details);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// A field that is named like one of the columns before it has the prefix `field_`.
    [[nodiscard]] const std::vector<ColumnInfo>& columns() const { return columns_; }
    /// Those of `details`, or of the event's own fields.
    [[nodiscard]] std::span<const ColumnInfo> payloadColumns() const {
        return std::span(columns_).first(machineColumn_).subspan(firstFieldColumn);
    }
    /// The column of a field if there is one of that name, else any column, by its name or short name.
    [[nodiscard]] std::optional<std::size_t> findField(std::string_view name) const;
    /// The same, or else throws Error, which suggests the nearest.
    [[nodiscard]] std::size_t requireField(std::string_view name) const;

    /// Reads no file.
    [[nodiscard]] bool contains(EventId event) const {
        if (catalog_ == nullptr)
            return true;
        const Match match = matchOfType_[catalog_->typeIndex(event)];
        return match == Match::Always ||
               (match == Match::IfInjected && catalog_->injectedName(event) == name_);
    }
    /// Valid until the reader's next use.
    Cell cell(EventReader& reader, EventId event, std::size_t column) const {
        if (column < firstField_)
            return reader.column(event, static_cast<EventColumn>(column));
        if (column == machineColumn_)
            return reader.column(event, EventColumn::Machine);
        return reader.field(event, fields_[column - firstField_ - (column > machineColumn_ ? 1 : 0)])
            .value_or(Cell());
    }
    /// The events, with these columns. The trace and the catalog must outlive the result.
    [[nodiscard]] Rows rows(const Trace& trace, const Shared<std::vector<EventId>>& events) const;

private:
    enum class Match : std::uint8_t { Never, Always, IfInjected };

    const EventCatalog* catalog_ = nullptr;
    std::string name_;
    std::vector<ColumnInfo> columns_ = columnsOf(Table::Events);
    /// The column of the first of `fields_`, which follow `details` if there is one. `machine` lies between
    /// the event's own fields and the common ones.
    std::size_t firstField_ = columns_.size() - 1;
    std::size_t machineColumn_ = firstField_;
    std::vector<EventField> fields_;
    std::vector<Match> matchOfType_;
};

} // namespace wakeline
