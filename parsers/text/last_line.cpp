#include "parsers/text/last_line.h"

#include "model/source/markers.h"
#include "parsers/ftrace/fact_rules.h"
#include "parsers/text/fields.h"
#include "parsers/text/line_walker.h"

namespace wakeline::text {
namespace {

bool isWholeMessage(std::string_view text) {
    StringTable table;
    StringCache names(table);
    Fact fact;
    Diagnostics diagnostics;
    readMarker(text, Writer::Program, names, fact, diagnostics);
    const bool isLoneLetter = text.size() == 1 && text != "E" && contains(markerLetters, text);
    return !text.empty() && !isLoneLetter && diagnostics.count(Problem::MalformedMarker) == 0;
}

bool hasWholeFields(const EventLine& event, const TextFields& fields) {
    constexpr std::size_t cpuDigits = 3;
    if (event.text.empty() || (!fields.empty() && fields.back().text.empty() && fields.back().name != "func"))
        return false;
    if (const TextField* cpu = findField(fields, "target_cpu");
        cpu != nullptr && cpu->text.size() < cpuDigits)
        return false;
    const auto rule = FactRule::forEvent(event.name);
    return !rule || rule->kind == FactKind::CallBegin ||
           std::ranges::all_of(std::array{rule->subject, rule->other, rule->value},
                               [&](std::string_view name) {
                                   return name.empty() || rule->kind == FactKind::Rename ||
                                          findField(fields, name) != nullptr;
                               });
}

/// The fewest fields of the events called `name` among the lines before `lastLine`.
std::size_t usualFieldCount(LineWalker& walker, const std::string& name, std::uint64_t lastLine) {
    const FieldSplitter splitter(name);
    TextFields fields;
    std::optional<std::size_t> fewest;
    walker.seekLineAfter(lastLine - std::min<std::uint64_t>(lastLine, LineReader::longestLine), lastLine);
    while (walker.next() && walker.offset() < lastLine) {
        if (walker.kind() != LineWalker::Kind::Event || walker.event().name != name)
            continue;
        splitter.split(walker.event().text, fields);
        fewest = std::min(fields.size(), fewest.value_or(fields.size()));
    }
    return fewest.value_or(0);
}

LastLine judge(LineWalker& walker, std::uint64_t start) {
    using Kind = LineWalker::Kind;
    walker.seek(start);
    if (!walker.next() || walker.kind() == Kind::Loss || walker.kind() == Kind::Foreign)
        return LastLine::Ended;
    if (walker.kind() == Kind::Comment || trimmed(walker.line()).starts_with("=> "))
        return LastLine::SeemsWhole;
    if (walker.kind() != Kind::Event)
        return LastLine::Cut;
    const EventLine& event = walker.event();
    if (isMessageEvent(event.name))
        return isWholeMessage(Message::of(event.text).text) ? LastLine::SeemsWhole : LastLine::Cut;
    TextFields fields;
    FieldSplitter(event.name).split(event.text, fields);
    const bool isWhole = event.name != "unknown" && hasWholeFields(event, fields) &&
                         fields.size() >= usualFieldCount(walker, std::string(event.name), start);
    return isWhole ? LastLine::SeemsWhole : LastLine::Cut;
}

} // namespace

LastLine examineLastLine(const InputFile& file, Dialect& dialect) {
    if (dialect.end == 0 || file.read(dialect.end - 1, 1).find_first_of("\r\n") == 0)
        return LastLine::Ended;
    const std::uint64_t from = dialect.end - std::min<std::uint64_t>(dialect.end, LineReader::longestLine);
    const std::size_t newline = file.read(from, dialect.end - from).rfind('\n');
    if (newline == std::string::npos && from != 0)
        return LastLine::Ended; // it is reported as too long
    const std::uint64_t start = from + (newline + 1);
    LineWalker walker(file, dialect);
    const LastLine verdict = judge(walker, start);
    if (verdict == LastLine::Cut)
        dialect.end = start;
    return verdict;
}

} // namespace wakeline::text
