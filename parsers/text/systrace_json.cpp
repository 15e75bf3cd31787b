#include "parsers/common/refusals.h"
#include "parsers/io/json_scanner.h"
#include "parsers/io/spool.h"
#include "parsers/text/line_reader.h"
#include "parsers/text/plain_text.h"
#include "parsers/text/process_dump.h"

#include <algorithm>
#include <utility>

namespace wakeline::text {
namespace {

/// What the outermost object of a systrace holds besides its two texts.
struct JsonContents {
    bool isWhole = false;
    bool isChromeTrace = false;
    bool hasOtherEvents = false;
};

void copyLines(JsonScanner& json, Spool& out) {
    if (json.takeString([&](std::string_view piece) { out.append(piece); }) && out.size() != 0)
        out.append("\n"); // its last line is whole, with or without a newline
}

JsonContents readMembers(const InputFile& file, std::uint64_t offset, Spool& trace, Spool& dump,
                         const Job& job) {
    constexpr std::size_t step = 64 << 10;
    using Token = JsonScanner::Token;
    std::string bytes;
    JsonScanner json([&]() -> std::string_view {
        job.throwIfCancelled();
        offset += bytes.size();
        return bytes = file.read(offset, step);
    });
    JsonContents contents;
    std::string key;
    bool followsColon = false;
    for (Token token = json.next(); token != Token::End; token = json.next()) {
        const bool isValue = std::exchange(followsColon, token == Token::Colon);
        contents.isChromeTrace = contents.isChromeTrace || key == "traceEvents";
        contents.hasOtherEvents = contents.hasOtherEvents || (json.depth() == 3 && key == "traceEvents");
        if (token != Token::String)
            continue;
        if (json.depth() == 1 && !isValue)
            key = json.takeShortString();
        else if (json.depth() == 1 && (key == "systemTraceEvents" || key == "androidProcessDump"))
            copyLines(json, key == "systemTraceEvents" ? trace : dump);
        else
            json.takeShortString();
    }
    contents.isWhole = json.depth() == 0;
    return contents;
}

} // namespace

void unwrapJson(PlainText& text, std::uint64_t start, const Job& job) {
    auto trace = std::make_unique<Spool>(*text.file);
    Spool processes(*text.file);
    const JsonContents json = readMembers(*text.file, start, *trace, processes, job);
    if (start != 0)
        text.info.diagnostics.add(leadingLines, 1 + std::ranges::count(text.file->read(0, start), '\n'));
    if (!json.isWhole)
        text.info.diagnostics.add(Problem::TruncatedFile);
    if (trace->size() == 0 && json.isChromeTrace)
        throw Error(refusals::chromeJson);
    if (trace->size() == 0)
        throw Error("it is not a trace that Wakeline can read, but JSON with no ftrace text under "
                    "\"systemTraceEvents\"");
    if (json.hasOtherEvents)
        text.info.diagnostics.add(skippedJson);

    ProcessDump dump(text.info);
    LineReader lines(processes, processes.size());
    for (LineReader::Line line; lines.next(line); job.throwIfCancelled())
        dump.readLine(line.text);
    text.file = std::move(trace);
    text.info.format = "systrace";
    text.info.recorder = Recorder::Atrace;
    text.info.properties.emplace_back("Container", "JSON");
    text.whereLinesAre = " of systemTraceEvents";
}

} // namespace wakeline::text
