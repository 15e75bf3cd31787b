#pragma once

#include "parsers/ftrace/kernel.h"

// The kernel's printf, which differs from the C library's in small ways and in its %p extensions.

namespace wakeline::ftrace {

/// The width and precision of a conversion.
struct Padding {
    static constexpr int absent = -1;
    static constexpr int fromArgument = -2;

    int width = absent;
    int precision = absent;
    bool alignLeft = false;

    /// Take the values of `*`.
    void setWidth(std::int32_t value);
    void setPrecision(std::int32_t value);
};

struct Conversion {
    /// The plain text that precedes it.
    std::string before;
    /// One of `diuxXocsp`.
    char letter = 'd';
    /// The letters and digits after %p.
    std::string extension;
    IntType type;
    Padding padding;
    bool padWithZeros = false;
    bool showBase = false;
    /// `+`, a space, or NUL: what stands before a number that is not negative.
    char positiveSign = '\0';

    /// Whether this %p prints the address itself or its symbol, and not what it points at.
    [[nodiscard]] bool printsAddress() const;
};

struct FormatString {
    std::vector<Conversion> conversions;
    std::string tail;

    /// Absent if it holds a conversion that the kernel does not have.
    static std::optional<FormatString> parse(std::string_view text, std::uint8_t longSize);
};

/// For every conversion but %s and the %p forms that look behind the pointer.
void appendValue(const Conversion& conversion, const Padding& padding, std::uint64_t value,
                 const Kernel& kernel, std::string& out);

/// Cuts and pads, as %s does, what was appended to `out` since it had the size `start`.
void padText(const Padding& padding, std::size_t start, std::string& out);

} // namespace wakeline::ftrace
