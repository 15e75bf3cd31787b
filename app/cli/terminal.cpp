#include "app/cli/terminal.h"

#include "app/cli/arguments.h"
#include "app/files/output_file.h"
#include "app/files/progress_line.h"
#include "model/base/text.h"
#include "model/filter/filter.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

namespace wakeline {

void print(std::string_view text) {
    writeOutput({}, {}, [&](const ByteSink& sink) { sink(text); });
}

void printError(std::string_view sentence) {
    ProgressLine::erase();
    std::cerr << "wakeline: " << printable(sentence) << '\n';
}

void printWarning(std::string_view sentence) {
    printError(fmt::format("warning: {}", sentence));
}

void printWarning(const Trace& trace, std::string_view sentence) {
    if (!sentence.empty())
        printWarning(fmt::format("{}: {}", titleOfTrace(trace), sentence));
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

std::string tableText(Rows rows, std::size_t mostRows) {
    const std::size_t leftOut = rows.count - std::min(rows.count, mostRows);
    rows.count -= leftOut;
    std::string text;
    TextTableSink sink([&](std::string_view line) { text += line; }, rows.clock);
    RowsCursor cursor(rows.scaled().exact());
    Job job(1);
    writeRows(cursor, sink, job);
    return leftOut == 0 ? text
                        : text + fmt::format("  and {} more; --top N lists them\n", groupedNumber(leftOut));
}

Machines machinesWithTids(const Machines& machines, const std::set<Tid>& tids) {
    Machines found = machines;
    std::erase_if(found, [&](const Shared<Trace>& trace) {
        return std::ranges::all_of(tids,
                                   [&](Tid tid) { return trace->threadFinder.find(tid, 0) == noThread; });
    });
    return found.empty() ? machines : found;
}

std::set<ThreadId> threadsWithTids(const Trace& trace, const std::set<Tid>& tids) {
    std::set<ThreadId> threads;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        if (tids.contains(trace.threads[thread].tid))
            threads.insert(thread);
    }
    for (const Tid tid : tids) {
        if (trace.threadFinder.find(tid, 0) == noThread)
            printWarning(fmt::format("{} has no thread {}.", titleOfTrace(trace), tid));
    }
    return threads;
}

void warnIfOnlyWords(const std::string& filter) {
    if (const auto words = bareWordsOf(filter))
        printWarning(fmt::format(
            "No row is left. --filter holds no comparison, so it looked for the text \"{}\".", *words));
}

TimeRange checkTrace(const Trace& trace, const TimeArguments& asked) {
    const TimeRange range = asked.resolve(trace);
    const std::string complaint = asked.complaint(trace);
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

TimeRange checkTraces(const Machines& machines, const TimeArguments& asked) {
    TimeRange range;
    for (const Shared<Trace>& trace : machines)
        range = checkTrace(*trace, asked);
    return range;
}

} // namespace wakeline
