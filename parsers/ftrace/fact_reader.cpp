#include "parsers/ftrace/fact_reader.h"

#include "model/markers.h"
#include "model/text.h"
#include "parsers/ftrace/task_state.h"

namespace wakeline::ftrace {
namespace {

constexpr std::uint64_t hardIrqFlag = 0x08;
constexpr std::uint64_t softIrqFlag = 0x10;
constexpr std::uint64_t nmiFlag = 0x40;
constexpr std::uint64_t cloneThreadFlag = 0x10000;

/// The type of a record too short to have one.
constexpr TypeId noType = 0;

Context contextOf(std::uint64_t flags) {
    static constexpr Context contexts[] = {Context::Thread, Context::Softirq, Context::Irq, Context::Irq};
    return contexts[((flags & softIrqFlag) != 0 ? 1 : 0) | ((flags & (hardIrqFlag | nmiFlag)) != 0 ? 2 : 0)];
}

} // namespace

FactReader::FactReader(const Catalog& catalog, Dictionaries& dictionaries)
    : catalog_(catalog), order_(catalog.kernel().abi().order), tidOffset_(catalog.tidOffset()),
      stateLetters_(dictionaries.states), names_(dictionaries.names) {}

void FactReader::makePlan(TypeId id) {
    plans_.resize(std::max(plans_.size(), std::size_t{id} + 1));
    Plan& plan = plans_[id];
    plan.type = catalog_.find(id);
    plan.role = plan.type == nullptr ? Role::Undescribed : Role::Plain;
    if (plan.type == nullptr)
        return;

    const auto text = [&](std::string_view name) { return plan.type->format().find(name); };
    const auto scalar = [&](std::string_view name) -> const Field* {
        const Field* field = plan.type->format().find(name);
        if (field == nullptr || !field->isScalar())
            return nullptr;
        plan.minimumSize = std::max(plan.minimumSize, std::size_t{field->offset} + field->size);
        return field;
    };
    const auto assign = [&](Role role, FactKind kind, std::string_view subject,
                            std::string_view subjectName) {
        plan.role = role;
        plan.kind = kind;
        plan.subject = scalar(subject);
        plan.subjectName = text(subjectName);
    };
    const std::string& name = plan.type->name();
    if (name == "sched_switch") {
        assign(Role::Switch, FactKind::Switch, "next_pid", "next_comm");
        plan.other = scalar("prev_pid");
        plan.otherName = text("prev_comm");
        plan.priority = scalar("next_prio");
        plan.extra = scalar("prev_state");
    } else if (name == "sched_waking" || name == "sched_wakeup" || name == "sched_wakeup_new") {
        assign(Role::Wake, name == "sched_waking" ? FactKind::Waking : FactKind::Wakeup, "pid", "comm");
        plan.extra = scalar("common_flags");
    } else if (name == "task_newtask") {
        assign(Role::NewTask, FactKind::Fork, "pid", "comm");
        plan.extra = scalar("clone_flags");
    } else if (name == "sched_process_fork") {
        assign(Role::Task, FactKind::Fork, "child_pid", "child_comm");
    } else if (name == "task_rename") { // some kernels leave out `pid`
        assign(Role::Task, FactKind::Rename, text("pid") != nullptr ? "pid" : "common_pid", "newcomm");
        plan.otherName = text("oldcomm");
    } else if (name == "sched_process_exec" || name == "sched_process_exit") {
        assign(Role::Task, name == "sched_process_exec" ? FactKind::Exec : FactKind::Exit, "pid", "comm");
    } else if (plan.type->carriesMessage() || name == "tracing_mark_write" || name == "0") {
        plan.role = Role::Marker; // the last two are vendors' tracepoints that print the same grammar
        plan.extra = plan.type->special() == EventType::Special::Bprint ? scalar("fmt") : nullptr;
    }

    const bool lacksField = (plan.kind != FactKind::None && plan.subject == nullptr) ||
                            (plan.role == Role::Switch && (plan.other == nullptr || plan.extra == nullptr));
    if (lacksField) // so that each such record is reported, not quietly left out of the schedule
        plan.minimumSize = std::numeric_limits<std::size_t>::max();
}

inline std::uint64_t FactReader::number(const Field& field, std::string_view payload) const {
    return order_.load(payload.data() + field.offset, field.size);
}

inline Tid FactReader::tid(const Field& field, std::string_view payload) const {
    return std::max(static_cast<Tid>(number(field, payload)), unknownTid + 1);
}

NameId FactReader::uncachedName(const Field& field, std::string_view payload) {
    return names_.intern(untilNul(field.bytes(payload, order_).value_or("")));
}

inline NameId FactReader::name(const Field* field, std::string_view payload) {
    if (field == nullptr)
        return noName;
    CachedName key;
    if (field->size != sizeof key.bytes || field->offset + sizeof key.bytes > payload.size()) [[unlikely]]
        return uncachedName(*field, payload);
    // The usual 16 bytes serve as a key just as they are. Junk after the NUL only costs another entry.
    std::memcpy(key.bytes.data(), payload.data() + field->offset, sizeof key.bytes);
    CachedName& cached = cachedNames_[(key.bytes[0] + key.bytes[1] * 31) * 0x9e3779b97f4a7c15 >> 54];
    if (((cached.bytes[0] ^ key.bytes[0]) | (cached.bytes[1] ^ key.bytes[1])) != 0) [[unlikely]]
        cached = {key.bytes, uncachedName(*field, payload)};
    return cached.id;
}

void FactReader::learnState(const Plan& plan, std::uint64_t value, CachedState& cached) {
    const std::string letters = taskStateLetters(*plan.type, value, catalog_.kernel());
    const NameId id = stateLetters_.intern(letters).id;
    cached = {value, static_cast<StateId>(id <= maxStateId ? id : noName), phaseAfterSwitch(letters)};
}

inline const FactReader::CachedState& FactReader::state(const Plan& plan, std::uint64_t value) {
    CachedState& cached = cachedStates_[static_cast<std::uint32_t>(value) % cachedStates_.size()];
    if (cached.value != value || cached.phase == Phase::Unknown) [[unlikely]]
        learnState(plan, value, cached);
    return cached;
}

void FactReader::read(std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics) {
    if (payload.size() < std::size_t{tidOffset_} + 4) [[unlikely]] {
        event.type = payload.size() >= 2 ? order_.load<TypeId>(payload.data()) : noType;
        return diagnostics.add(Problem::ShortEvent);
    }
    event.type = order_.load<TypeId>(payload.data());
    event.tid = static_cast<Tid>(order_.load<std::uint32_t>(payload.data() + tidOffset_));
    if (event.type >= plans_.size() || plans_[event.type].role == Role::Unplanned) [[unlikely]]
        makePlan(event.type);

    const Plan& plan = plans_[event.type];
    Fact& fact = event.fact;
    if (payload.size() < plan.minimumSize) [[unlikely]] {
        diagnostics.add(Problem::ShortEvent);
    } else if (plan.role == Role::Switch) {
        fact.kind = FactKind::Switch;
        fact.subject = tid(*plan.subject, payload);
        fact.subjectName = name(plan.subjectName, payload);
        fact.other = tid(*plan.other, payload);
        fact.otherName = name(plan.otherName, payload);
        if (plan.priority != nullptr)
            fact.subjectPriority = static_cast<std::int16_t>(number(*plan.priority, payload));
        const CachedState& endState = state(plan, number(*plan.extra, payload));
        fact.otherState = endState.id;
        fact.otherPhase = endState.phase;
    } else if (plan.role == Role::Wake) {
        fact.kind = plan.kind;
        fact.subject = tid(*plan.subject, payload);
        fact.subjectName = name(plan.subjectName, payload);
        fact.context = plan.extra != nullptr ? contextOf(number(*plan.extra, payload)) : Context::Unknown;
    } else if (plan.role != Role::Plain) {
        readRare(plan, payload, event, diagnostics);
    }
}

/// Most trace_printk() calls can be ruled out without formatting them.
bool FactReader::mayBeSpanMarker(const Plan& plan, std::string_view payload) const {
    if (plan.extra == nullptr)
        return true;
    const std::string* format = catalog_.kernel().stringAt(number(*plan.extra, payload));
    return format != nullptr &&
           (format->starts_with('B') || format->starts_with('E') || format->starts_with('%'));
}

void FactReader::readRare(const Plan& plan, std::string_view payload, DecodedEvent& event,
                          Diagnostics& diagnostics) {
    Fact& fact = event.fact;
    if (plan.role == Role::Undescribed)
        return diagnostics.add(Problem::UnknownEventType);
    if (plan.role == Role::Marker) {
        text_.clear();
        if (!plan.type->carriesMessage())
            plan.type->appendText(payload, text_);
        else if (mayBeSpanMarker(plan, payload))
            plan.type->appendMessage(payload, text_);
        return readSpanMarker(text_, names_, fact, diagnostics);
    }
    fact.kind = plan.kind;
    fact.subject = tid(*plan.subject, payload);
    fact.subjectName = name(plan.subjectName, payload);
    fact.otherName = name(plan.otherName, payload);
    if (plan.role == Role::NewTask && plan.extra != nullptr)
        fact.kind = (number(*plan.extra, payload) & cloneThreadFlag) != 0 ? FactKind::NewThread
                                                                          : FactKind::NewProcess;
}

} // namespace wakeline::ftrace
