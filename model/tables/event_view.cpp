#include "model/tables/event_view.h"

#include "model/base/similar_names.h"

#include <fmt/core.h>

namespace wakeline {

EventView::EventView(const EventCatalog& catalog, std::string name, TimeRange window)
    : name_(std::move(name)) {
    if (name_.empty())
        return;
    catalog_ = &catalog;
    columns_.resize(firstFieldColumn);
    for (const std::string& field : catalog.fieldsOf(name_, catalog.trace().events.within(window))) {
        const bool isTaken = findColumn(std::span(columns_).first(firstFieldColumn), field).has_value();
        columns_.push_back({std::string(isTaken ? "field_" : "").append(field), ColumnInfo::Type::Any});
        fields_.emplace_back(catalog, field, name_);
    }
    const EventCatalog::Name* entry = catalog.find(name_);
    for (const EventCatalog::Type& type : catalog.types()) {
        const bool mayInject = type.carriesMessage && entry != nullptr && entry->isInjected;
        matchOfType_.push_back(type.name == name_ ? Match::Always
                               : mayInject        ? Match::IfInjected
                                                  : Match::Never);
    }
}

std::optional<std::size_t> EventView::findField(std::string_view name) const {
    for (std::size_t index = 0; index < fields_.size(); ++index) {
        if (fields_[index].name() == name)
            return firstFieldColumn + index;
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
