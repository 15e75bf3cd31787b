#pragma once

#include "parsers/ftrace/catalog.h"
#include "parsers/ftrace/fact_plan.h"

#include <array>

namespace wakeline::ftrace {

/// Picks the facts that the model needs out of records. This runs for every event of a load, so the common
/// cases are inline, and names and states are cached. Each thread needs its own.
class FactReader {
public:
    FactReader(const Catalog& catalog, Dictionaries& dictionaries);

    /// Sets the event's type, tid and fact.
    [[gnu::always_inline]] void read(std::string_view payload, DecodedEvent& event,
                                     Diagnostics& diagnostics) {
        if (payload.size() < tidOffset_ + sizeof(Tid)) [[unlikely]]
            return readStub(payload, event, diagnostics);
        const auto type = order_.load<TypeId>(payload.data());
        event.type = type;
        event.tid = static_cast<Tid>(order_.load<std::uint32_t>(payload.data() + tidOffset_));
        const FactPlan& plan = *planOfType_[type];
        const bool isWhole = payload.size() >= plan.minimumSize;
        if (plan.role == Role::UsualSwitch && isWhole)
            readSwitch<true>(plan, payload, event.fact);
        else if (plan.role == Role::UsualWake && isWhole)
            readWake<true>(plan, payload, event.fact);
        else if (plan.role == Role::UsualIdle && isWhole)
            readIdle(plan, payload, event.fact);
        else if (plan.role != Role::Plain) [[unlikely]]
            readOther(payload, event, diagnostics);
    }

private:
    using Role = FactPlan::Role;
    using Slot = FactPlan::Slot;

    struct alignas(32) CachedName {
        std::array<std::uint64_t, 2> bytes{};
        NameId id = noName;
    };
    struct CachedState {
        /// No state has this value.
        std::uint64_t value = ~std::uint64_t{0};
        StateId id = 0;
        Phase phase = Phase::Unknown;
    };

    /// With `IsUsual`, the field is known to be a T. Without it, a missing field reads as `absent`.
    template <bool IsUsual, typename T>
    [[nodiscard]] T number(const Slot& slot, std::string_view payload, T absent = 0) const {
        if constexpr (IsUsual)
            return loadNative<T>(payload.data() + slot.offset);
        return slot.field == nullptr ? absent
                                     : static_cast<T>(slot.field->number(payload, order_).value_or(0));
    }
    template <bool IsUsual>
    [[nodiscard]] Tid tid(const Slot& slot, std::string_view payload) const {
        return std::max(number<IsUsual, Tid>(slot, payload), unknownTid + 1);
    }
    template <bool IsUsual>
    [[gnu::always_inline]] NameId name(const Slot& slot, std::string_view payload) {
        if constexpr (!IsUsual)
            return uncachedName(slot, payload);
        // The 16 bytes serve as a key just as they are. Junk after the NUL only costs another entry.
        const auto low = loadNative<std::uint64_t>(payload.data() + slot.offset);
        const auto high = loadNative<std::uint64_t>(payload.data() + slot.offset + 8);
        CachedName& cached = cachedNames_[(low + 3 * high) * 0x9e3779b97f4a7c15 >> (64 - nameCacheBits)];
        if (cached.bytes[0] != low || cached.bytes[1] != high) [[unlikely]]
            cached = {{low, high}, uncachedName(slot, payload)};
        return cached.id;
    }

    template <bool IsUsual>
    [[gnu::always_inline]] void readSwitch(const FactPlan& plan, std::string_view payload, Fact& fact) {
        fact.kind = FactKind::Switch;
        fact.subject = tid<IsUsual>(plan.subject, payload);
        fact.subjectName = name<IsUsual>(plan.subjectName, payload);
        fact.other = tid<IsUsual>(plan.other, payload);
        fact.otherName = name<IsUsual>(plan.otherName, payload);
        fact.subjectPriority =
            static_cast<std::int16_t>(number<IsUsual, std::int32_t>(plan.value, payload, unknownPriority));
        const auto value = number<IsUsual, std::uint32_t>(plan.extra, payload);
        CachedState& state = cachedStates_[value * 0x9e3779b1U >> (32 - stateCacheBits)];
        if (state.value != value) [[unlikely]]
            state = learnState(plan, value);
        fact.otherState = state.id;
        fact.otherPhase = state.phase;
    }

    template <bool IsUsual>
    [[gnu::always_inline]] void readWake(const FactPlan& plan, std::string_view payload, Fact& fact) {
        fact.kind = plan.rule.kind;
        fact.other = number<IsUsual, Tid>(plan.other, payload, unknownTid);
        fact.subject = tid<IsUsual>(plan.subject, payload);
        fact.subjectName = name<IsUsual>(plan.subjectName, payload);
        fact.subjectPriority =
            static_cast<std::int16_t>(number<IsUsual, std::int32_t>(plan.value, payload, unknownPriority));
        if (plan.success.field != nullptr)
            fact.setFutile(number<IsUsual, std::int32_t>(plan.success, payload) == 0);
        if (IsUsual || plan.extra.field != nullptr)
            fact.context = contextOfFlags_[number<IsUsual, std::uint8_t>(plan.extra, payload)];
    }

    void readIdle(const FactPlan& plan, std::string_view payload, Fact& fact) const {
        fact.kind = FactKind::Idle;
        fact.subject = number<true, Tid>(plan.subject, payload);
        fact.setValue(number<true, std::int32_t>(plan.value, payload));
    }

    const FactPlan& planOf(TypeId type);
    void readStub(std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics);
    void readOther(std::string_view payload, DecodedEvent& event, Diagnostics& diagnostics);
    void readRuled(const FactPlan& plan, std::string_view payload, DecodedEvent& event);
    /// Valid until the next call.
    std::string_view text(const Slot& slot, std::string_view payload);
    void readMarker(const FactPlan& plan, std::string_view payload, Fact& fact, Diagnostics& diagnostics);
    NameId uncachedName(const Slot& slot, std::string_view payload);
    CachedState learnState(const FactPlan& plan, std::uint32_t value);

    static constexpr unsigned nameCacheBits = 10;
    static constexpr unsigned stateCacheBits = 8;

    const Catalog& catalog_;
    ByteOrder order_;
    std::size_t tidOffset_;
    Dictionaries& dictionaries_;
    StringCache names_;
    /// The first is Unplanned, and stands for every type that has not come up yet.
    std::deque<FactPlan> plans_;
    std::vector<const FactPlan*> planOfType_;
    std::array<Context, 256> contextOfFlags_{};
    std::array<CachedName, 1U << nameCacheBits> cachedNames_{};
    std::array<CachedState, 1U << stateCacheBits> cachedStates_{};
    std::string text_;
};

} // namespace wakeline::ftrace
