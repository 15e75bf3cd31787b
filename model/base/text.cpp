#include "model/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace wakeline {
namespace {

constexpr char lowerCase(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}

/// What a UTF-8 lead byte demands. The second byte's range rules out overlong forms and surrogates.
struct Sequence {
    std::size_t length = 0;
    unsigned char secondMin = 0x80;
    unsigned char secondMax = 0xbf;
};

Sequence sequenceOf(unsigned char lead) {
    if (lead < 0x80)
        return {1};
    if (lead < 0xc2 || lead > 0xf4)
        return {0};
    switch (lead) {
    case 0xe0: return {3, 0xa0, 0xbf};
    case 0xed: return {3, 0x80, 0x9f};
    case 0xf0: return {4, 0x90, 0xbf};
    case 0xf4: return {4, 0x80, 0x8f};
    default: return {lead < 0xe0 ? 2U : lead < 0xf0 ? 3U : 4U};
    }
}

} // namespace

std::string_view trimmedEnd(std::string_view text) {
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    return trimmedEnd(text);
}

std::string_view untilNul(std::string_view text) {
    return text.substr(0, text.find('\0'));
}

std::string_view takeUntil(std::string_view& text, char separator) {
    const std::string_view head = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), head.size() + 1));
    return head;
}

std::string groupedNumber(std::uint64_t value) {
    std::string digits = std::to_string(value);
    for (std::size_t at = digits.size(); at > 3;) {
        at -= 3;
        digits.insert(at, 1, ',');
    }
    return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return groupedNumber(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string listInWords(std::span<const std::string> items, std::string_view conjunction) {
    std::string text;
    for (std::size_t at = 0; at < items.size(); ++at) {
        if (at != 0 && at + 1 == items.size())
            text.append(" ").append(conjunction).append(" ");
        else if (at != 0)
            text.append(", ");
        text.append(items[at]);
    }
    return text;
}

std::string validUtf8(std::string_view text) {
    std::string out;
    out.reserve(text.size());
    while (!text.empty()) {
        const Sequence sequence = sequenceOf(static_cast<unsigned char>(text[0]));
        std::size_t good = 1;
        for (; good < std::min(sequence.length, text.size()); ++good) {
            const auto byte = static_cast<unsigned char>(text[good]);
            if (good == 1 ? byte < sequence.secondMin || byte > sequence.secondMax : (byte & 0xc0) != 0x80)
                break;
        }
        out.append(good == sequence.length ? text.substr(0, good) : "\xef\xbf\xbd");
        text.remove_prefix(good);
    }
    return out;
}

std::size_t charactersIn(std::string_view utf8) {
    return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char c) { return (c & 0xc0) != 0x80; }));
}

std::string printable(std::string_view text) {
    const std::string valid = validUtf8(text);
    std::string out;
    for (std::string_view rest = valid; !rest.empty();) {
        const auto lead = static_cast<unsigned char>(rest.front());
        const std::size_t length = sequenceOf(lead).length;
        unsigned code = length == 1 ? lead : lead & (0x7fU >> length);
        for (const char c : rest.substr(1, length - 1))
            code = code << 6 | (static_cast<unsigned>(c) & 0x3f);
        const bool turnsText = code == 0x61c || code == 0x200e || code == 0x200f ||
                               (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
        if (code < 0x20 || code == 0x7f)
            out += fmt::format("\\x{:02x}", code);
        else if ((code >= 0x80 && code < 0xa0) || turnsText)
            out += fmt::format("\\u{:04x}", code);
        else
            out += rest.substr(0, length);
        rest.remove_prefix(length);
    }
    return out;
}

std::string caseFolded(std::string_view text) {
    std::string folded(text);
    std::ranges::transform(folded, folded.begin(), lowerCase);
    return folded;
}

TextMatcher::TextMatcher(std::string_view needle) : needle_(caseFolded(needle)) {}

bool TextMatcher::matches(std::string_view text) const {
    return std::search(text.begin(), text.end(), needle_.begin(), needle_.end(),
                       [](char have, char want) { return lowerCase(have) == want; }) != text.end() ||
           needle_.empty();
}

} // namespace wakeline
