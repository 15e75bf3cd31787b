#include "app/cli/terminal.h"

#include "app/cli/arguments.h"
#include "model/text.h"

#include <fmt/core.h>

#include <iostream>

namespace wakeline {

std::string printable(std::string_view text) {
    std::string out;
    for (const char c : validUtf8(text)) {
        if (const auto byte = static_cast<unsigned char>(c); byte < 0x20 || byte == 0x7f)
            out += fmt::format("\\x{:02x}", byte);
        else
            out += c;
    }
    return out;
}

void printError(std::string_view sentence) {
    std::cerr << "wakeline: " << printable(sentence) << '\n';
}

void printWarning(std::string_view sentence) {
    printError(fmt::format("warning: {}", sentence));
}

TimeRange checkTrace(const Trace& trace, const TimeWindow& window) {
    const TimeRange range = window.resolve(trace);
    const std::string complaint = window.complaint(trace);
    if (range.start > range.end)
        throw UsageError(complaint);
    for (const Diagnostic& diagnostic : trace.diagnostics.list()) {
        if (diagnostic.isWarning)
            printWarning(fmt::format("{}: {} [{}: {}]", trace.path, diagnostic.message, diagnostic.code,
                                     diagnostic.count));
    }
    if (!complaint.empty())
        printWarning(complaint);
    return range;
}

} // namespace wakeline
