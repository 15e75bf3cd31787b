#include "parsers/ftrace/fact_reader.h"

#include "model/markers.h"
#include "model/text.h"
#include "parsers/ftrace/task_state.h"

namespace wakeline::ftrace {
namespace {

constexpr unsigned hardIrqFlag = 0x08;
constexpr unsigned softIrqFlag = 0x10;
constexpr unsigned nmiFlag = 0x40;
constexpr std::uint64_t cloneThreadFlag = 0x10000;

Context contextOf(std::size_t flags) {
    if ((flags & (hardIrqFlag | nmiFlag)) != 0)
        return Context::Irq;
    return (flags & softIrqFlag) != 0 ? Context::Softirq : Context::Thread;
}

} // namespace

FactReader::FactReader(const Catalog& catalog, Dictionaries& dictionaries)
    : catalog_(catalog), order_(catalog.kernel().abi().order), tidOffset_(catalog.tidOffset()),
      stateLetters_(dictionaries.states), names_(dictionaries.names), plans_(1),
      planOfType_(std::size_t{std::numeric_limits<TypeId>::max()} + 1, &plans_.front()) {
    for (std::size_t flags = 0; flags < contextOfFlags_.size(); ++flags)
        contextOfFlags_[flags] = contextOf(flags);
}

NameId FactReader::uncachedName(const Slot& slot, std::string_view payload) {
    return slot.field == nullptr ? noName
                                 : names_.intern(untilNul(slot.field->bytes(payload, order_).value_or("")));
}

FactReader::CachedState FactReader::learnState(const FactPlan& plan, std::uint32_t value) {
    const std::string letters = taskStateLetters(*plan.type, value, catalog_.kernel());
    const NameId id = stateLetters_.intern(letters).id;
    return {value, static_cast<StateId>(id <= maxStateId ? id : noName), phaseAfterSwitch(letters)};
}

/// A record too short for the fields that all events have.
void FactReader::readStub(std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics) const {
    if (payload.size() >= sizeof(TypeId))
        event.type = order_.load<TypeId>(payload.data());
    diagnostics.add(Problem::ShortEvent);
}

void FactReader::readOther(std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics) {
    if (planOfType_[event.type]->role == Role::Unplanned)
        planOfType_[event.type] = &plans_.emplace_back(FactPlan::of(catalog_.find(event.type), order_));
    const FactPlan& plan = *planOfType_[event.type];
    if (payload.size() < plan.minimumSize)
        return diagnostics.add(Problem::ShortEvent);
    switch (plan.role) {
    case Role::Undescribed: return diagnostics.add(Problem::UnknownEventType);
    case Role::UsualSwitch:
    case Role::Switch: return readSwitch<false>(plan, payload, event.fact);
    case Role::UsualWake:
    case Role::Wake: return readWake<false>(plan, payload, event.fact);
    case Role::Task:
    case Role::NewTask: return readTask(plan, payload, event.fact);
    case Role::Marker: return readMarker(plan, payload, event.fact, diagnostics);
    case Role::Unplanned:
    case Role::Plain: break;
    }
}

void FactReader::readTask(const FactPlan& plan, std::string_view payload, Fact& fact) {
    fact.kind = plan.kind;
    fact.subject = tid<false>(plan.subject, payload);
    fact.subjectName = uncachedName(plan.subjectName, payload);
    fact.otherName = uncachedName(plan.otherName, payload);
    if (plan.role == Role::NewTask && plan.extra.field != nullptr) {
        const bool isThread = (number<false, std::uint64_t>(plan.extra, payload) & cloneThreadFlag) != 0;
        fact.kind = isThread ? FactKind::NewThread : FactKind::NewProcess;
    }
}

void FactReader::readMarker(const FactPlan& plan, std::string_view payload, Fact& fact,
                            Diagnostics& diagnostics) {
    if (plan.extra.field != nullptr) { // most trace_printk() calls can be ruled out without formatting them
        const std::string* format =
            catalog_.kernel().stringAt(number<false, std::uint64_t>(plan.extra, payload));
        if (format == nullptr || format->find_first_of("BE%") != 0)
            return;
    }
    text_.clear();
    if (plan.type->carriesMessage())
        plan.type->appendMessage(payload, text_);
    else
        plan.type->appendText(payload, text_);
    readSpanMarker(text_, names_, fact, diagnostics);
}

} // namespace wakeline::ftrace
