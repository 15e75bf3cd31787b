#include "model/tables/event_view.h"

#include "model/base/similar_names.h"
#include "model/base/text.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

/// Unknown unless the events of that name are all of one type.
FieldKind kindOfField(const EventCatalog& catalog, std::string_view name, std::string_view field) {
    const EventCatalog::Name* entry = catalog.find(name);
    const std::vector<EventCatalog::Type>& types = catalog.types();
    if (entry == nullptr || entry->isInjected ||
        std::ranges::count(types, name, &EventCatalog::Type::name) != 1)
        return FieldKind::Unknown;
    const EventCatalog::Type& type = *std::ranges::find(types, name, &EventCatalog::Type::name);
    const auto index = static_cast<std::size_t>(std::ranges::find(type.fields, field) - type.fields.begin());
    return index < type.fields.size() ? catalog.trace().source->fieldKind(type.id, index)
                                      : FieldKind::Unknown;
}

} // namespace

TableDefinition eventsTable() {
    std::vector<ColumnInfo> columns =
        columnsCalled("index ts_ns cpu tid comm:text event:text instance:text details:text");
    columns.back().readsFile = true;
    return {.name = "events",
            .summary = "every raw event, with its text",
            .columns = columns,
            .isInTimeOrder = true};
}

EventView::EventView(const EventCatalog& catalog, std::string name, TimeRange range)
    : name_(catalog.fullName(std::move(name))) {
    if (name_.empty())
        return;
    catalog_ = &catalog;
    columns_.resize(firstField_ = firstFieldColumn);
    const std::vector<std::string> fields = catalog.fieldsOf(name_, catalog.trace().events.within(range));
    if (firstField_ + fields.size() >= mostColumns) {
        throw Error(fmt::format(
            "{} has {}, and a table can have at most {}. The events table has them as text.", name_,
            counted(fields.size(), "field"), groupedNumber(mostColumns - firstField_ - 1)));
    }
    for (const std::string& field : fields) {
        const bool isTaken = field == machineColumn ||
                             findColumn(std::span(columns_).first(firstFieldColumn), field).has_value();
        columns_.push_back(
            {std::string(isTaken ? "field_" : "").append(field), ColumnInfo::Any, {}, 0, true});
        columns_.back().kind = kindOfField(catalog, name_, field);
        fields_.emplace_back(catalog, field, name_);
    }
    machineColumn_ = columns_.size();
    columns_.push_back(columnsOf(Table::Events).back());
    const EventCatalog::Name* entry = catalog.find(name_);
    for (const EventCatalog::Type& type : catalog.types()) {
        const bool mayInject = type.carriesMessage && entry != nullptr && entry->isInjected;
        matchOfType_.push_back(type.name == name_ ? Match::Always
                               : mayInject        ? Match::IfInjected
                                                  : Match::Never);
    }
}

void EventView::addCommonFields(const EventCatalog& catalog) {
    for (const std::string& field : catalog.commonFields()) {
        if (findColumn(columns_, field))
            continue;
        columns_.push_back({.name = field, .type = ColumnInfo::Any, .readsFile = true});
        fields_.emplace_back(catalog, field, name_);
    }
}

Rows EventView::rows(const Trace& trace, const Shared<std::vector<EventId>>& events) const {
    const auto makeReader = [&trace, events, view = share(*this)] {
        return [events, view, reader = std::make_shared<EventReader>(trace)](std::size_t index,
                                                                             std::size_t column) {
            return view->cell(*reader, (*events)[index], column);
        };
    };
    return {columns_, events->size(), trace.clock(), makeReader};
}

std::optional<std::size_t> EventView::findField(std::string_view name) const {
    for (std::size_t index = 0; index < fields_.size(); ++index) {
        if (fields_[index].name() == name)
            return firstField_ + index + (firstField_ + index >= machineColumn_ ? 1 : 0);
    }
    return findColumnOrShortName(columns_, name);
}

std::size_t EventView::requireField(std::string_view name) const {
    if (const auto column = findField(name))
        return *column;
    std::vector<std::string> names;
    names.reserve(columns_.size());
    for (const ColumnInfo& column : columns_)
        names.push_back(column.name);
    throw Error(fmt::format("{} has no field called {}.{}", name_.empty() ? "The events table" : name_, name,
                            didYouMean(name, names)));
}

} // namespace wakeline
