#include "model/csv/named_events.h"

#include "model/markers.h"
#include "model/text.h"

namespace wakeline {
namespace {

bool isDecimal(std::string_view text) {
    if (text.starts_with('-'))
        text.remove_prefix(1);
    const std::string_view whole = takeUntil(text, '.');
    return !whole.empty() && std::ranges::all_of(whole, isDigit) && std::ranges::all_of(text, isDigit);
}

} // namespace

NamedEvents::NamedEvents(const Trace& trace, std::string name, EventRange events, Job& job)
    : name_(std::move(name)), matchOfType_(std::size_t{std::numeric_limits<TypeId>::max()} + 1) {
    for (const TypeId type : trace.source->types()) {
        if (trace.source->typeName(type) == name_) {
            matchOfType_[type] = Match::Always;
            for (const std::string& field : trace.source->fieldNames(type))
                addColumn(field);
        } else if (trace.source->carriesMessage(type)) {
            matchOfType_[type] = Match::IfInjected;
        }
    }

    const auto reader = trace.source->makeReader();
    for (EventId event = events.first; event < events.last; ++event) {
        if (matchOfType_[trace.events.type(event)] != Match::IfInjected)
            continue;
        job.throwIfCancelled();
        if (const auto fields = injectedFields(trace.events.address(event), *reader)) {
            for (const FieldValue& field : *fields)
                addColumn(field.name);
        }
    }
}

void NamedEvents::addColumn(std::string_view name) {
    if (std::ranges::find(columns_, name) == columns_.end())
        columns_.emplace_back(name);
}

std::optional<std::vector<FieldValue>> NamedEvents::injectedFields(RecordAddress record,
                                                                   RecordReader& reader) const {
    const std::string message = reader.message(record);
    const auto event = message.starts_with(name_) ? InjectedEvent::parse(message) : std::nullopt;
    if (!event || event->name != name_)
        return std::nullopt;
    std::vector<FieldValue> fields;
    for (const auto& [key, value] : event->fields)
        fields.push_back({std::string(key), std::string(value), isDecimal(value)});
    return fields;
}

std::optional<std::vector<FieldValue>> NamedEvents::values(RecordAddress record, RecordReader& reader) const {
    const Match match = matchOfType_[record.type];
    if (match == Match::Never)
        return std::nullopt;
    auto fields = match == Match::Always ? reader.fields(record) : injectedFields(record, reader);
    if (!fields)
        return std::nullopt;
    std::vector<FieldValue> row(columns_.size());
    for (FieldValue& field : *fields) {
        if (const auto column = std::ranges::find(columns_, field.name); column != columns_.end())
            row[static_cast<std::size_t>(column - columns_.begin())] = std::move(field);
    }
    return row;
}

} // namespace wakeline
