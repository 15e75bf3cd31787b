#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/files/output_file.h"
#include "model/analysis/latency.h"
#include "model/source/advice.h"
#include "model/sql/sql.h"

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
    const auto lacks = [&](std::string_view column) {
        return !findColumn(columnsOf(arguments.table), column);
    };
    const std::string_view table = nameOf(arguments.table);
    if (!arguments.cpus.empty() && lacks("cpu") && lacks("to_cpu") && arguments.table != Table::States)
        printWarning(fmt::format("--cpu chooses no rows of the {} table, which have no CPU.", table));
    if (!arguments.tids.empty() && lacks("tid") && lacks("pid"))
        printWarning(fmt::format("--tid chooses no rows of the {} table, which have no thread.", table));
    return tracks;
}

/// Warns if the trace lacks the events that rows of the table come from.
void checkSchedule(const Trace& trace, Table table) {
    if (table == Table::Events || !findColumn(columnsOf(table), "comm"))
        return;
    // Slices need only what a wait after a preemption does: switches.
    printWarning(trace, whyNoWaits(trace, WaitQuery{table == Table::Slices || nameOf(table) == "cpu_usage"
                                                        ? WaitKind::Preempt
                                                        : WaitKind::Wakeup}));
}

void writeTable(const Trace& trace, const Arguments& arguments, const std::function<void(RowSink&)>& write) {
    writeOutput(arguments.output, inputsOf(trace), [&](const ByteSink& bytes) {
        CsvSink sink(bytes, arguments.verbatim);
        write(sink);
    });
}

} // namespace

ExitStatus runExport(const Arguments& arguments) {
    CommandJob job(arguments);
    const auto trace = job.load();
    const ChosenRows chosen(*trace,
                            {arguments.table, checkTrace(*trace, arguments.range),
                             chosenTracks(*trace, arguments), arguments.event, arguments.filter},
                            job);
    printWarnings(*trace, chosen.doubts());
    checkSchedule(*trace, arguments.table);

    std::uint64_t rows = 0;
    writeTable(*trace, arguments, [&](RowSink& sink) { rows = writeRows(chosen, sink, job); });
    if (rows == 0)
        warnIfOnlyWords(arguments.filter);
    return ExitStatus::Done;
}

ExitStatus runSql(const Arguments& arguments) {
    CommandJob job(arguments);
    const auto trace = job.load();
    const SqlRequest request{arguments.operand, checkTrace(*trace, arguments.range), arguments.filter};
    const EventCatalog catalog(*trace, job);
    try {
        const SqlQuery query = openQuery(catalog, request, job);
        printWarnings(*trace, query.warnings);
        writeTable(*trace, arguments, [&](RowSink& sink) { writeRows(*query.cursor, sink, job); });
    } catch (const SqlError& error) {
        printError(error.what());
        if (error.offset)
            printPlace(request.query, *error.offset, 1);
        return ExitStatus::WrongUsage;
    }
    return ExitStatus::Done;
}

} // namespace wakeline
