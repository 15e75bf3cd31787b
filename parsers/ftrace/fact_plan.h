#pragma once

#include "model/source/facts.h"
#include "parsers/ftrace/catalog.h"
#include "parsers/ftrace/fact_rules.h"

namespace wakeline::ftrace {

/// Which facts an event type gives, and where its records keep them.
struct FactPlan {
    enum class Role : std::uint8_t {
        Unplanned,
        Undescribed,
        Plain,
        /// The three that make up most of a trace, when their fields have the usual sizes and this machine's
        /// byte order. Such records are read with no test for each field.
        UsualSwitch,
        UsualWake,
        UsualIdle,
        Switch,
        Wake,
        /// Any other event that has a rule.
        Ruled,
        Marker,
    };
    /// A field, which may be missing, and a copy of its offset that saves following the pointer.
    struct Slot {
        const Field* field = nullptr;
        std::size_t offset = 0;
    };
    static constexpr std::size_t usualNameSize = 16;

    const EventType* type = nullptr;
    Role role = Role::Unplanned;

    /// A shorter record lacks one of the fields.
    std::size_t minimumSize = 0;
    Slot subject;
    Slot subjectName;
    Slot other;
    Slot otherName;
    Slot value;
    Slot success;
    /// `prev_state`, `common_flags` or `fmt`, by role.
    Slot extra;
    FactRule rule;

    static FactPlan of(TypeId id, const Catalog& catalog);
};

} // namespace wakeline::ftrace
