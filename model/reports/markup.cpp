#include "model/reports/markup.h"

#include "model/base/text.h"

namespace wakeline {

std::string markupText(std::string_view text) {
    std::string markup;
    for (const char c : printable(text)) {
        if (contains("<>&\"'", {&c, 1}))
            markup += "&#" + std::to_string(c) + ';';
        else
            markup += c;
        // XML allows neither U+FFFE nor U+FFFF.
        if (markup.ends_with("\xef\xbf\xbe") || markup.ends_with("\xef\xbf\xbf"))
            markup.back() = '\xbd';
    }
    return markup;
}

std::string fittedMarkup(std::string_view text, double width, double letterWidth) {
    constexpr std::size_t fewestLetters = 3;
    const auto room = static_cast<std::size_t>(std::max(0.0, width / letterWidth));
    std::string shown = printable(text);
    if (charactersIn(shown) <= room)
        return markupText(shown);
    if (room < fewestLetters)
        return {};
    std::size_t size = room - 1;
    while (size > 0 && (shown[size] & 0xc0) == 0x80)
        --size;
    return markupText(shown.substr(0, size)) + "…";
}

} // namespace wakeline
