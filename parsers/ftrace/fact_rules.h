#pragma once

#include "model/base/string_table.h"
#include "model/source/facts.h"
#include "model/source/markers.h"
#include "model/source/trace_source.h"

#include <optional>
#include <string>
#include <string_view>

namespace wakeline {

/// What the kernel's events mean, by name. This is the only place that knows, whichever format carried them.
///
/// A rule names the fields that it needs, as the kernel's format files spell them. A parser looks the rule up
/// once for each event type, finds those fields in its own way, and calls apply() for each record.
struct FactRule {
    /// What a record holds in the rule's fields. One that it lacks stays absent or empty.
    struct Values {
        std::optional<std::int64_t> subject;
        std::optional<std::int64_t> other;
        std::optional<std::int64_t> value;
        /// For a field that holds a code address, its symbol.
        std::string_view subjectName;
        std::string_view otherName;
        std::optional<std::int64_t> success;
    };

    FactKind kind = FactKind::None;
    /// Field names; empty where the rule needs none.
    std::string_view subject = {};
    std::string_view subjectName = {};
    std::string_view other = {};
    std::string_view otherName = {};
    std::string_view value = {};
    /// A fourth number: a wakeup's `success`, a transaction's `reply`, or rss_stat's `curr`.
    std::string_view success = {};
    /// For calls and interrupts: which track they go on, and their name where no field gives one.
    SpanKind spanKind = SpanKind::Sync;
    std::string fixedName = {};

    /// Absent for an event that gives no fact. Markers are not among the rules: see readWrittenText().
    static std::optional<FactRule> forEvent(std::string_view name);
    /// For the switches and wakeups that the wakeup tracers write themselves. They repeat the tracepoints, so
    /// they count only in a trace without `sched_switch`.
    static std::optional<FactRule> forTracerEntry(std::string_view name);

    /// Fills `fact`, all but its context and, for a switch, the state. Returns false, and gives it
    /// kindIfUnreadable(), if a value that it needs is absent.
    bool apply(const Values& values, StringCache& names, Fact& fact) const;

    [[nodiscard]] bool isWake() const { return kind == FactKind::Waking || kind == FactKind::Wakeup; }
    /// The schedule cannot be trusted across a switch or a wakeup that was not read.
    [[nodiscard]] FactKind kindIfUnreadable() const {
        return kind == FactKind::Switch || isWake() ? FactKind::Unreadable : FactKind::None;
    }
};

/// What the kernel's text calls a field, for the few that it does not print under their own names.
constexpr std::string_view printedNameOf(std::string_view field) {
    return field == "debug_id" ? "transaction" : field == "to_proc" ? "dest_proc" : field;
}

/// The second name is that of the trace option `funcgraph-retaddr`.
constexpr bool isGraphEntry(std::string_view name) {
    return name == "funcgraph_entry" || name == "fgraph_retaddr_entry";
}

/// The name of the kernel's event that a marker or `trace_printk` stands in for; mostly empty. Only reports
/// of a frequency, an idle state or a clock count, so that no program can rewrite the schedule.
std::string_view kernelEventInjectedBy(std::string_view text);
/// readMarker(), or the rule of the kernel's event that the text stands in for.
void readWrittenText(std::string_view text, Writer writer, StringCache& names, Fact& fact,
                     Diagnostics& diagnostics);

/// From the `common_flags` of an event.
Context contextOfFlags(std::uint64_t flags);

/// Sets the state in which a Switch or SwitchOut leaves its thread, from letters such as `R+`. It takes a
/// lock, so hot loops keep the results.
void setEndState(std::string_view letters, Dictionaries& dictionaries, Fact& fact);

} // namespace wakeline
