#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace wakeline {

/// One typed value of a table or a record. It borrows its text.
struct Cell {
    /// Unsigned is only for numbers too large for Integer. Text is never empty.
    enum class Type : std::uint8_t { Empty, Integer, Unsigned, Real, Text };

    Type type = Type::Empty;
    /// The value of an Integer, or the bits of an Unsigned or a Real.
    std::int64_t integer = 0;
    /// For a number, the way that the file spells it, if it does.
    std::string_view text = {};

    static Cell ofInteger(std::int64_t value) { return {Type::Integer, value}; }
    static Cell ofUnsigned(std::uint64_t value) {
        return {value >> 63 == 0 ? Type::Integer : Type::Unsigned, static_cast<std::int64_t>(value)};
    }
    static Cell ofReal(double value) { return {Type::Real, std::bit_cast<std::int64_t>(value)}; }
    static Cell ofText(std::string_view value) {
        return {value.empty() ? Type::Empty : Type::Text, 0, value};
    }

    [[nodiscard]] bool isEmpty() const { return type == Type::Empty; }
    [[nodiscard]] bool isNumber() const { return type != Type::Empty && type != Type::Text; }
    /// Any number, rounded if need be.
    [[nodiscard]] double real() const;
    /// The number that a text spells in decimal or as `0x...`; otherwise the cell as it is.
    [[nodiscard]] Cell asNumber() const;
    /// As CSV has it, before quoting.
    [[nodiscard]] std::string toString() const;
};

/// Exact, whatever the types of the two numbers.
std::partial_ordering compareNumbers(const Cell& left, const Cell& right);

/// A cell that owns its text.
class OwnedCell {
public:
    OwnedCell() = default;
    explicit OwnedCell(const Cell& cell) : type_(cell.type), integer_(cell.integer), text_(cell.text) {}

    [[nodiscard]] Cell cell() const { return {type_, integer_, text_}; }

private:
    Cell::Type type_ = Cell::Type::Empty;
    std::int64_t integer_ = 0;
    std::string text_;
};

} // namespace wakeline
