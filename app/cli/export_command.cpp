#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/output_file.h"
#include "parsers/open_trace.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

std::optional<TrackSet> chosenTracks(const Trace& trace, const Arguments& arguments) {
    if (arguments.cpus.empty() && arguments.tids.empty())
        return std::nullopt;
    TrackSet tracks{arguments.cpus, threadsWithTids(trace, arguments.tids)};
    for (const std::uint32_t cpu : arguments.cpus) {
        if (cpu >= trace.cpus.size())
            printWarning(fmt::format("{} has no CPU {}.", trace.path, cpu));
    }
    return tracks;
}

} // namespace

ExitStatus runExport(const Arguments& arguments) {
    Job job(arguments.threads);
    const auto trace = openTrace(arguments.file, job);
    const ExportRequest request{arguments.table, checkTrace(*trace, arguments.window),
                                chosenTracks(*trace, arguments), arguments.event, arguments.verbatim};
    std::uint64_t rows = 0;
    writeOutput(arguments.output, arguments.file,
                [&](const ByteSink& sink) { rows = exportCsv(*trace, request, sink, job); });
    if (rows != 0)
        return ExitStatus::Done;
    if (!arguments.event.empty())
        printWarning(fmt::format("No exported event of {} is called {}.", trace->path, arguments.event));
    for (const Diagnostic& diagnostic : trace->diagnostics.list()) {
        if (diagnostic.code.starts_with("no_") && !diagnostic.isWarning && request.table != Table::Events &&
            request.table != Table::Spans)
            printWarning(fmt::format("{}: {}", trace->path, diagnostic.message));
    }
    return ExitStatus::Done;
}

ExitStatus runSql(const Arguments&) {
    return ExitStatus::WrongUsage;
}

} // namespace wakeline
