#include "parsers/ftrace/fact_plan.h"

#include <algorithm>
#include <bit>

namespace wakeline::ftrace {
namespace {

using Role = FactPlan::Role;
using Slot = FactPlan::Slot;

std::optional<FactRule> ruleOf(const EventType& type, const Catalog& catalog) {
    auto entry = FactRule::forTracerEntry(type.name());
    if (entry && type.format().find("next_cpu") != nullptr && !catalog.describes("sched_switch"))
        return entry;
    return FactRule::forEvent(type.name());
}

void assignSlots(FactPlan& plan, const Catalog& catalog) {
    const auto any = [&](std::string_view name) -> Slot {
        const Field* field = name.empty() ? nullptr : plan.type->format().find(name);
        if (field == nullptr)
            return {};
        plan.minimumSize = std::max(plan.minimumSize, std::size_t{field->offset} + field->size);
        return {field, field->offset};
    };
    const auto scalar = [&](std::string_view name) {
        const Slot slot = any(name);
        return slot.field != nullptr && slot.field->isScalar() ? slot : Slot();
    };
    const std::string& name = plan.type->name();
    if (auto rule = ruleOf(*plan.type, catalog)) {
        plan.rule = std::move(*rule);
        plan.subject = scalar(plan.rule.subject);
        plan.subjectName = any(plan.rule.subjectName);
        plan.other = scalar(plan.rule.other);
        plan.otherName = any(plan.rule.otherName);
        plan.value = scalar(plan.rule.value);
        plan.success = scalar(plan.rule.success);
        plan.role = plan.rule.kind == FactKind::Switch ? Role::Switch
                    : plan.rule.isWake()               ? Role::Wake
                                                       : Role::Ruled;
        if (plan.role != Role::Ruled || plan.rule.spanKind == SpanKind::Workqueue)
            plan.extra = scalar(plan.role == Role::Switch ? "prev_state" : "common_flags");
    } else if (plan.type->carriesMessage() || name == "tracing_mark_write" || name == "0") {
        plan.role = Role::Marker; // the last two are vendors' tracepoints that print the same grammar
        plan.extra = plan.type->special() == EventType::Special::Bprint ? scalar("fmt") : Slot();
    }
}

bool hasSize(Slot slot, std::size_t size) {
    return slot.field != nullptr && slot.field->place == Field::Place::Fixed && slot.field->size == size;
}

void promoteIfUsual(FactPlan& plan) {
    if (plan.rule.kind == FactKind::Idle && hasSize(plan.subject, 4) && hasSize(plan.value, 4))
        plan.role = Role::UsualIdle;
    if (!hasSize(plan.subject, 4) || !hasSize(plan.subjectName, FactPlan::usualNameSize) ||
        !hasSize(plan.other, 4) || !hasSize(plan.value, 4))
        return;
    if (plan.role == Role::Wake && hasSize(plan.extra, 1) &&
        (plan.success.field == nullptr || hasSize(plan.success, 4)))
        plan.role = Role::UsualWake;
    // All bits of a state are in its first four bytes, when those are the low ones.
    const bool stateFits =
        hasSize(plan.extra, 4) || (hasSize(plan.extra, 8) && std::endian::native == std::endian::little);
    if (plan.role == Role::Switch && stateFits && hasSize(plan.otherName, FactPlan::usualNameSize))
        plan.role = Role::UsualSwitch;
}

} // namespace

FactPlan FactPlan::of(TypeId id, const Catalog& catalog) {
    const EventType* type = catalog.find(id);
    FactPlan plan;
    plan.type = type;
    plan.role = type == nullptr ? Role::Undescribed : Role::Plain;
    if (type == nullptr)
        return plan;
    assignSlots(plan, catalog);
    const bool lacksField =
        ((plan.role == Role::Switch || plan.role == Role::Wake) && plan.subject.field == nullptr) ||
        (plan.role == Role::Switch && (plan.other.field == nullptr || plan.extra.field == nullptr));
    if (lacksField) // so that each such record is reported, not quietly left out of the schedule
        plan.minimumSize = std::numeric_limits<std::size_t>::max();
    if (catalog.kernel().abi().order.isNative())
        promoteIfUsual(plan);
    return plan;
}

} // namespace wakeline::ftrace
