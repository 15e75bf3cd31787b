#include "model/base/cell.h"

#include "model/base/text.h"

#include <fmt/core.h>

#include <limits>

namespace wakeline {
namespace {

long double widened(const Cell& number) {
    static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold every 64-bit integer");
    if (number.type == Cell::Type::Real)
        return std::bit_cast<double>(number.integer);
    return number.type == Cell::Type::Unsigned
               ? static_cast<long double>(static_cast<std::uint64_t>(number.integer))
               : static_cast<long double>(number.integer);
}

/// Empty if the text is no number.
Cell numberSpelledBy(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X")) {
        const auto value = parseNumber<std::uint64_t>(text.substr(2), 16);
        return value ? Cell::ofUnsigned(*value) : Cell();
    }
    const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
    if (digits.empty() || !(isDigit(digits.front()) || digits.front() == '.'))
        return {};
    if (const auto value = parseNumber<std::int64_t>(text))
        return Cell::ofInteger(*value);
    if (const auto value = parseNumber<std::uint64_t>(text))
        return Cell::ofUnsigned(*value);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? Cell::ofReal(value) : Cell();
}

} // namespace

double Cell::real() const {
    return static_cast<double>(widened(*this));
}

Cell Cell::asNumber() const {
    const Cell number = type == Type::Text ? numberSpelledBy(text) : Cell();
    return number.isEmpty() ? *this : Cell{number.type, number.integer, text};
}

std::string Cell::toString() const {
    if (!text.empty() || isEmpty())
        return std::string(text);
    if (type == Type::Real)
        return fmt::format("{}", real());
    return type == Type::Unsigned ? std::to_string(static_cast<std::uint64_t>(integer))
                                  : std::to_string(integer);
}

std::partial_ordering compareNumbers(const Cell& left, const Cell& right) {
    return widened(left) <=> widened(right);
}

} // namespace wakeline
