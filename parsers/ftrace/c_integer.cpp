#include "parsers/ftrace/c_integer.h"

#include "model/base/text.h"

#include <algorithm>
#include <array>

namespace wakeline::ftrace {
namespace {

struct Typedef {
    std::string_view name;
    /// Size 0 is the kernel's long.
    IntType type;
};
constexpr std::array<Typedef, 19> typedefs{{
    {"bool", {1, false}},     {"_Bool", {1, false}},     {"size_t", {0, false}}, {"ssize_t", {0, true}},
    {"ulong", {0, false}},    {"uintptr_t", {0, false}}, {"uint", {4, false}},   {"pid_t", {4, true}},
    {"uid_t", {4, false}},    {"gid_t", {4, false}},     {"dev_t", {4, false}},  {"gfp_t", {4, false}},
    {"fmode_t", {4, false}},  {"umode_t", {2, false}},   {"loff_t", {8, true}},  {"ktime_t", {8, true}},
    {"sector_t", {8, false}}, {"pgoff_t", {0, false}},   {"ino_t", {0, false}},
}};

/// `u8`, `__s64`, `uint32_t`, `__be16` and their like.
std::optional<IntType> fixedWidthType(std::string_view word) {
    if (word.starts_with("__"))
        word.remove_prefix(2);
    if (word.ends_with("_t"))
        word.remove_suffix(2);
    const std::string_view prefix = word.substr(0, word.find_first_of("0123456789"));
    const unsigned bits = parseNumber<unsigned>(word.substr(prefix.size())).value_or(0);
    const bool isSigned = prefix == "s" || prefix == "int";
    const bool isUnsigned = prefix == "u" || prefix == "uint" || prefix == "le" || prefix == "be";
    if ((!isSigned && !isUnsigned) || (bits != 8 && bits != 16 && bits != 32 && bits != 64))
        return std::nullopt;
    return IntType{static_cast<std::uint8_t>(bits / 8), isSigned};
}

std::optional<std::uint64_t> divide(Operator op, IntType type, std::uint64_t left, std::uint64_t right) {
    const auto signedLeft = static_cast<std::int64_t>(left);
    const auto signedRight = static_cast<std::int64_t>(right);
    if (right == 0)
        return std::nullopt;
    if (!type.isSigned)
        return op == Operator::Divide ? left / right : left % right;
    if (signedRight == -1) // the lowest value would trap
        return op == Operator::Divide ? type.wrap(0 - left) : 0;
    return static_cast<std::uint64_t>(op == Operator::Divide ? signedLeft / signedRight
                                                             : signedLeft % signedRight);
}

} // namespace

IntType commonType(IntType left, IntType right) {
    left = left.promoted();
    right = right.promoted();
    if (left.size == right.size)
        return {left.size, left.isSigned && right.isSigned};
    return left.size > right.size ? left : right;
}

std::optional<IntType> integerType(std::string_view declaration, std::uint8_t longSize) {
    if (contains(declaration, "*"))
        return IntType{longSize, false};
    IntType type;
    bool isKnown = false;
    bool sawLong = false;
    while (!declaration.empty()) {
        const std::string_view word = takeUntil(declaration, ' ');
        if (const auto* known = std::ranges::find(typedefs, word, &Typedef::name); known != typedefs.end())
            return IntType{known->type.size == 0 ? longSize : known->type.size, known->type.isSigned};
        if (const auto fixed = fixedWidthType(word))
            return fixed;
        if (word == "long") {
            type.size = sawLong ? 8 : longSize;
            sawLong = true;
        } else if (word == "char" || word == "short") {
            type.size = word == "char" ? 1 : 2;
        } else if (word == "unsigned") {
            type.isSigned = false;
        } else if (word != "int" && word != "signed" && word != "enum") {
            continue;
        }
        isKnown = true;
    }
    return isKnown ? std::optional(type) : std::nullopt;
}

std::optional<IntLiteral> IntLiteral::parse(std::string_view text, std::uint8_t longSize) {
    const std::string_view suffix = text.substr(text.find_last_not_of("uUlL") + 1);
    text.remove_suffix(suffix.size());
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    const int base = isHex ? 16 : text.starts_with('0') ? 8 : 10;
    const auto value = parseNumber<std::uint64_t>(text.substr(isHex ? 2 : 0), base);
    if (!value)
        return std::nullopt;

    const bool isUnsigned = suffix.find_first_of("uU") != std::string_view::npos;
    const std::size_t longs = suffix.size() - (isUnsigned ? 1 : 0);
    IntType type{longs == 0 ? std::uint8_t{4} : longs == 1 ? longSize : std::uint8_t{8}, !isUnsigned};
    // As in C, a literal takes the first type that holds it.
    if (*value > 0xffffffff || (*value > 0x7fffffff && base == 10 && !isUnsigned))
        type.size = 8;
    if (*value >> (type.size * 8 - 1) != 0)
        type.isSigned = false;
    return IntLiteral{*value, type};
}

IntType workingType(Operator op, IntType left, IntType right) {
    return op == Operator::ShiftLeft || op == Operator::ShiftRight ? left.promoted()
                                                                   : commonType(left, right);
}

std::optional<std::uint64_t> apply(Operator op, IntType working, std::uint64_t left, std::uint64_t right) {
    left = working.wrap(left);
    right = working.wrap(right);
    const bool less =
        working.isSigned ? static_cast<std::int64_t>(left) < static_cast<std::int64_t>(right) : left < right;
    switch (op) {
    case Operator::Add: return working.wrap(left + right);
    case Operator::Subtract: return working.wrap(left - right);
    case Operator::Multiply: return working.wrap(left * right);
    case Operator::Divide:
    case Operator::Remainder: return divide(op, working, left, right);
    case Operator::BitAnd: return left & right;
    case Operator::BitOr: return left | right;
    case Operator::BitXor: return left ^ right;
    case Operator::ShiftLeft: return right < 64 ? std::optional(working.wrap(left << right)) : std::nullopt;
    case Operator::ShiftRight:
        if (right >= 64)
            return std::nullopt;
        return working.isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(left) >> right)
                                : left >> right;
    case Operator::Equal: return left == right;
    case Operator::NotEqual: return left != right;
    case Operator::Less: return less;
    case Operator::LessEqual: return less || left == right;
    case Operator::Greater: return !less && left != right;
    case Operator::GreaterEqual: return !less;
    }
    return std::nullopt;
}

} // namespace wakeline::ftrace
