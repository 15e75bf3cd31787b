#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/output_file.h"
#include "model/filter/event_filter.h"
#include "model/sql/sql.h"
#include "model/tables/event_catalog.h"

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
    const auto trace = arguments.traceAt(arguments.file).load(job);
    const ExportRequest request{arguments.table,
                                checkTrace(*trace, arguments.window),
                                chosenTracks(*trace, arguments),
                                arguments.event,
                                arguments.verbatim,
                                arguments.filter};
    std::optional<EventCatalog> catalog;
    if (request.table == Table::Events && !(request.eventName.empty() && request.filter.empty())) {
        catalog.emplace(*trace, job);
        const EventFilter filter(request.filter, *catalog);
        for (const std::string& warning : filter.warnings())
            printWarning(fmt::format("{}: {}", trace->path, warning));
    }
    std::uint64_t rows = 0;
    writeOutput(arguments.output, inputsOf(*trace), [&](const ByteSink& sink) {
        rows = catalog ? exportCsv(*catalog, request, sink, job) : exportCsv(*trace, request, sink, job);
    });
    if (rows != 0)
        return ExitStatus::Done;
    if (const auto missing = catalog && !request.eventName.empty()
                                 ? catalog->missingEventMessage(request.eventName)
                                 : std::nullopt)
        printWarning(fmt::format("{}: {}", trace->path, *missing));
    for (const Diagnostic& diagnostic : trace->diagnostics.list()) {
        if (diagnostic.code.starts_with("no_") && !diagnostic.isWarning && request.table != Table::Events &&
            request.table != Table::Spans && request.table != Table::Counters)
            printWarning(fmt::format("{}: {}", trace->path, diagnostic.message));
    }
    return ExitStatus::Done;
}

ExitStatus runSql(const Arguments& arguments) {
    Job job(arguments.threads);
    const auto trace = arguments.traceAt(arguments.file).load(job);
    const SqlRequest request{arguments.operand, checkTrace(*trace, arguments.window), arguments.filter,
                             arguments.verbatim};
    const EventCatalog catalog(*trace, job);
    try {
        writeOutput(arguments.output, inputsOf(*trace),
                    [&](const ByteSink& sink) { exportSql(catalog, request, sink, job); });
    } catch (const SqlError& error) {
        printError(error.what());
        if (error.offset)
            printPlace(request.query, *error.offset, 1);
        return ExitStatus::WrongUsage;
    }
    return ExitStatus::Done;
}

} // namespace wakeline
