#pragma once

#include "parsers/ftrace/fact_rules.h"
#include "parsers/text/fields.h"
#include "parsers/text/name_cache.h"
#include "parsers/text/text_index.h"

namespace wakeline::text {

/// Turns the payloads of events into facts. Each loading thread has its own.
class LineFacts {
public:
    enum class Role : std::uint8_t {
        Plain,
        Switch,
        Wake,
        Idle,
        Ruled,
        GraphEntry,
        TracerEntry,
        Marker,
        Printk,
        /// The kernel prints `trace_printk` under the name of its function.
        MaybePrintk,
        SwitchRecord,
        TaskRecord,
        /// The kernel stops recording a chosen task at its exit, so no switch record takes it off the CPU.
        FinalExit,
    };

    /// How to read one type.
    struct Plan {
        TypeId type = 0;
        Role role = Role::Plain;
        FactRule rule;
        FieldSplitter splitter;
    };

    LineFacts(const TextIndex& index, Dictionaries& dictionaries);

    /// Throws Error for a name that the first pass did not see.
    const Plan& planOf(std::string_view name) {
        const std::size_t place = typeNames_.intern(name) - 1;
        if (place == plans_.size()) [[unlikely]]
            plans_.push_back(makePlan(name));
        return plans_[place];
    }

    const Plan& planOf(const EventLine& line) {
        const Plan*& usual = usualPlans_[static_cast<std::size_t>(line.usual)];
        if (usual == nullptr || line.usual == UsualEvent::No)
            usual = &planOf(line.name);
        return *usual;
    }

    /// Returns false if the payload lacks what its type needs.
    bool read(const Plan& plan, const EventLine& line, Fact& fact, Diagnostics& diagnostics);
    /// For a marker of several lines.
    void readMessage(std::string_view text, Fact& fact, Diagnostics& diagnostics);

private:
    struct KnownState {
        StateId id = 0;
        Phase phase = Phase::Unknown;
    };

    [[nodiscard]] Plan makePlan(std::string_view name) const;
    bool readUsualSwitch(std::string_view payload, Fact& fact);
    bool readUsualWake(FactKind kind, std::string_view payload, Fact& fact);
    bool readUsualIdle(const FactRule& rule, std::string_view payload, Fact& fact);
    bool readRuled(const Plan& plan, const EventLine& line, Fact& fact);
    void readSwitchRecord(const EventLine& line, Fact& fact);
    bool readTaskRecord(const Plan& plan, const EventLine& line, Fact& fact);
    void setState(std::string_view printed, Fact& fact);

    const TextIndex& index_;
    Dictionaries& dictionaries_;
    StringCache names_;
    NameCache comms_;
    StringTable typeTable_;
    NameCache typeNames_{typeTable_};
    std::deque<Plan> plans_;
    std::array<const Plan*, usualEventCount> usualPlans_{};
    StringTable stateTable_;
    NameCache printedStates_{stateTable_};
    std::vector<KnownState> states_;
    TextFields fields_;
};

} // namespace wakeline::text
