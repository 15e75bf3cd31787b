#include "parsers/text/dialect.h"

#include "model/source/cut_notes.h"
#include "parsers/text/graph_line.h"
#include "parsers/text/line_reader.h"

namespace wakeline::text {
namespace {

/// What follows `key` in the line, or nothing.
Scan after(std::string_view line, std::string_view key) {
    const std::size_t at = line.find(key);
    Scan scan(line.substr(at == std::string_view::npos ? line.size() : at + key.size()));
    scan.skipSpaces();
    return scan;
}

/// `KEPT/WRITTEN`.
void readEntryCounts(Scan scan, Dialect& dialect) {
    std::int64_t kept = 0;
    std::int64_t written = 0;
    if (scan.takeInteger(kept) && scan.take('/') && scan.takeInteger(written) && written > kept)
        dialect.overwrittenEvents = static_cast<std::uint64_t>(written - kept);
}

/// Returns true for a line that only a trace's header has.
bool readHeaderLine(std::string_view line, Dialect& dialect) {
    constexpr std::size_t longestName = 100;
    Scan scan(trimmed(line));
    if (scan.take("cpus=") && scan.takeBelow(maxCpus + 1, dialect.cpuCount) && scan.isAtEnd())
        return dialect.isReport = true;
    if (!line.starts_with('#'))
        return false;
    if (line.starts_with(cutNotePrefix)) {
        dialect.cutNotes.append(line) += '\n';
        return false;
    }
    if (scan.take("# tracer:")) {
        dialect.tracer = trimmed(scan.rest()).substr(0, longestName);
        return true;
    }
    for (const std::string_view key : {"#P:", "# nrcpus avail :"})
        after(line, key).takeBelow(maxCpus + 1, dialect.cpuCount);
    for (const std::string_view key : {"entries-written:", " us, #"})
        readEntryCounts(after(line, key), dialect);
    for (const std::string_view key : {" latency trace v1.1.5 on", "# os release :"}) {
        if (const std::string_view release = after(line, key).takeWord(); !release.empty())
            dialect.kernel = release.substr(0, longestName);
    }
    if (line.starts_with("# event :") && contains(line, "write_backward = 1"))
        dialect.isWrittenBackward = true;
    return line.starts_with("# perf version :");
}

void findTenures(const InputFile& file, Dialect& dialect, const Job& job) {
    LineReader lines(file, dialect.end);
    EventLine event;
    std::string storage;
    for (LineReader::Line line; lines.next(line);) {
        job.throwIfCancelled();
        if (!contains(line.text, " => "))
            continue;
        const GraphLine graph = GraphLine::read(dialect.bare(line.text), event, storage);
        if (graph.kind != GraphLine::Kind::Switch)
            continue;
        std::vector<Dialect::Tenure>& tenures = dialect.tenures[event.cpu];
        if (tenures.empty())
            tenures.push_back({0, event.tid});
        tenures.push_back({line.offset, graph.nextTid});
    }
}

std::optional<Dialect::Family> familyOf(std::string_view line, EventLine& event) {
    std::string storage;
    if (const GraphLine graph = GraphLine::read(line, event, storage); graph.kind == GraphLine::Kind::Event) {
        if (graph.hasTime)
            return Dialect::Family::Graph;
        if (contains(line, "|"))
            throw Error("it is function_graph text without time stamps, so it cannot be put on a timeline. "
                        "Set the trace options funcgraph-abstime and funcgraph-proc, and save it again");
    }
    if (readFtraceHeader(line, event))
        return Dialect::Family::Ftrace;
    return readPerfHeader(line, event) ? std::optional(Dialect::Family::Perf) : std::nullopt;
}

} // namespace

Dialect Dialect::of(const InputFile& file, const Job& job) {
    Dialect dialect;
    dialect.start = dialect.end = file.size();
    LineReader lines(file, dialect.end);
    EventLine event;
    for (LineReader::Line line; lines.next(line);) {
        job.throwIfCancelled();
        dialect.hasEscapedLineEnds = dialect.hasEscapedLineEnds || line.text.ends_with(R"(\n\)");
        const std::string_view text = dialect.bare(line.text);
        // A comment may quote an event.
        const auto family = text.starts_with("# ") ? std::nullopt : familyOf(text, event);
        if (!family && !readHeaderLine(text, dialect))
            continue;
        dialect.start = std::min(dialect.start, line.offset);
        if (family) {
            dialect.family = *family;
            break;
        }
        dialect.hasHeader = true;
    }
    if (dialect.family == Family::Graph && event.tid == unknownTid)
        findTenures(file, dialect, job);
    return dialect;
}

Tid Dialect::threadAt(std::uint32_t cpu, std::uint64_t offset) const {
    const auto found = tenures.find(cpu);
    if (found == tenures.end())
        return unknownTid;
    return std::prev(std::ranges::upper_bound(found->second, offset, {}, &Tenure::offset))->tid;
}

} // namespace wakeline::text
