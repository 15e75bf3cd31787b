#include "parsers/perfetto/event_values.h"

#include "model/base/text.h"
#include "parsers/common/wire.h"
#include "parsers/ftrace/byte_text.h"
#include "parsers/ftrace/task_state.h"

#include <bit>

namespace wakeline::perfetto {

std::string stateLetters(std::uint32_t state, KernelVersion kernel) {
    // With no version: older kernels never report 0x80 or 0x100 alone, and newer ones set only one bit.
    const int guess = state == 0x400 ? 400 : std::popcount(state) > 1 || state > 0x100 ? 402 : 414;
    return ftrace::stateLettersByVersion(state, kernel.value_or(guess));
}

void EventValues::reset(const EventType& type) {
    type_ = &type;
    values_.assign(type.fields.size(), {});
    hasUnlistedFields_ = false;
}

bool EventValues::read(const EventType& type, std::string_view payload, const Interned* interned) {
    reset(type);
    payload_ = payload;
    interned_ = interned;
    Fields fields(payload);
    while (fields.next()) {
        if (type.isGeneric) {
            if (fields.key() == bytesKey(2))
                readGenericField(fields.bytes());
            continue;
        }
        const std::size_t index = type.indexOfNumber(fields.field());
        if (index == EventType::noField) {
            hasUnlistedFields_ = true;
            continue;
        }
        // Some fields have changed between text and number over the schema's versions.
        const FieldType listed = type.fields[index].type;
        const bool isListedAsBytes = listed == FieldType::Text || listed == FieldType::Bytes;
        if (listed == FieldType::Array)
            values_[index] = {listed, fields.field()};
        else if (fields.isBytes())
            values_[index] = {isListedAsBytes ? listed : FieldType::Text, 0, fields.bytes()};
        else if (listed == FieldType::Int32)
            set(index, fields.int32());
        else
            values_[index] = {isListedAsBytes ? FieldType::Unsigned : listed, fields.number()};
    }
    return !fields.isBroken();
}

void EventValues::readGenericField(std::string_view entry) {
    const std::size_t index = type_->indexOf(bytesIn(entry, 1));
    for (Fields fields(entry); index != EventType::noField && fields.next();) {
        if (fields.key() == bytesKey(3))
            set(index, fields.bytes());
        else if (fields.key() == numberKey(4))
            set(index, fields.int64());
        else if (fields.key() == numberKey(5))
            values_[index] = {FieldType::Unsigned, fields.number()};
    }
}

std::optional<std::int64_t> EventValues::number(std::size_t field) const {
    const FieldType type = field < values_.size() ? values_[field].type : FieldType::Absent;
    if (type != FieldType::Int64 && type != FieldType::Unsigned)
        return std::nullopt;
    return static_cast<std::int64_t>(values_[field].number);
}

std::string_view EventValues::string(std::size_t field) const {
    return field < values_.size() ? untilNul(values_[field].bytes) : std::string_view();
}

void EventValues::appendArray(std::uint32_t number, std::string& out) const {
    out += '{';
    for (Fields fields(payload_); fields.next();) {
        if (fields.field() == number)
            fields.forEachNumber(
                [&](std::uint64_t one) { appendNumber(out += out.back() == '{' ? "" : ",", one); });
    }
    out += '}';
}

void EventValues::appendValue(std::size_t field, std::string& out) const {
    if (field >= values_.size())
        return;
    const Value& value = values_[field];
    switch (value.type) {
    case FieldType::Absent: break;
    case FieldType::Text: out += untilNul(value.bytes); break;
    case FieldType::Bytes: ftrace::appendHexBytes(value.bytes, "", out); break;
    case FieldType::Int32:
    case FieldType::Int64: appendNumber(out, static_cast<std::int64_t>(value.number)); break;
    case FieldType::Unsigned: appendNumber(out, value.number); break;
    case FieldType::Array: appendArray(static_cast<std::uint32_t>(value.number), out); break;
    case FieldType::Function:
        if (const std::string_view symbol = interned_->find(InternedKind::KernelSymbol, value.number);
            !symbol.empty()) {
            out += symbol;
            break;
        }
        [[fallthrough]];
    case FieldType::Pointer: appendNumber(out += "0x", value.number, 16); break;
    case FieldType::Device: // the recorder stores it as user space does
        appendNumber(out, value.number >> 8 & 0xfff);
        appendNumber(out += ',', (value.number & 0xff) | (value.number >> 12 & 0xffffff00));
        break;
    }
}

std::vector<FieldValue> EventValues::fields() const {
    std::vector<FieldValue> all(values_.size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index].name = type_->fields[index].name;
        all[index].isNumber = number(index).has_value();
        appendValue(index, all[index].text);
    }
    return all;
}

