#include "app/cli/terminal.h"

#include "app/cli/arguments.h"
#include "app/files/output_file.h"
#include "model/base/text.h"
#include "model/filter/filter.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

namespace wakeline {

namespace {

std::size_t charactersIn(std::string_view utf8) {
    return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char c) { return (c & 0xc0) != 0x80; }));
}

} // namespace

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

void print(std::string_view text) {
    writeOutput({}, {}, [&](const ByteSink& sink) { sink(text); });
}

void printError(std::string_view sentence) {
    std::cerr << "wakeline: " << printable(sentence) << '\n';
}

void printWarning(std::string_view sentence) {
    printError(fmt::format("warning: {}", sentence));
}

void printWarning(const Trace& trace, std::string_view sentence) {
    if (!sentence.empty())
        printWarning(fmt::format("{}: {}", trace.path, sentence));
}

void printWarnings(const Trace& trace, std::span<const std::string> sentences) {
    for (const std::string& sentence : sentences)
        printWarning(trace, sentence);
}

void printPlace(std::string_view text, std::size_t offset, std::size_t length) {
    offset = std::min(offset, text.size());
    const std::size_t lineStart = text.substr(0, offset).rfind('\n') + 1;
    const std::string_view line = text.substr(lineStart, text.find('\n', offset) - lineStart);
    std::cerr << "    " << printable(line) << "\n    "
              << std::string(charactersIn(printable(line.substr(0, offset - lineStart))), ' ')
              << std::string(std::max<std::size_t>(1, charactersIn(text.substr(offset, length))), '^')
              << '\n';
}

std::string tableText(const Sheet& sheet, std::size_t mostRows) {
    const std::size_t rows = std::min(sheet.rows, mostRows);
    std::vector<std::string> lines(rows + 1);
    for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
        std::vector<std::string> cells{sheet.columns[column].title};
        std::size_t width = cells.front().size();
        for (std::size_t row = 0; row < rows; ++row) {
            const std::string& cell = cells.emplace_back(printable(sheet.text(row, column)));
            width = std::max(width, charactersIn(cell));
        }
        const bool isText = sheet.columns[column].format == Sheet::Column::Format::Text;
        for (std::size_t line = 0; line < lines.size(); ++line)
            lines[line] += isText ? fmt::format("  {:<{}}", cells[line], width)
                                  : fmt::format("  {:>{}}", cells[line], width);
    }
    std::string text;
    for (const std::string& line : lines)
        text.append(trimmedEnd(line)).append("\n");
    return rows == sheet.rows
               ? text
               : text + fmt::format("  and {} more; --top N lists them\n", groupedNumber(sheet.rows - rows));
}

std::set<ThreadId> threadsWithTids(const Trace& trace, const std::set<Tid>& tids) {
    std::set<ThreadId> threads;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        if (tids.contains(trace.threads[thread].tid))
            threads.insert(thread);
    }
    for (const Tid tid : tids) {
        if (trace.threadFinder.find(tid, 0) == noThread)
            printWarning(fmt::format("{} has no thread {}.", trace.path, tid));
    }
    return threads;
}

void warnIfOnlyWords(const std::string& filter) {
    if (const auto words = bareWordsOf(filter))
        printWarning(fmt::format(
            "No row is left. --filter holds no comparison, so it looked for the text \"{}\".", *words));
}

TimeRange checkTrace(const Trace& trace, const TimeWindow& window) {
    const TimeRange range = window.resolve(trace);
    const std::string complaint = window.complaint(trace);
    if (range.start > range.end)
        throw UsageError(complaint);
    for (const Diagnostic& diagnostic : trace.diagnostics.list()) {
        if (diagnostic.isWarning)
            printWarning(trace,
                         fmt::format("{} [{}: {}]", diagnostic.message, diagnostic.code, diagnostic.count));
    }
    printWarning(trace, complaint);
    return range;
}

} // namespace wakeline
