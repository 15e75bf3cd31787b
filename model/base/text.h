#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace wakeline {

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool isWordCharacter(char c) {
    return isLetter(c) || isDigit(c) || c == '_';
}
constexpr bool isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool contains(std::string_view text, std::string_view piece) {
    return text.find(piece) != std::string_view::npos;
}

std::string_view trimmedEnd(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string_view untilNul(std::string_view text);

/// Returns what precedes the first `separator` (all of it, if there is none) and leaves what follows.
std::string_view takeUntil(std::string_view& text, char separator);

/// The number that all of `text` spells, if it does.
template <typename T>
std::optional<T> parseNumber(std::string_view text, int base = 10) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

template <typename T>
void appendNumber(std::string& out, T value, int base = 10) {
    char digits[24];
    out.append(digits, static_cast<std::size_t>(
                           std::to_chars(digits, digits + sizeof digits, value, base).ptr - digits));
}

/// "1,234,567", whatever the locale.
std::string groupedNumber(std::uint64_t value);
/// "1 event", "2 events".
std::string counted(std::uint64_t count, std::string_view noun);
/// "a", "a or b", "a, b or c", for the conjunction "or".
std::string listInWords(std::span<const std::string> items, std::string_view conjunction);

/// Replaces each byte sequence that is not UTF-8 with U+FFFD.
std::string validUtf8(std::string_view text);
std::size_t charactersIn(std::string_view utf8);
/// Valid UTF-8 that cannot steer a terminal: control characters, and those that turn the direction of text,
/// are spelled as `\x1b` or `\u202e`.
std::string printable(std::string_view text);

/// With its ASCII letters in lower case.
std::string caseFolded(std::string_view text);

/// Finds a piece of text, ignoring the case of ASCII letters.
class TextMatcher {
public:
    explicit TextMatcher(std::string_view needle);
    [[nodiscard]] bool matches(std::string_view text) const;

private:
    std::string needle_;
};

} // namespace wakeline
