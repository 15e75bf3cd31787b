#pragma once

#include "model/source/trace_source.h"

#include <utility>

namespace wakeline {

constexpr ProblemWording tooManyFields{
    "too_many_fields",
    "Kinds of event have more than 256 fields. The rest cannot be filtered or exported as fields."};

template <typename Number>
FieldValue numberField(const char* name, Number value) {
    return {name, std::to_string(value), true};
}

/// `name=value name=value`: the text of an event that has no print format.
inline void appendFields(const std::vector<FieldValue>& fields, std::string& out) {
    const char* separator = "";
    for (const FieldValue& field : fields)
        out.append(std::exchange(separator, " ")).append(field.name).append("=").append(field.text);
}

} // namespace wakeline
