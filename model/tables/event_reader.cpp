#include "model/tables/event_reader.h"

#include "model/base/text.h"

namespace wakeline {
namespace {

bool isPlainDecimal(std::string_view text) {
    if (text.starts_with('-'))
        text.remove_prefix(1);
    const std::string_view whole = takeUntil(text, '.');
    return !whole.empty() && std::ranges::all_of(whole, isDigit) && std::ranges::all_of(text, isDigit);
}

Cell cellOfField(std::string_view text, bool isNumber) {
    return isNumber ? Cell::ofText(text).asNumber() : Cell::ofText(text);
}

} // namespace

EventField::EventField(const EventCatalog& catalog, std::string name, std::string_view eventName)
    : catalog_(&catalog), name_(std::move(name)), eventName_(eventName) {
    const auto injectsIt = [&](const EventCatalog::Name& entry) {
        return entry.isInjected && std::ranges::find(entry.fields, name_) != entry.fields.end();
    };
    const EventCatalog::Name* named = catalog.find(eventName);
    const bool isInjected = eventName.empty() ? std::ranges::any_of(catalog.names(), injectsIt)
                                              : named != nullptr && named->isInjected;
    for (const EventCatalog::Type& type : catalog.types()) {
        Place& place = places_.emplace_back();
        place.mayBeInjected = isInjected && type.carriesMessage;
        if (!eventName.empty() && type.name != eventName)
            continue;
        for (std::uint32_t index = 0; index < type.fields.size(); ++index)
            place.index = type.fields[index] == name_ ? index : place.index;
    }
}

RecordReader& EventReader::records() {
    if (!records_)
        records_ = trace_.source->makeReader();
    return *records_;
}

Cell EventReader::details(EventId event) {
    text_.clear();
    records().appendText(trace_.events.address(event), text_);
    return Cell::ofText(text_);
}

std::optional<Cell> EventReader::field(EventId event, const EventField& wanted) {
    const EventField::Place place = wanted.places_[wanted.catalog_->typeIndex(event)];
    if (place.mayBeInjected) {
        if (const auto cell = injectedField(event, wanted))
            return cell;
    }
    return place.index == EventField::absent ? std::nullopt : recordedField(event, wanted, place.index);
}

std::optional<Cell> EventReader::injectedField(EventId event, const EventField& wanted) {
    if (event != messageEvent_) {
        injected_.reset();
        messageEvent_ = noEvent;
        if (!wanted.catalog_->injectedName(event).empty()) {
            message_ = records().message(trace_.events.address(event));
            injected_ = InjectedEvent::parse(message_);
        }
        messageEvent_ = event;
    }
    if (!injected_ || (!wanted.eventName_.empty() && injected_->name != wanted.eventName_))
        return std::nullopt;
    const auto& fields = injected_->fields;
    const auto field = std::find_if(fields.rbegin(), fields.rend(),
                                    [&](const auto& one) { return one.first == wanted.name_; });
    if (field == fields.rend())
        return std::nullopt;
    return cellOfField(field->second, isPlainDecimal(field->second));
}

std::optional<Cell> EventReader::recordedField(EventId event, const EventField& wanted, std::size_t index) {
    if (event != fieldsEvent_) {
        const RecordAddress address = trace_.events.address(event);
        if (Cell cell; records().readField(address, index, cell))
            return cell;
        fields_ = records().fields(address);
        fieldsEvent_ = event;
    }
    // By name, because a record need not have all the fields of its type.
    const auto field = std::find_if(fields_.rbegin(), fields_.rend(),
                                    [&](const FieldValue& one) { return one.name == wanted.name_; });
    if (field == fields_.rend())
        return std::nullopt;
    return cellOfField(field->text, field->isNumber);
}

} // namespace wakeline
