#include "parsers/lldb/json_outline.h"

#include "model/base/text.h"

#include <algorithm>
#include <utility>

namespace wakeline::lldb {
namespace {

/// `text` starts after an opening quote, and is left after the closing one.
std::string_view takeString(std::string_view& text) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != '"')
        end += text[end] == '\\' ? 2 : 1;
    const std::string_view string = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    return string;
}

/// `section` is the key of the top object under which `key` lies.
bool marksBundle(std::string_view section, std::string_view key, std::size_t depth) {
    if (depth == 1)
        return key == "cpuInfo" || key == "tscPerfZeroConversion";
    if (depth == 2)
        return section == "trace" && key == "cpuInfo";
    if (depth == 3 && section == "processes")
        return key == "modules" || key == "triple";
    return key == "contextSwitchTrace" && (section == "cpus" || section == "cores");
}

} // namespace

JsonOutline JsonOutline::of(std::string_view text) {
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    if (text.starts_with(byteOrderMark))
        text.remove_prefix(byteOrderMark.size());
    JsonOutline outline;
    if (!trimmed(text).starts_with('{'))
        return outline;

    std::size_t depth = 0;
    std::string_view section;
    std::string_view string;
    bool isChromeTrace = false;
    while (!text.empty()) {
        const char c = text.front();
        text.remove_prefix(1);
        if (c == '{' || c == '[') {
            outline.depth = std::max(outline.depth, ++depth);
        } else if ((c == '}' || c == ']') && --depth == 0) {
            break;
        } else if (c == '"') {
            const bool isType = std::exchange(string, takeString(text)) == "type";
            outline.isBundle |= isType && string == "intel-pt" && (depth == 1 || section == "trace");
        } else if (c == ':') {
            section = depth == 1 ? string : section;
            isChromeTrace |= section == "traceEvents" || section == "systemTraceEvents";
            outline.isBundle |= marksBundle(section, string, depth);
        }
    }
    outline.isBundle = outline.isBundle && !isChromeTrace;
    return outline;
}

} // namespace wakeline::lldb
