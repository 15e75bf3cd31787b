#pragma once

#include <cstdint>

namespace wakeline {

/// What a format declares of a field, for outputs with typed columns. The cells spell the last four as text.
enum class FieldKind : std::uint8_t {
    /// Only its values tell.
    Unknown,
    Signed,
    /// Pointers too.
    Unsigned,
    Real,
    Text,
    /// `{1,2}`, or pairs of hexadecimal digits.
    Bytes,
    /// `{1,2}`
    SignedList,
    UnsignedList,
    /// `0,2-3`
    CpuList,
};

} // namespace wakeline
