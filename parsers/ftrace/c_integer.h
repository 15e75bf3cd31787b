#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// C's integer types and arithmetic, as far as print formats need them.

namespace wakeline::ftrace {

struct IntType {
    std::uint8_t size = 4;
    bool isSigned = true;

    /// Cuts a value to this type and extends it to 64 bits again. All values are kept in that form.
    [[nodiscard]] constexpr std::uint64_t wrap(std::uint64_t value) const {
        const unsigned spare = 64U - 8U * size;
        return isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value << spare) >> spare)
                        : value << spare >> spare;
    }
    [[nodiscard]] constexpr IntType promoted() const { return size < 4 ? IntType{} : *this; }
};

/// The type in which C computes with both.
IntType commonType(IntType left, IntType right);

/// The type that a declaration such as `unsigned long`, `__u16` or `char *` names, if it is a known one.
std::optional<IntType> integerType(std::string_view declaration, std::uint8_t longSize);

/// A number as C spells it: `017`, `0xffUL`.
struct IntLiteral {
    std::uint64_t value = 0;
    IntType type;

    static std::optional<IntLiteral> parse(std::string_view text, std::uint8_t longSize);
};

enum class Operator : std::uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
};

/// The type in which `op` computes. A comparison's result is an int all the same.
IntType workingType(Operator op, IntType left, IntType right);

/// Absent where C leaves the result undefined.
std::optional<std::uint64_t> apply(Operator op, IntType working, std::uint64_t left, std::uint64_t right);

} // namespace wakeline::ftrace
