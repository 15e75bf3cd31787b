#include "parsers/text/line_facts.h"

#include "model/source/markers.h"

namespace wakeline::text {
namespace {

[[gnu::always_inline]] inline bool takeTid(Scan& scan, Tid& tid) {
    return scan.takeBelow(tidBound, tid);
}

} // namespace

LineFacts::LineFacts(const TextIndex& index, Dictionaries& dictionaries)
    : index_(index), dictionaries_(dictionaries), names_(dictionaries.names), comms_(dictionaries.names) {}

LineFacts::Plan LineFacts::makePlan(std::string_view name) const {
    const auto type = index_.typeOfName.find(name);
    if (type == index_.typeOfName.end())
        throwFileChanged();
    Plan plan{type->second, Role::MaybePrintk, {}, FieldSplitter(name)};
    if (const auto rule = FactRule::forEvent(name)) {
        plan.rule = *rule;
        plan.role = rule->kind == FactKind::Switch ? Role::Switch
                    : rule->isWake()               ? Role::Wake
                    : rule->kind == FactKind::Idle ? Role::Idle
                    : isGraphEntry(name)           ? Role::GraphEntry
                                                   : Role::Ruled;
    } else if (const auto entry = FactRule::forTracerEntry(name);
               entry && index_.scheduleEvent() == "context_switch") {
        plan.rule = *entry;
        plan.role = Role::TracerEntry;
    } else if (isMessageEvent(name)) {
        plan.role = name == "print" ? Role::Marker : Role::Printk;
    } else if (isSwitchRecord(name)) {
        plan.role = name == index_.scheduleEvent() ? Role::SwitchRecord : Role::Plain;
    } else if (name == "PERF_RECORD_FORK") {
        plan.role = index_.typeOfName.contains("task_newtask") ? Role::Plain : Role::TaskRecord;
    } else if (name == "PERF_RECORD_EXIT") {
        plan.role = index_.scheduleEvent() == "PERF_RECORD_SWITCH" ? Role::FinalExit : Role::TaskRecord;
    } else if (name == "PERF_RECORD_COMM") {
        plan.role = Role::TaskRecord;
    }
    return plan;
}

bool LineFacts::read(const Plan& plan, const EventLine& line, Fact& fact, Diagnostics& diagnostics) {
    switch (plan.role) {
    case Role::Switch: return readUsualSwitch(line.text, fact) || readRuled(plan, line, fact);
    case Role::Wake:
        // The kernel wakes with interrupts off, so these flags are the placeholder of Perfetto's converter.
        if (line.flags == "....") [[unlikely]]
            fact.context = Context::Unknown;
        return readUsualWake(plan.rule.kind, line.text, fact) || readRuled(plan, line, fact);
    case Role::Idle: return readUsualIdle(plan.rule, line.text, fact) || readRuled(plan, line, fact);
    case Role::GraphEntry:
    case Role::Ruled: return readRuled(plan, line, fact);
    case Role::TracerEntry: // unless it is from trace_printk, in a function of that name
        return !isDigit(Scan(line.text).peek()) || readRuled(plan, line, fact);
    case Role::FinalExit:
    case Role::TaskRecord: return readTaskRecord(plan, line, fact);
    case Role::Marker: readMessage(Message::of(line.text).text, fact, diagnostics); break;
    case Role::Printk:
        readWrittenText(Message::of(line.text).text, Writer::Kernel, names_, fact, diagnostics);
        break;
    case Role::MaybePrintk:
        if (startsLikeMarker(line.text) || !kernelEventInjectedBy(line.text).empty())
            readWrittenText(line.text, Writer::Kernel, names_, fact, diagnostics);
        break;
    case Role::SwitchRecord: readSwitchRecord(line, fact); break;
    case Role::Plain: break;
    }
    return true;
}

void LineFacts::readMessage(std::string_view text, Fact& fact, Diagnostics& diagnostics) {
    readWrittenText(text, Writer::Program, names_, fact, diagnostics);
}

[[gnu::always_inline]] inline void LineFacts::setState(std::string_view printed, Fact& fact) {
    const NameId id = printedStates_.intern(printed);
    if (id >= states_.size() || states_[id].phase == Phase::Unknown) [[unlikely]] {
        index_.endStates.apply(printed, dictionaries_, fact);
        states_.resize(std::max<std::size_t>(states_.size(), id + 1));
        states_[id] = {fact.otherState, fact.otherPhase};
    }
    fact.otherState = states_[id].id;
    fact.otherPhase = states_[id].phase;
}

// Nearly all lines have one of the next three forms. Others, such as a name with a space, go to readRuled().

bool LineFacts::readUsualSwitch(std::string_view payload, Fact& fact) {
    Scan scan(payload);
    Tid previous = 0;
    Tid next = 0;
    std::int64_t priority = 0;
    if (!scan.take("prev_comm="))
        return false;
    const std::string_view previousName = scan.takeWord();
    if (!scan.take(" prev_pid=") || !takeTid(scan, previous) || !scan.take(" prev_prio=") ||
        !scan.takeInteger(priority) || !scan.take(" prev_state="))
        return false;
    const std::string_view state = scan.takeWord();
    scan.take(" ==>");
    if (!scan.take(" next_comm="))
        return false;
    const std::string_view nextName = scan.takeWord();
    if (!scan.take(" next_pid=") || !takeTid(scan, next) || !scan.take(" next_prio=") ||
        !scan.takeInteger(priority) || !scan.isAtEnd())
        return false;
    fact.kind = FactKind::Switch;
    fact.subject = next;
    fact.subjectName = comms_.intern(nextName);
    fact.subjectPriority = static_cast<std::int16_t>(priority);
    fact.other = previous;
    fact.otherName = comms_.intern(previousName);
    setState(state, fact);
    return true;
}

bool LineFacts::readUsualWake(FactKind kind, std::string_view payload, Fact& fact) {
    Scan scan(payload);
    Tid woken = 0;
    Tid cpu = 0;
    std::int64_t priority = 0;
    if (!scan.take("comm="))
        return false;
    const std::string_view name = scan.takeWord();
    if (!scan.take(" pid=") || !takeTid(scan, woken) || !scan.take(" prio=") || !scan.takeInteger(priority))
        return false;
    scan.take(" success=1");
    if (!scan.take(" target_cpu=") || !takeTid(scan, cpu) || !scan.isAtEnd())
        return false;
    fact.kind = kind;
    fact.subject = woken;
    fact.subjectName = comms_.intern(name);
    fact.subjectPriority = static_cast<std::int16_t>(priority);
    fact.other = cpu;
    return true;
}

bool LineFacts::readUsualIdle(const FactRule& rule, std::string_view payload, Fact& fact) {
    Scan scan(payload);
    std::int64_t state = 0;
    Tid cpu = 0;
    if (!scan.take("state=") || !scan.takeInteger(state) || !scan.take(" cpu_id=") || !takeTid(scan, cpu) ||
        !scan.isAtEnd())
        return false;
    fact.kind = rule.kind;
    fact.subject = cpu;
    fact.setValue(static_cast<std::int32_t>(state)); // leaving idle is -1, printed without its sign
    return true;
}

bool LineFacts::readRuled(const Plan& plan, const EventLine& line, Fact& fact) {
    plan.splitter.split(line.text, fields_);
    const auto numberIn = [&](std::string_view name) {
        const TextField* field = findField(fields_, name);
        if (field == nullptr && !name.empty())
            field = findField(fields_, printedNameOf(name));
        return field != nullptr ? field->number() : std::nullopt;
    };
    const auto textIn = [&](std::string_view name) {
        const TextField* field = findField(fields_, name);
        return field != nullptr ? field->text : std::string_view();
    };
    const FactRule& rule = plan.rule;
    // A priority follows each tid, so without it the line may have been cut in the middle of the number.
    if (rule.kindIfUnreadable() != FactKind::None &&
        (!numberIn(rule.value) || (rule.kind == FactKind::Switch && textIn("prev_state").empty()))) {
        fact.kind = FactKind::Unreadable;
        return false;
    }
    if (!rule.apply({numberIn(rule.subject), numberIn(rule.other), numberIn(rule.value),
                     textIn(rule.subjectName), textIn(rule.otherName), numberIn(rule.success)},
                    names_, fact))
        return false;
    if (rule.kind == FactKind::Switch)
        setState(textIn("prev_state"), fact);
    return true;
}

void LineFacts::readSwitchRecord(const EventLine& line, Fact& fact) {
    if (line.tid == unknownTid)
        return;
    if (line.text.starts_with("IN")) {
        fact.kind = FactKind::SwitchIn;
        fact.subject = line.tid;
        fact.subjectName = comms_.intern(line.comm);
    } else if (line.text.starts_with("OUT")) {
        fact.kind = FactKind::SwitchOut;
        fact.other = line.tid;
        fact.otherName = comms_.intern(line.comm);
        setState(line.text.starts_with("OUT preempt") ? "R+" : "", fact); // it does not tell S from D
    }
}

bool LineFacts::readTaskRecord(const Plan& plan, const EventLine& line, Fact& fact) {
    plan.splitter.split(line.text, fields_);
    const TextField* pid = findField(fields_, "pid");
    const TextField* tid = findField(fields_, "tid");
    const auto subject = tid != nullptr ? parseNumber<Tid>(tid->text) : std::nullopt;
    if (pid == nullptr || !subject || *subject < 0)
        return false;
    fact.subject = *subject;
    if (const TextField* comm = findField(fields_, "comm")) {
        fact.kind = FactKind::Rename;
        fact.subjectName = names_.intern(comm->text);
    } else if (plan.role == Role::FinalExit && line.cpu != noCpu) {
        fact = {.kind = FactKind::SwitchOut, .otherPhase = Phase::Dead, .other = *subject};
    } else if (line.name == "PERF_RECORD_EXIT") {
        fact.kind = FactKind::Exit;
    } else {
        fact.kind = pid->text == tid->text ? FactKind::NewProcess : FactKind::NewThread;
        fact.setBookkeeping();
    }
    return true;
}

} // namespace wakeline::text