bool EventValues::appendVendorMarker(std::string& out) const {
    if (type_->name != "tracing_mark_write" && type_->name != "0")
        return false;
    const auto numberOf = [&](std::string_view name) { return number(type_->indexOf(name)); };
    auto letter = static_cast<char>(numberOf("type").value_or(numberOf("trace_type").value_or(0)));
    if (const auto flag = numberOf("flag"))
        letter = (*flag & 1) != 0 ? 'B' : (*flag & 2) != 0 ? 'E' : (*flag & 4) != 0 ? 'C' : '?';
    else if (const auto begins = numberOf("trace_begin"); begins && letter == 0)
        letter = *begins != 0 ? 'B' : 'E';
    if (letter != 'B' && letter != 'E' && letter != 'C' && letter != 'I')
        return false;
    appendNumber(out.append(1, letter).append("|"), numberOf("pid").value_or(0));
    out += '|';
    for (const char* name : {"name", "trace_name", "func_name"})
        out += string(type_->indexOf(name));
    if (letter == 'C')
        appendNumber(out += '|', numberOf("value").value_or(0));
    else if (letter == 'E' && out.back() == '|')
        out.pop_back();
    return true;
}

/// Fields that are absent too, for a text of fixed shape.
void EventValues::appendPairs(std::size_t first, std::size_t last, std::string& out) const {
    for (std::size_t index = first; index <= last; ++index) {
        if (index != first)
            out += ' ';
        appendValue(index, out.append(type_->fields[index].name) += '=');
    }
}

/// Those of a newer schema than the table's.
void EventValues::appendUnlistedFields(std::size_t start, std::string& out) const {
    for (Fields fields(payload_); fields.next();) {
        if (type_->indexOfNumber(fields.field()) != EventType::noField)
            continue;
        appendNumber(out.append(out.size() == start ? "field_" : " field_"), fields.field());
        out += '=';
        if (fields.isBytes())
            out += fields.bytes();
        else
            appendNumber(out, fields.int64());
    }
}

void EventValues::appendText(TypeId id, KernelVersion kernel, std::string& out) const {
    const std::size_t start = out.size();
    if (id == switchType) {
        appendPairs(PrevComm, PrevPrio, out);
        out += " prev_state=";
        if (const auto state = number(PrevState))
            out += stateLetters(static_cast<std::uint32_t>(*state), kernel);
        appendPairs(NextComm, NextPrio, out += " ==> ");
    } else if (id == wakingType || id == wakeupType || id == wakeupNewType) {
        appendPairs(WokenComm, WokenPrio, out);
        if (const auto cpu = number(TargetCpu)) {
            out.append(" target_cpu=").append(*cpu < 0 || *cpu >= 100 ? "" : *cpu >= 10 ? "0" : "00");
            appendNumber(out, *cpu);
        }
    } else if (id == printType) {
        out.append("tracing_mark_write: ").append(string(type_->indexOf("buf")));
    } else if (!appendVendorMarker(out)) {
        for (std::size_t index = 0; index < values_.size(); ++index) {
            if (values_[index].type != FieldType::Absent)
                appendPairs(index, index, out += out.size() == start ? "" : " ");
        }
        if (hasUnlistedFields_)
            appendUnlistedFields(start, out);
    }
    while (out.size() > start && out.back() == '\n')
        out.pop_back();
}

} // namespace wakeline::perfetto
