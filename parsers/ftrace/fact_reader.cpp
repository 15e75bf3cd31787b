#include "parsers/ftrace/fact_reader.h"

#include "model/base/text.h"
#include "model/source/markers.h"
#include "parsers/ftrace/task_state.h"

namespace wakeline::ftrace {

FactReader::FactReader(const Catalog& catalog, Dictionaries& dictionaries)
    : catalog_(catalog), order_(catalog.kernel().abi().order), tidOffset_(catalog.tidOffset()),
      dictionaries_(dictionaries), names_(dictionaries.names), plans_(1),
      planOfType_(std::size_t{std::numeric_limits<TypeId>::max()} + 1, &plans_.front()) {
    for (std::size_t flags = 0; flags < contextOfFlags_.size(); ++flags)
        contextOfFlags_[flags] = contextOfFlags(flags);
}

NameId FactReader::uncachedName(const Slot& slot, std::string_view payload) {
    return slot.field == nullptr ? noName
                                 : names_.intern(untilNul(slot.field->bytes(payload, order_).value_or("")));
}

FactReader::CachedState FactReader::learnState(const FactPlan& plan, std::uint32_t value) {
    Fact fact;
    setEndState(taskStateLetters(*plan.type, value, catalog_.kernel()), dictionaries_, fact);
    return {value, fact.otherState, fact.otherPhase};
}

[[gnu::always_inline]] inline const FactPlan& FactReader::planOf(TypeId type) {
    if (planOfType_[type]->role == Role::Unplanned)
        planOfType_[type] = &plans_.emplace_back(FactPlan::of(type, catalog_));
    return *planOfType_[type];
}

/// A record too short for the fields that all events have.
void FactReader::readStub(std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics) {
    if (payload.size() >= sizeof(TypeId)) {
        event.type = order_.load<TypeId>(payload.data());
        event.fact.kind = planOf(event.type).rule.kindIfUnreadable();
    }
    diagnostics.add(Problem::ShortEvent);
}

void FactReader::readOther(std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics) {
    const FactPlan& plan = planOf(event.type);
    if (payload.size() < plan.minimumSize) {
        event.fact.kind = plan.rule.kindIfUnreadable();
        return diagnostics.add(Problem::ShortEvent);
    }
    switch (plan.role) {
    case Role::Undescribed: return diagnostics.add(Problem::UnknownEventType);
    case Role::UsualSwitch:
    case Role::Switch: return readSwitch<false>(plan, payload, event.fact);
    case Role::UsualWake:
    case Role::Wake: return readWake<false>(plan, payload, event.fact);
    case Role::UsualIdle:
    case Role::Ruled: return readRuled(plan, payload, event);
    case Role::Marker: return readMarker(plan, payload, event.fact, diagnostics);
    case Role::Unplanned:
    case Role::Plain: break;
    }
}

std::string_view FactReader::text(const Slot& slot, std::string_view payload) {
    if (slot.field == nullptr)
        return {};
    const auto number = slot.field->number(payload, order_);
    if (!number)
        return untilNul(slot.field->bytes(payload, order_).value_or(""));
    const std::uint64_t address = IntType{slot.field->type.size, false}.wrap(*number);
    if (const std::string* constant =
            slot.field->shape == Field::Shape::TextPointer ? catalog_.kernel().stringAt(address) : nullptr)
        return *constant;
    text_.clear();
    catalog_.kernel().appendSymbol(address, Kernel::SymbolStyle::Bare, text_);
    return text_;
}

void FactReader::readRuled(const FactPlan& plan, std::string_view payload, DecodedEvent& event) {
    const auto numberIn = [&](const Slot& slot) -> std::optional<std::int64_t> {
        return slot.field != nullptr ? slot.field->number(payload, order_) : std::nullopt;
    };
    const std::string otherName(text(plan.otherName, payload));
    plan.rule.apply({numberIn(plan.subject), numberIn(plan.other), numberIn(plan.value),
                     text(plan.subjectName, payload), otherName, numberIn(plan.success)},
                    names_, event.fact);
    if (const auto flags = numberIn(plan.extra))
        event.fact.context = contextOfFlags_[static_cast<std::uint8_t>(*flags)];
}

void FactReader::readMarker(const FactPlan& plan, std::string_view payload, Fact& fact,
                            Diagnostics& diagnostics) {
    if (plan.extra.field != nullptr) { // most trace_printk() calls can be ruled out without formatting them
        const std::string* format =
            catalog_.kernel().stringAt(number<false, std::uint64_t>(plan.extra, payload));
        if (format == nullptr || format->empty() ||
            !(format->front() == '%' || contains(markerLetters, format->substr(0, 1)) ||
              !kernelEventInjectedBy(*format).empty()))
            return;
    }
    text_.clear();
    if (plan.type->carriesMessage())
        plan.type->appendMessage(payload, text_);
    else
        plan.type->appendText(payload, text_);
    const Writer writer =
        plan.type->special() == EventType::Special::Print ? Writer::Program : Writer::Kernel;
    readWrittenText(text_, writer, names_, fact, diagnostics);
}

} // namespace wakeline::ftrace
