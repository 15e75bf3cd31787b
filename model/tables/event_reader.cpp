#include "model/tables/event_reader.h"

#include "model/base/text.h"
#include "model/tables/latency_flags.h"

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

std::optional<Cell> cellOfFieldCalled(std::string_view name, const std::vector<FieldValue>& fields) {
    const auto field = std::ranges::find(fields.rbegin(), fields.rend(), name, &FieldValue::name);
    return field == fields.rend() ? std::nullopt : std::optional(cellOfField(field->text, field->isNumber));
}

} // namespace

EventField::EventField(const EventCatalog& catalog, std::string name, std::string_view eventName)
    : catalog_(&catalog), name_(std::move(name)), eventName_(eventName),
      isCommon_(EventCatalog::mayBeCommonField(name_) &&
                std::ranges::count(catalog.commonFields(), name_) != 0) {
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

bool EventField::holdsNumbers() const {
    constexpr int enough = 1000;
    const Trace& trace = catalog_->trace();
    EventReader reader(trace);
    int numbers = 0;
    for (EventId event = 0; event < trace.events.size() && numbers < enough; ++event) {
        const Cell cell = reader.field(event, *this).value_or(Cell()).asNumber();
        if (cell.type == Cell::Type::Text)
            return false;
        numbers += cell.isNumber() ? 1 : 0;
    }
    return numbers != 0;
}

RecordReader& EventReader::records() {
    if (!records_)
        records_ = trace_.source->makeReader();
    return *records_;
}

Cell EventReader::latencyFlags(EventId event) {
    text_ = latencyFlagsOf(records().commonFields(trace_.events.address(event)));
    return Cell::ofText(text_);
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
    if (place.index != EventField::absent)
        return recordedField(event, wanted, place.index);
    if (!wanted.isCommon_)
        return std::nullopt;
    fieldsEvent_ = noEvent;
    fields_ = readCommonFields(records(), trace_.events.address(event));
    return cellOfFieldCalled(wanted.name_, fields_);
}

std::optional<Cell> EventReader::injectedField(EventId event, const EventField& wanted) {
    constexpr std::size_t fewFields = 32;
    constexpr auto nameOf = &decltype(InjectedEvent::fields)::value_type::first;
    if (event != messageEvent_) {
        injected_.reset();
        messageEvent_ = noEvent;
        if (!wanted.catalog_->injectedName(event).empty()) {
            message_ = records().message(trace_.events.address(event));
            injected_ = InjectedEvent::parse(message_);
            if (injected_ && injected_->fields.size() > fewFields)
                std::ranges::stable_sort(injected_->fields, {}, nameOf);
        }
        messageEvent_ = event;
    }
    if (!injected_ ||
        (!wanted.eventName_.empty() && wanted.catalog_->injectedName(event) != wanted.eventName_))
        return std::nullopt;
    const std::string_view name = wanted.name_;
    std::span fields(injected_->fields);
    if (fields.size() > fewFields)
        fields = {std::ranges::lower_bound(fields, name, {}, nameOf),
                  std::ranges::upper_bound(fields, name, {}, nameOf)};
    const auto field = std::ranges::find(fields.rbegin(), fields.rend(), name, nameOf);
    if (field == fields.rend())
        return std::nullopt;
    return cellOfField(field->second, isPlainDecimal(field->second));
}

std::optional<Cell> EventReader::recordedField(EventId event, const EventField& wanted, std::size_t index) {
    if (event != fieldsEvent_) {
        if (std::exchange(addressEvent_, event) != event)
            address_ = trace_.events.address(event);
        if (Cell cell; records().readField(address_, index, cell))
            return cell;
        fields_ = records().fields(address_);
        fieldsEvent_ = event;
    }
    // By name, because a record need not have all the fields of its type.
    return cellOfFieldCalled(wanted.name_, fields_);
}

} // namespace wakeline
