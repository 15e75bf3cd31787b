#pragma once

#include "model/source/trace_source.h"
#include "parsers/perfetto/event_catalog.h"
#include "parsers/perfetto/sequence.h"

#include <optional>

namespace wakeline::perfetto {

/// The kernel's version as 100 * major + minor, if the file gives it.
using KernelVersion = std::optional<int>;

/// The kernel's letters for a `prev_state`, such as `R+` or `D|K`.
std::string stateLetters(std::uint32_t state, KernelVersion kernel);

// The places of fields in the table's sched_switch, and in its three wakeup events.
enum SwitchField : std::uint8_t { PrevComm, PrevPid, PrevPrio, PrevState, NextComm, NextPid, NextPrio };
enum WakeField : std::uint8_t { WokenComm, WokenPid, WokenPrio, WakeSuccess, TargetCpu };

/// The fields of one ftrace record, by their place in its type. It points into the record.
class EventValues {
public:
    /// Returns false if the payload is damaged. The fields before the damage are kept.
    bool read(const EventType& type, std::string_view payload, const Interned* interned);

    /// For compact events, which have no payload: start with no fields, then set those that are known.
    void reset(const EventType& type);
    void set(std::size_t field, std::int64_t number) {
        values_[field] = {FieldType::Int64, static_cast<std::uint64_t>(number)};
    }
    void set(std::size_t field, std::string_view text) { values_[field] = {FieldType::Text, 0, text}; }

    /// These take EventType::noField too.
    [[nodiscard]] std::optional<std::int64_t> number(std::size_t field) const;
    [[nodiscard]] std::string_view string(std::size_t field) const;
    void appendValue(std::size_t field, std::string& out) const;

    [[nodiscard]] std::vector<FieldValue> fields() const;
    void appendText(TypeId id, KernelVersion kernel, std::string& out) const;
    /// For the vendors' tracepoints that print the grammar of markers. Returns false for any other event.
    bool appendVendorMarker(std::string& out) const;

private:
    struct Value {
        FieldType type = FieldType::Absent;
        std::uint64_t number = 0;
        std::string_view bytes = {};
    };

    void readGenericField(std::string_view entry);
    void appendArray(std::uint32_t number, std::string& out) const;
    void appendPairs(std::size_t first, std::size_t last, std::string& out) const;
    void appendUnlistedFields(std::size_t start, std::string& out) const;

    const EventType* type_ = nullptr;
    const Interned* interned_ = nullptr;
    std::string_view payload_;
    std::vector<Value> values_;
    bool hasUnlistedFields_ = false;
};

} // namespace wakeline::perfetto
