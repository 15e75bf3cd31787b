#include "parsers/perfetto/event_catalog.h"

#include "model/base/job.h"
#include "model/base/text.h"
#include "parsers/common/wire.h"

namespace wakeline::perfetto {
namespace {

std::vector<EventField> fieldsOfTableLine(std::string_view line) {
    std::vector<EventField> fields;
    for (std::uint32_t number = 1; !line.empty(); ++number) {
        std::string_view word = takeUntil(line, ' ');
        if (contains(word, "="))
            number = parseNumber<std::uint32_t>(takeUntil(word, '=')).value_or(0);
        const std::string_view name = takeUntil(word, ':');
        fields.push_back({std::string(name), number, static_cast<FieldType>(word.front())});
    }
    return fields;
}

std::vector<EventType> typesOfTable() {
    std::vector<EventType> types;
    for (std::string_view table = ftraceEventTable(); !table.empty();) {
        std::string_view line = takeUntil(table, '\n');
        const auto number = parseNumber<TypeId>(takeUntil(line, ' '));
        if (!number)
            continue;
        types.resize(std::max(types.size(), std::size_t{*number} + 1));
        types[*number].name = takeUntil(line, ' ');
        types[*number].fields = fieldsOfTableLine(line);
    }
    return types;
}

/// From the `type` of a FieldDescriptorProto.
FieldType describedType(std::uint64_t type) {
    switch (type) {
    case 3: return FieldType::Int64;
    case 5: return FieldType::Int32;
    case 9: return FieldType::Text;
    case 12: return FieldType::Bytes;
    default: return FieldType::Unsigned;
    }
}

} // namespace

FieldKind EventField::kind() const {
    if (number == 0) // its records name their own fields, and say their types
        return FieldKind::Unknown;
    switch (type) {
    case FieldType::Bytes: return FieldKind::Bytes;
    case FieldType::Int32:
    case FieldType::Int64: return FieldKind::Signed;
    case FieldType::Unsigned:
    case FieldType::Pointer: return FieldKind::Unsigned;
    case FieldType::Array: return FieldKind::UnsignedList;
    default: return FieldKind::Text;
    }
}

std::size_t EventType::indexOf(std::string_view field) const {
    const auto found = std::ranges::find(fields, field, &EventField::name);
    return found == fields.end() || field.empty() ? noField : found - fields.begin();
}

std::size_t EventType::indexOfNumber(std::uint32_t number) const {
    if (number - 1 < fields.size() && fields[number - 1].number == number)
        return number - 1;
    const auto found = std::ranges::find(fields, number, &EventField::number);
    return found == fields.end() ? noField : found - fields.begin();
}

void EventType::addGenericField(std::string_view field) {
    if (field.empty() || indexOf(field) != noField)
        return;
    if (fields.size() < mostFields)
        fields.push_back({std::string(field)});
    else
        hasTooManyFields = true;
}

void EventType::addGenericFields(std::string_view payload) {
    for (Fields entries(payload); entries.next();) {
        if (entries.key() == bytesKey(2))
            addGenericField(bytesIn(entries.bytes(), 1));
    }
}

EventCatalog::EventCatalog() {
    static const std::vector<EventType> table = typesOfTable();
    types_ = table;
    tableSize_ = table.size();
}

TypeId EventCatalog::append(EventType type) {
    if (types_.size() > std::numeric_limits<TypeId>::max())
        throw Error("it has more than 64,000 types of event");
    types_.push_back(std::move(type));
    return static_cast<TypeId>(types_.size() - 1);
}

void EventCatalog::addDescriptor(std::string_view descriptor) {
    const auto number = static_cast<std::uint32_t>(numberIn(descriptor, 1));
    const std::string_view message = bytesIn(descriptor, 2);
    EventType type{std::string(bytesIn(message, 1))};
    if (type.name.empty() || isInTable(number) || addedByNumber_.contains(number))
        return;
    descriptors_.emplace_back(descriptor);
    for (Fields entries(message); entries.next();) {
        if (entries.key() == bytesKey(2) && type.fields.size() == EventType::mostFields)
            type.hasTooManyFields = true;
        else if (entries.key() == bytesKey(2))
            type.fields.push_back({std::string(bytesIn(entries.bytes(), 1)),
                                   static_cast<std::uint32_t>(numberIn(entries.bytes(), 3)),
                                   describedType(numberIn(entries.bytes(), 5))});
    }
    addedByNumber_[number] = append(std::move(type));
}

void EventCatalog::addGeneric(const EventType& generic) {
    const auto [entry, isNew] = addedByName_.try_emplace(generic.name);
    if (isNew)
        entry->second = append(
            {.name = generic.name.empty() ? "generic" : generic.name, .isGeneric = true, .occurs = true});
    types_[entry->second].hasTooManyFields |= generic.hasTooManyFields;
    for (const EventField& field : generic.fields)
        types_[entry->second].addGenericField(field.name);
}

void EventCatalog::addOccurrence(std::uint32_t number) {
    if (!isInTable(number) && !addedByNumber_.contains(number))
        addedByNumber_[number] =
            append({.name = std::string("unknown_").append(std::to_string(number)), .isUnnamed = true});
    types_[typeOf(number, {})].occurs = true;
}

void EventCatalog::addTrackEvents(const std::vector<std::string>& fieldNames) {
    types_[trackEventType] = {.name = "track_event", .occurs = true};
    for (const std::string& name : fieldNames)
        types_[trackEventType].fields.push_back({name});
}

/// A type that was not in the file when it was opened is the bare `generic`.
TypeId EventCatalog::addedTypeOf(std::uint32_t number, std::string_view payload) const {
    if (number == genericType) {
        const auto found = addedByName_.find(bytesIn(payload, 1));
        return found == addedByName_.end() ? genericType : found->second;
    }
    const auto found = addedByNumber_.find(number);
    return found == addedByNumber_.end() ? genericType : found->second;
}

} // namespace wakeline::perfetto
