#include "parsers/text/dialect.h"

#include "model/source/cut_notes.h"
#include "model/source/trace_source.h"
#include "parsers/text/graph_line.h"
#include "parsers/text/line_reader.h"

#include <fmt/core.h>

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

/// `FILE: cpus=N`, which a report of several files has for each.
bool readMachineLine(std::string_view line, Dialect& dialect) {
    constexpr std::string_view key = ": cpus=";
    const std::size_t at = line.rfind(key);
    if (at == std::string_view::npos)
        return false;
    const auto cpus = parseNumber<std::uint32_t>(trimmed(line.substr(at + key.size())));
    const std::string_view name = trimmed(line.substr(0, at));
    if (!cpus || *cpus > maxCpus || name.empty() || line.starts_with('#'))
        return false;
    if (std::ranges::count(dialect.machines, name) != 0)
        throw Error(
            fmt::format("it is a report of two files that are both called {}, so their lines cannot be "
                        "told apart. Open those files together with --with, or rename one",
                        validUtf8(name)));
    addMachine(dialect.machines, name);
    if (dialect.machine.empty() || dialect.machine == name)
        std::tie(dialect.machine, dialect.cpuCount) = std::pair(name, *cpus);
    return dialect.isReport = true;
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

void addMachine(std::vector<std::string>& machines, std::string_view name) {
    if (std::ranges::count(machines, name) == 0)
        machines.emplace_back(name);
    if (machines.size() > mostMachines)
        throw Error(fmt::format("it holds more than {} machines", mostMachines));
}

Dialect Dialect::of(const InputFile& file, const std::string& machine, const Job& job) {
    Dialect dialect;
    dialect.machine = machine;
    dialect.start = dialect.end = file.size();
    LineReader lines(file, dialect.end);
    EventLine event;
    for (LineReader::Line line; lines.next(line);) {
        job.throwIfCancelled();
        dialect.hasEscapedLineEnds = dialect.hasEscapedLineEnds || line.text.ends_with(R"(\n\)");
        const std::string_view text = dialect.bare(line.text);
        // A comment may quote an event.
        const auto family = text.starts_with("# ") ? std::nullopt : familyOf(text, event);
        if (!family && !readHeaderLine(text, dialect) && !readMachineLine(text, dialect))
            continue;
        dialect.start = std::min(dialect.start, line.offset);
        if (family) {
            dialect.family = *family;
            if (!dialect.hasHeader && event.instance.ends_with(".dat")) { // an excerpt of such a report
                dialect.machines = {std::string(event.instance)};
                dialect.machine = machine.empty() ? event.instance : machine;
                dialect.isReport = true;
            }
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
