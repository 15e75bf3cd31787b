#include "model/analysis/event_probe.h"

#include "model/base/text.h"

namespace wakeline {
namespace {

std::optional<std::int64_t> integerIn(std::string_view text) {
    const Cell cell = Cell::ofText(text).asNumber();
    return cell.type == Cell::Type::Integer || cell.type == Cell::Type::Unsigned ? std::optional(cell.integer)
                                                                                 : std::nullopt;
}

} // namespace

const std::vector<TypeId>& EventProbe::typesCalled(std::string_view name) {
    static const std::vector<TypeId> none;
    if (typesOfName_.empty()) {
        for (const TypeId type : trace_.source->types())
            typesOfName_[trace_.source->typeName(type)].push_back(type);
    }
    const auto found = typesOfName_.find(name);
    return found == typesOfName_.end() ? none : found->second;
}

bool EventProbe::matches(EventId event, const std::vector<TypeId>& types, const Wanted& wanted) const {
    return std::ranges::find(types, trace_.events.type(event)) != types.end() &&
           (!wanted.cpu || trace_.origin(event).cpu == *wanted.cpu) &&
           (!wanted.tid || trace_.events.tid(event) == *wanted.tid);
}

std::optional<EventId> EventProbe::firstIn(EventRange events, const Wanted& wanted) {
    const std::vector<TypeId>& types = typesCalled(wanted.name);
    for (EventId event = events.first; !types.empty() && event < events.last; ++event) {
        if (matches(event, types, wanted))
            return event;
    }
    return std::nullopt;
}

std::optional<EventId> EventProbe::lastIn(EventRange events, const Wanted& wanted) {
    const std::vector<TypeId>& types = typesCalled(wanted.name);
    for (EventId event = events.last; !types.empty() && event-- > events.first;) {
        if (matches(event, types, wanted))
            return event;
    }
    return std::nullopt;
}

RecordReader& EventProbe::reader() {
    if (!reader_)
        reader_ = trace_.source->makeReader();
    return *reader_;
}

std::string EventProbe::text(EventId event) {
    std::string text;
    reader().appendText(trace_.events.address(event), text);
    return text;
}

std::string EventProbe::field(EventId event, std::string_view name) {
    if (fieldsEvent_ != event) {
        fields_ = reader().fields(trace_.events.address(event));
        fieldsEvent_ = event;
    }
    const auto found = std::ranges::find(fields_, name, &FieldValue::name);
    return found == fields_.end() ? std::string() : found->text;
}

std::optional<std::int64_t> EventProbe::number(EventId event, std::string_view name) {
    return integerIn(field(event, name));
}

std::optional<bool> EventProbe::needsRescheduling(EventId event) {
    constexpr std::int64_t needResched = 0x04;
    for (const FieldValue& field : reader().commonFields(trace_.events.address(event))) {
        if (field.name != "common_flags")
            continue;
        if (const auto bits = integerIn(field.text))
            return (*bits & needResched) != 0;
        // The second letter. Some converters print only dots, which say nothing.
        if (field.text.size() > 1 && field.text.find_first_not_of('.') != std::string::npos)
            return contains("NnBb", field.text.substr(1, 1));
    }
    return std::nullopt;
}

} // namespace wakeline
