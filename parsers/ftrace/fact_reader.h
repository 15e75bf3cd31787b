#pragma once

#include "parsers/ftrace/catalog.h"

#include <array>

namespace wakeline::ftrace {

/// Picks the facts that the model needs out of records. This runs for every event of a load, so fields are
/// looked up once for each type, and names and states are cached. Each thread needs its own.
class FactReader {
public:
    FactReader(const Catalog& catalog, Dictionaries& dictionaries);

    /// Sets the event's type, tid and fact.
    void read(std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics);

private:
    enum class Role : std::uint8_t { Unplanned, Undescribed, Plain, Switch, Wake, Task, NewTask, Marker };

    /// Where a type keeps what its facts need. Fields that it lacks are null.
    struct Plan {
        const EventType* type = nullptr;
        Role role = Role::Unplanned;
        FactKind kind = FactKind::None;
        /// A shorter record lacks one of the fields.
        std::size_t minimumSize = 0;
        const Field* subject = nullptr;
        const Field* subjectName = nullptr;
        const Field* other = nullptr;
        const Field* otherName = nullptr;
        const Field* priority = nullptr;
        /// `prev_state`, `common_flags`, `clone_flags` or `fmt`, by role.
        const Field* extra = nullptr;
    };
    struct CachedName {
        std::array<std::uint64_t, 2> bytes{};
        NameId id = noName;
    };
    struct CachedState {
        std::uint64_t value = 0;
        StateId id = 0;
        Phase phase = Phase::Unknown;
    };

    void makePlan(TypeId id);
    void readRare(const Plan& plan, std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics);
    [[nodiscard]] bool mayBeSpanMarker(const Plan& plan, std::string_view payload) const;
    [[nodiscard]] std::uint64_t number(const Field& field, std::string_view payload) const;
    [[nodiscard]] Tid tid(const Field& field, std::string_view payload) const;
    NameId name(const Field* field, std::string_view payload);
    NameId uncachedName(const Field& field, std::string_view payload);
    const CachedState& state(const Plan& plan, std::uint64_t value);
    void learnState(const Plan& plan, std::uint64_t value, CachedState& cached);

    const Catalog& catalog_;
    ByteOrder order_;
    std::uint32_t tidOffset_;
    StringTable& stateLetters_;
    StringCache names_;
    std::vector<Plan> plans_;
    std::array<CachedName, 1024> cachedNames_{};
    std::array<CachedState, 67> cachedStates_{};
    std::string text_;
};

} // namespace wakeline::ftrace
