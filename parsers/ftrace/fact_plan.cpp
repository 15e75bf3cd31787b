#include "parsers/ftrace/fact_plan.h"

namespace wakeline::ftrace {
namespace {

using Role = FactPlan::Role;
using Slot = FactPlan::Slot;

void assignByName(FactPlan& plan) {
    const auto text = [&](std::string_view name) -> Slot {
        const Field* field = plan.type->format().find(name);
        if (field == nullptr)
            return {};
        plan.minimumSize = std::max(plan.minimumSize, std::size_t{field->offset} + field->size);
        return {field, field->offset};
    };
    const auto scalar = [&](std::string_view name) {
        const Slot slot = text(name);
        return slot.field != nullptr && slot.field->isScalar() ? slot : Slot();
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
        assign(Role::Task, FactKind::Rename, text("pid").field != nullptr ? "pid" : "common_pid", "newcomm");
        plan.otherName = text("oldcomm");
    } else if (name == "sched_process_exec" || name == "sched_process_exit") {
        assign(Role::Task, name == "sched_process_exec" ? FactKind::Exec : FactKind::Exit, "pid", "comm");
    } else if (plan.type->carriesMessage() || name == "tracing_mark_write" || name == "0") {
        plan.role = Role::Marker; // the last two are vendors' tracepoints that print the same grammar
        plan.extra = plan.type->special() == EventType::Special::Bprint ? scalar("fmt") : Slot();
    }
}

bool hasSize(Slot slot, std::size_t size) {
    return slot.field != nullptr && slot.field->place == Field::Place::Fixed && slot.field->size == size;
}

void promoteIfUsual(FactPlan& plan) {
    if (!hasSize(plan.subject, 4) || !hasSize(plan.subjectName, FactPlan::usualNameSize))
        return;
    if (plan.role == Role::Wake && hasSize(plan.extra, 1))
        plan.role = Role::UsualWake;
    // All bits of a state are in its first four bytes, when those are the low ones.
    const bool stateFits =
        hasSize(plan.extra, 4) || (hasSize(plan.extra, 8) && std::endian::native == std::endian::little);
    if (plan.role == Role::Switch && stateFits && hasSize(plan.other, 4) && hasSize(plan.priority, 4) &&
        hasSize(plan.otherName, FactPlan::usualNameSize))
        plan.role = Role::UsualSwitch;
}

} // namespace

FactPlan FactPlan::of(const EventType* type, ByteOrder order) {
    FactPlan plan;
    plan.type = type;
    plan.role = type == nullptr ? Role::Undescribed : Role::Plain;
    if (type == nullptr)
        return plan;
    assignByName(plan);
    const bool lacksField =
        (plan.kind != FactKind::None && plan.subject.field == nullptr) ||
        (plan.role == Role::Switch && (plan.other.field == nullptr || plan.extra.field == nullptr));
    if (lacksField) // so that each such record is reported, not quietly left out of the schedule
        plan.minimumSize = std::numeric_limits<std::size_t>::max();
    if (order.isNative())
        promoteIfUsual(plan);
    return plan;
}

} // namespace wakeline::ftrace
