#include "parsers/lldb/json_outline.h"

#include "model/base/text.h"
#include "parsers/io/json_scanner.h"

#include <algorithm>
#include <utility>

namespace wakeline::lldb {
namespace {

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

    using Token = JsonScanner::Token;
    JsonScanner json([&] { return std::exchange(text, {}); });
    std::string section;
    std::string string;
    bool isChromeTrace = false;
    for (Token token = json.next(); token != Token::End; token = json.next()) {
        const std::size_t depth = json.depth();
        outline.depth = std::max(outline.depth, depth);
        if (token == Token::String) {
            const bool isType = std::exchange(string, json.takeShortString()) == "type";
            outline.isBundle |= isType && string == "intel-pt" && (depth == 1 || section == "trace");
        } else if (token == Token::Colon) {
            section = depth == 1 ? string : section;
            isChromeTrace |= section == "traceEvents" || section == "systemTraceEvents";
            outline.isBundle |= marksBundle(section, string, depth);
        }
    }
    outline.isBundle = outline.isBundle && !isChromeTrace;
    return outline;
}

} // namespace wakeline::lldb
