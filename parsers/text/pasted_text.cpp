#include "parsers/text/pasted_text.h"

#include "parsers/io/spool.h"
#include "parsers/refusals.h"
#include "parsers/text/graph_line.h"
#include "parsers/text/line_reader.h"

#include <re2/re2.h>

#include <array>

namespace wakeline::text {
namespace {

/// One of the prefixes that tools put before a line.
const RE2& prefixPattern() {
    constexpr const char* alternatives =
        // syslog's time, or one in ISO 8601, and then perhaps the host and the source
        R"((?:(?:[^\s[>]{3,8} ){1,2}[ \d]?\d |\d{4}-\d\d-\d\d[T ])\d\d:\d\d:\d\d\S* (?:\S+ \S+: ?)?)"
        R"(|>+ ?)"                                         // a quotation in a mail
        R"(|(?:[^\s:]+[:-])?\d+[:-])"                      // grep -n, perhaps with the file
        R"(|(?:<\d+>)?\[ *\d+\.\d+\](?:\[ *[TC]\d+\])? ?)" // printk's level, time and caller
        R"(|\[[^\]]{0,20}\d\d:\d\d:\d\d[^\]]{0,12}\] ?)"   // dmesg -T, or a terminal's log
        R"(|(?:\S+ )?kernel: ?)";                          // the journal's host and source
    static const RE2 pattern(alternatives, RE2::Latin1);
    return pattern;
}

const RE2& colourPattern() {
    static const RE2 pattern(R"(\x1b\[[0-9;]*[mK])", RE2::Latin1);
    return pattern;
}

std::string_view withoutColours(std::string_view line, std::string& storage) {
    if (!contains(line, "\x1b"))
        return line;
    RE2::GlobalReplace(&storage.assign(line), colourPattern(), "");
    return storage;
}

/// A program may write colours into its own markers, where they are its text.
bool hasColours(const InputFile& file) {
    constexpr std::uint64_t searched = 8 << 20;
    LineReader lines(file, std::min(searched, file.size()));
    for (LineReader::Line line; lines.next(line);) {
        if (!contains(line.text, "\x1b["))
            continue;
        const std::string_view columns = line.text.substr(0, line.text.find("tracing_mark_write: "));
        const bool isFromGrep = contains(line.text, "\x1b[m\x1b[K");
        if (isFromGrep || RE2::PartialMatch({columns.data(), columns.size()}, colourPattern()))
            return true;
    }
    return false;
}

bool isEventLine(std::string_view line) {
    EventLine event;
    std::string storage;
    if (const GraphLine graph = GraphLine::read(line, event, storage); graph.kind == GraphLine::Kind::Event)
        return graph.hasTime || contains(line, "|");
    return readFtraceHeader(line, event) || (readPerfHeader(line, event) && !event.comm.empty());
}

/// Takes off as many prefixes as leave an event, since a thread's name can look like one: `kworker/0:1-50`.
std::string_view withoutPrefix(std::string_view line) {
    constexpr std::size_t mostPrefixes = 8;
    std::array<std::string_view, mostPrefixes + 1> rests{line};
    std::size_t count = 1;
    for (re2::StringPiece rest(line.data(), line.size());
         count < rests.size() && RE2::Consume(&rest, prefixPattern());)
        rests[count++] = {rest.data(), rest.size()};
    for (std::size_t left = count; count > 1 && left > 0; --left) {
        if (isEventLine(rests[left - 1]))
            return rests[left - 1];
    }
    return rests[count - 1];
}

void noteSwitchPieces(std::string_view line, bool isEvent, LineSample& sample) {
    static const RE2 ending(R"((?:next_prio=-?\d+|:\d+ \[-?\d+\])\s*$)", RE2::Latin1);
    const bool hasStart = contains(line, "sched_switch");
    if (hasStart && contains(line, "_comm=3D")) // quoted-printable, which also wraps
        ++sample.switchEndings;
    else if (hasStart == isEvent && RE2::PartialMatch({line.data(), line.size()}, ending))
        ++(isEvent ? sample.wholeSwitches : sample.switchEndings);
}

} // namespace

LineSample LineSample::of(const InputFile& file, bool isColoured, const Job& job) {
    constexpr std::size_t enough = 200;
    LineSample sample;
    LineReader lines(file, file.size());
    std::string storage;
    for (LineReader::Line line; sample.events < enough && lines.next(line); job.throwIfCancelled()) {
        const std::string_view whole = isColoured ? withoutColours(line.text, storage) : line.text;
        const std::string_view bare = withoutPrefix(whole);
        const bool isEvent = isEventLine(bare);
        sample.events += isEvent ? 1 : 0;
        sample.prefixedEvents += isEvent && bare.size() != whole.size() ? 1 : 0;
        sample.hasTracerHeader = sample.hasTracerHeader || bare.starts_with("# tracer: ");
        sample.hasLttngLines = sample.hasLttngLines || (!isEvent && contains(bare, ": { cpu_id = "));
        if (line.offset != 0 || isEvent) // a file may start in the middle of a line
            noteSwitchPieces(bare, isEvent, sample);
    }
    return sample;
}

void unwrapPastedLines(PlainText& text, const Job& job) {
    const bool isColoured = hasColours(*text.file);
    const LineSample sample = LineSample::of(*text.file, isColoured, job);
    if (sample.events == 0 && sample.hasLttngLines)
        throw Error(refusals::lttng);
    if (sample.switchEndings != 0 && sample.wholeSwitches == 0)
        throw Error("its events are broken over several lines, as a mailer or a terminal wraps them. Ask for "
                    "the trace as an attachment, or join each event's lines again");
    const bool isPrefixed = 2 * sample.prefixedEvents > sample.events;
    if (!isColoured && !isPrefixed)
        return;

    auto spool = std::make_unique<Spool>(*text.file);
    LineReader lines(*text.file, text.file->size());
    const bool endsInNewline = text.file->read(text.file->size() - 1, 1) == "\n";
    std::string storage;
    for (LineReader::Line line; lines.next(line); job.throwIfCancelled()) {
        const std::string_view plain = isColoured ? withoutColours(line.text, storage) : line.text;
        spool->append(isPrefixed ? withoutPrefix(plain) : plain);
        if (!line.isTooLong && (endsInNewline || lines.offset() < text.file->size()))
            spool->append("\n");
    }
    text.file = std::move(spool);
    text.info.properties.emplace_back("Removed", !isPrefixed  ? "colour codes"
                                                 : isColoured ? "colour codes, and a prefix on each line"
                                                              : "a prefix on each line");
}

} // namespace wakeline::text
