#include "parsers/ftrace/fact_rules.h"

#include "model/base/text.h"

#include <algorithm>
#include <array>

namespace wakeline {
namespace {

constexpr std::array<std::string_view, 10> softirqNames{"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                                        "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};

/// x86 handles these outside irq_handler_entry, and reports them as NAME_entry and NAME_exit.
constexpr std::array<std::string_view, 11> interruptVectors{
    "local_timer",    "reschedule",          "call_function",   "call_function_single",
    "irq_work",       "spurious_apic",       "error_apic",      "thermal_apic",
    "threshold_apic", "deferred_error_apic", "x86_platform_ipi"};

std::optional<FactRule> schedulerRule(std::string_view name) {
    using enum FactKind;
    if (name == "sched_switch")
        return FactRule{Switch, "next_pid", "next_comm", "prev_pid", "prev_comm", "next_prio"};
    if (name == "sched_waking" || name == "sched_wakeup" || name == "sched_wakeup_new")
        return FactRule{
            name == "sched_waking" ? Waking : Wakeup, "pid", "comm", "target_cpu", "", "prio", "success"};
    if (name == "sched_migrate_task")
        return FactRule{Migrate, "pid", "comm", "orig_cpu", "", "dest_cpu"};
    if (name == "sched_blocked_reason")
        return FactRule{BlockedReason, "pid", "caller", "", "", "io_wait"};
    if (name == "task_newtask")
        return FactRule{Fork, "pid", "comm", "", "", "clone_flags"};
    if (name == "sched_process_fork")
        return FactRule{Fork, "child_pid", "child_comm"};
    if (name == "task_rename")
        return FactRule{Rename, "pid", "newcomm", "", "oldcomm"};
    if (name == "sched_process_exec")
        return FactRule{Exec, "pid", "", "old_pid"};
    if (name == "sched_process_exit")
        return FactRule{Exit, "pid", "comm"};
    return std::nullopt;
}

std::optional<FactRule> hardwareRule(std::string_view name) {
    using enum FactKind;
    if (name == "irq_handler_entry")
        return FactRule{IrqBegin, "irq", "name"};
    if (name == "ipi_entry")
        return FactRule{.kind = IrqBegin, .subjectName = "reason", .fixedName = "IPI"};
    if (name == "irq_handler_exit" || name == "ipi_exit")
        return FactRule{IrqEnd};
    if (name == "softirq_entry")
        return FactRule{SoftirqBegin, "vec"};
    if (name == "softirq_exit")
        return FactRule{SoftirqEnd};
    if (name == "cpu_frequency" || name == "cpu_idle")
        return FactRule{.kind = name == "cpu_idle" ? Idle : Frequency, .subject = "cpu_id", .value = "state"};
    if (name == "clock_set_rate" || name == "clk_set_rate")
        return FactRule{
            .kind = Counter, .subjectName = "name", .value = name == "clk_set_rate" ? "rate" : "state"};
    const std::string_view stem = name.substr(0, name.rfind('_'));
    if (std::ranges::find(interruptVectors, stem) == interruptVectors.end())
        return std::nullopt;
    if (name.ends_with("_entry"))
        return FactRule{.kind = IrqBegin, .fixedName = std::string(stem)};
    return name.ends_with("_exit") ? std::optional(FactRule{IrqEnd}) : std::nullopt;
}

std::optional<FactRule> callRule(std::string_view name) {
    const auto begin = [](SpanKind kind, std::string_view nameField, std::string_view fixedName = {}) {
        return FactRule{.kind = FactKind::CallBegin,
                        .subjectName = nameField,
                        .spanKind = kind,
                        .fixedName = std::string(fixedName)};
    };
    const auto end = [](SpanKind kind) { return FactRule{.kind = FactKind::CallEnd, .spanKind = kind}; };
    if (isGraphEntry(name))
        return begin(SpanKind::Function, "func");
    if (name == "funcgraph_exit")
        return end(SpanKind::Function);
    if (name == "sys_enter")
        return FactRule{.kind = FactKind::CallBegin, .subject = "id", .spanKind = SpanKind::RawSyscall};
    if (name == "sys_exit")
        return end(SpanKind::RawSyscall);
    if (constexpr std::string_view prefix = "sys_enter_"; name.starts_with(prefix))
        return begin(SpanKind::Syscall, "", "sys_" + std::string(name.substr(prefix.size())));
    if (name.starts_with("sys_exit_"))
        return end(SpanKind::Syscall);
    if (name == "workqueue_execute_start")
        return begin(SpanKind::Workqueue, "function");
    if (name == "workqueue_execute_end")
        return FactRule{
            .kind = FactKind::CallEnd, .subjectName = "function", .spanKind = SpanKind::Workqueue};
    if (name == "ext4_da_write_begin" || name == "ext4_write_begin")
        return begin(SpanKind::Ext4Write, "", "ext4 write");
    if (name == "ext4_da_write_end" || name == "ext4_write_end" || name == "ext4_journalled_write_end")
        return end(SpanKind::Ext4Write);
    if (name == "ext4_sync_file_enter")
        return begin(SpanKind::Ext4Sync, "", "ext4 sync");
    return name == "ext4_sync_file_exit" ? std::optional(end(SpanKind::Ext4Sync)) : std::nullopt;
}

std::optional<FactRule> androidRule(std::string_view name) {
    using enum FactKind;
    if (name == "binder_transaction")
        return FactRule{BinderCall, "to_proc", "", "debug_id", "", "flags", "reply"};
    if (name == "binder_transaction_received")
        return FactRule{.kind = BinderReceipt, .other = "debug_id"};
    if (name == "binder_return")
        return FactRule{.kind = BinderFailure, .value = "cmd"};
    if (name == "rss_stat" || name == "rss_stat_throttled")
        return FactRule{OwnMemory, "mm_id", "type", "member", "", "size", "curr"};
    if (name == "gpu_frequency") // drivers differ in what they call it
        return FactRule{.kind = Counter,
                        .subject = "gpu_id",
                        .other = "gpu_freq",
                        .value = "state",
                        .fixedName = "frequency"};
    return std::nullopt;
}

Tid asTid(std::optional<std::int64_t> number) {
    return number ? std::max(static_cast<Tid>(*number), unknownTid + 1) : unknownTid;
}

/// The name of a span or a counter, for the rules that compose one.
NameId composedName(const FactRule& rule, const FactRule::Values& values, StringCache& names) {
    const std::int64_t number = values.subject.value_or(0);
    if (rule.kind == FactKind::SoftirqBegin)
        return number >= 0 && number < std::ssize(softirqNames)
                   ? names.intern(softirqNames[static_cast<std::size_t>(number)])
                   : names.intern(std::to_string(number));
    if (rule.kind == FactKind::IrqBegin && values.subject)
        return names.intern(
            std::to_string(number).append(values.subjectName.empty() ? "" : " ").append(values.subjectName));
    if (rule.kind == FactKind::CallBegin && values.subject)
        return names.intern(std::string("syscall ").append(std::to_string(number)));
    if (rule.kind == FactKind::Counter)
        return names.intern(std::string(values.subjectName).append(" rate"));
    return names.intern(values.subjectName.empty() ? rule.fixedName : values.subjectName);
}

bool applyBinderRule(FactKind kind, const FactRule::Values& values, Fact& fact) {
    using enum FactKind;
    constexpr std::int64_t oneWayFlag = 1;
    // BR_DEAD_REPLY, BR_FAILED_REPLY and BR_FROZEN_REPLY
    constexpr std::array<std::int64_t, 3> failures{0x7205, 0x7211, 0x7212};
    if (kind == BinderFailure) {
        fact.kind = std::ranges::count(failures, values.value.value_or(0)) != 0 ? BinderFailure : None;
        return true;
    }
    if (!values.other || (kind == BinderCall && (!values.value || !values.success)))
        return false;
    fact.kind = kind == BinderReceipt                          ? BinderReceipt
                : values.success != 0                          ? BinderReply
                : (values.value.value_or(0) & oneWayFlag) != 0 ? BinderOneWay
                                                               : BinderCall;
    fact.subject = asTid(values.subject);
    fact.other = asTid(values.other);
    return true;
}

/// Kernels and drivers print these in many ways, and one that is not understood is no damage.
void applyMemoryRule(const FactRule::Values& values, StringCache& names, Fact& fact) {
    constexpr std::array<std::string_view, 4> printed{"MM_FILEPAGES", "MM_ANONPAGES", "MM_SWAPENTS",
                                                      "MM_SHMEMPAGES"};
    constexpr std::array<std::string_view, 4> counters{"mem.rss.file", "mem.rss.anon", "mem.swap",
                                                       "mem.rss.shmem"};
    const std::int64_t member =
        values.other.value_or(std::ranges::find(printed, values.subjectName) - printed.begin());
    if (member < 0 || member >= std::ssize(counters) || values.value.value_or(-1) < 0)
        return;
    fact.kind = values.success == 0 ? FactKind::OtherMemory : FactKind::OwnMemory;
    fact.subject = asTid(values.subject);
    fact.subjectName = names.intern(counters[static_cast<std::size_t>(member)]);
    fact.setValue(values.value.value_or(0));
}

void applyGpuRule(const FactRule& rule, const FactRule::Values& values, StringCache& names, Fact& fact) {
    const std::optional<std::int64_t> value = values.value ? values.value : values.other;
    if (!value)
        return;
    std::string name = "gpu";
    appendNumber(name, values.subject.value_or(0));
    fact.kind = FactKind::Counter;
    fact.subjectName = names.intern(name.append(" ").append(rule.fixedName));
    fact.setValue(*value);
}

} // namespace

std::optional<FactRule> FactRule::forEvent(std::string_view name) {
    if (auto rule = schedulerRule(name))
        return rule;
    if (auto rule = hardwareRule(name))
        return rule;
    if (auto rule = androidRule(name))
        return rule;
    return callRule(name);
}

std::optional<FactRule> FactRule::forTracerEntry(std::string_view name) {
    if (name == "context_switch")
        return FactRule{FactKind::Switch, "next_pid", "next_comm", "prev_pid", "", "next_prio"};
    if (name == "wakeup")
        return FactRule{FactKind::Wakeup, "next_pid", "next_comm", "next_cpu", "", "next_prio"};
    return std::nullopt;
}

bool FactRule::apply(const Values& values, StringCache& names, Fact& fact) const {
    using enum FactKind;
    constexpr std::int64_t cloneThreadFlag = 0x10000;
    if (kind >= BinderCall && kind <= BinderFailure)
        return applyBinderRule(kind, values, fact);
    if (kind == OwnMemory || (kind == Counter && !fixedName.empty())) {
        kind == OwnMemory ? applyMemoryRule(values, names, fact) : applyGpuRule(*this, values, names, fact);
        return true;
    }
    const bool needsSubject = !subject.empty() && kind != Rename; // some kernels leave out its `pid`
    const bool needsValue = kind == Migrate || kind == Frequency || kind == Idle || kind == Counter;
    if ((needsSubject && !values.subject) || (needsValue && !values.value) ||
        (kind == Switch && !values.other)) {
        fact.kind = kindIfUnreadable();
        return false;
    }
    fact.kind = kind;
    fact.spanKind = spanKind;
    fact.subject = asTid(values.subject);
    fact.subjectName = composedName(*this, values, names);
    fact.other = asTid(values.other);
    fact.otherName = values.otherName.empty() ? noName : names.intern(values.otherName);
    if (isWake())
        fact.setFutile(values.success == 0);
    if (kind == Switch || isWake())
        fact.subjectPriority = static_cast<std::int16_t>(values.value.value_or(unknownPriority));
    else if (kind == Fork && values.value)
        fact.kind = (*values.value & cloneThreadFlag) != 0 ? NewThread : NewProcess;
    else if (kind == Migrate)
        fact.setMove(asTid(values.other), asTid(values.value));
    else if (kind == Idle) // leaving idle is -1, which the kernel records without its sign
        fact.setValue(static_cast<std::int32_t>(values.value.value_or(0)));
    else if (!value.empty())
        fact.setValue(values.value.value_or(0));
    return true;
}

std::string_view kernelEventInjectedBy(std::string_view text) {
    if (!text.starts_with('c'))
        return {};
    const std::string_view name = takeUntil(text, ':');
    if (name == "cpu_frequency_devlib") // devlib reports the frequencies when a recording starts and ends
        return "cpu_frequency";
    const bool counts =
        name == "cpu_frequency" || name == "cpu_idle" || name == "clock_set_rate" || name == "clk_set_rate";
    return counts ? name : std::string_view();
}

void readWrittenText(std::string_view text, Writer writer, StringCache& names, Fact& fact,
                     Diagnostics& diagnostics) {
    const std::string_view name = kernelEventInjectedBy(text);
    const auto rule = name.empty() ? std::nullopt : FactRule::forEvent(name);
    if (const auto event = rule ? InjectedEvent::parse(untilNul(text)) : std::nullopt; rule && event) {
        FactRule::Values values;
        for (const auto& [key, value] : event->fields) {
            if (key == rule->subject)
                values.subject = parseNumber<std::uint16_t>(value);
            else if (key == rule->value)
                values.value = parseNumber<std::int64_t>(value);
            else if (key == rule->subjectName)
                values.subjectName = value;
        }
        if ((rule->subjectName.empty() || !values.subjectName.empty()) && rule->apply(values, names, fact))
            return;
    }
    readMarker(text, writer, names, fact, diagnostics);
}

Context contextOfFlags(std::uint64_t flags) {
    constexpr unsigned hardIrqOrNmi = 0x08 | 0x40;
    constexpr unsigned softirq = 0x10;
    if ((flags & hardIrqOrNmi) != 0)
        return Context::Irq;
    return (flags & softirq) != 0 ? Context::Softirq : Context::Thread;
}

void setEndState(std::string_view letters, Dictionaries& dictionaries, Fact& fact) {
    const NameId id = dictionaries.states.intern(letters).id;
    fact.otherState = static_cast<StateId>(id <= maxStateId ? id : noName);
    fact.otherPhase = phaseAfterSwitch(letters);
}

} // namespace wakeline
