#include "parsers/text/pasted_text.h"

#include "parsers/common/refusals.h"
#include "parsers/io/spool.h"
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

constexpr std::string_view hardSpace = "\xc2\xa0";

std::string_view withoutMarkup(std::string_view line, Markup markup, std::string& storage) {
    if (markup.hasColours && contains(line, "\x1b")) {
        RE2::GlobalReplace(&storage.assign(line), colourPattern(), "");
        line = storage;
    }
    if (markup.hasHardSpaces && contains(line, hardSpace)) {
        static const RE2 pattern(std::string(hardSpace), RE2::Latin1);
        RE2::GlobalReplace(&(storage = std::string(line)), pattern, " ");
        line = storage;
    }
    return line;
}

/// A program may write the same into its own markers, where it is the program's text.
Markup markupOf(const InputFile& file) {
    constexpr std::uint64_t searched = 4 << 20;
    static const RE2 padding(R"((?:^|[ \xa0:\]])\xc2\xa0|\xc2\xa0[ \[])", RE2::Latin1);
    Markup markup;
    LineReader lines(file, std::min(searched, file.size()));
    for (LineReader::Line line; lines.next(line);) {
        if (!contains(line.text, "\x1b") && !contains(line.text, "\xa0"))
            continue;
        const re2::StringPiece columns(line.text.data(),
                                       std::min(line.text.size(), line.text.find("tracing_mark_write:")));
        const bool isFromGrep = contains(line.text, "\x1b[m\x1b[K");
        markup.hasColours = markup.hasColours || isFromGrep || RE2::PartialMatch(columns, colourPattern());
        markup.hasHardSpaces = markup.hasHardSpaces || RE2::PartialMatch(columns, padding);
    }
    return markup;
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

LineSample LineSample::of(const InputFile& file, Markup markup, const Job& job) {
    constexpr std::size_t enough = 200;
    LineSample sample;
    constexpr std::uint64_t searched = 16 << 20;
    LineReader lines(file, std::min(searched, file.size()));
    std::string storage;
    for (LineReader::Line line; sample.events < enough && lines.next(line); job.throwIfCancelled()) {
        const std::string_view whole = withoutMarkup(line.text, markup, storage);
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
    const Markup markup = markupOf(*text.file);
    const LineSample sample = LineSample::of(*text.file, markup, job);
    if (sample.events == 0 && sample.hasLttngLines)
        throw Error(refusals::lttng);
    if (sample.switchEndings != 0 && sample.wholeSwitches == 0)
        throw Error("its events are broken over several lines, as a mailer or a terminal wraps them. Ask for "
                    "the trace as an attachment, or join each event's lines again");
    const bool isPrefixed = 2 * sample.prefixedEvents > sample.events;
    if (!markup.hasColours && !markup.hasHardSpaces && !isPrefixed)
        return;

    auto spool = std::make_unique<Spool>(*text.file);
    LineReader lines(*text.file, text.file->size());
    const bool endsInNewline = text.file->read(text.file->size() - 1, 1) == "\n";
    std::string storage;
    for (LineReader::Line line; lines.next(line); job.throwIfCancelled()) {
        const std::string_view plain = withoutMarkup(line.text, markup, storage);
        spool->append(isPrefixed ? withoutPrefix(plain) : plain);
        if (!line.isTooLong && (endsInNewline || lines.offset() < text.file->size()))
            spool->append("\n");
    }
    text.file = std::move(spool);
    std::vector<std::string> removed;
    for (const auto& [isThere, what] : {std::pair(isPrefixed, "a prefix on each line"),
                                        {markup.hasColours, "colour codes"},
                                        {markup.hasHardSpaces, "no-break spaces"}}) {
        if (isThere)
            removed.emplace_back(what);
    }
    text.info.properties.emplace_back("Removed", listInWords(removed, "and"));
}

} // namespace wakeline::text
