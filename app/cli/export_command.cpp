#include "app/cli/commands.h"
#include "app/cli/fleet.h"
#include "app/cli/terminal.h"
#include "app/files/table_file.h"
#include "model/analysis/latency.h"
#include "model/source/advice.h"
#include "model/sql/sql.h"

#include <QScopeGuard>

#include <fmt/core.h>

#include <csignal>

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

ExitStatus exportTable(const Arguments& arguments, const Shared<Trace>& trace, Fleet& fleet) {
    Job& job = fleet.job();
    std::optional<EventCatalog> catalog;
    if (!arguments.event.empty())
        inStage(job, 0.1, [&] { catalog.emplace(*trace, job); });
    const ChosenRows chosen(*trace,
                            {arguments.table, checkTrace(*trace, arguments.range),
                             chosenTracks(*trace, arguments), arguments.event, arguments.filter},
                            job, catalog ? &*catalog : nullptr);
    printWarnings(*trace, chosen.doubts());
    checkSchedule(*trace, arguments.table);
    // It cannot say what columns the event has in the others.
    if (fleet.hasSeveral() && catalog && catalog->find(catalog->fullName(arguments.event)) == nullptr)
        return ExitStatus::Done;

    std::uint64_t rows = 0;
    fleet.addRows(chosen.columns(), [&](RowSink& sink) { rows = writeRows(chosen, sink, job); });
    if (rows == 0)
        warnIfOnlyWords(arguments.filter);
    return ExitStatus::Done;
}

ExitStatus exportAll(const Arguments& arguments) {
    CommandJob job(arguments);
    const auto trace = job.load();
    const RowChoice choice{Table::Events, checkTrace(*trace, arguments.range),
                           chosenTracks(*trace, arguments)};
    const EventCatalog catalog(*trace, job);
    // A file with no name vanishes with the process, but half a folder has to be removed first.
    static Job* interrupted = nullptr;
    static volatile std::sig_atomic_t caught = 0;
    interrupted = &job;
    const auto handleBy = [](void (*handler)(int)) {
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            if (std::signal(signal, handler) == SIG_IGN)
                std::signal(signal, SIG_IGN);
        }
    };
    handleBy([](int signal) {
        caught = signal;
        interrupted->cancel();
    });
    const QScopeGuard restore([&] {
        handleBy(SIG_DFL);
        if (caught != 0)
            std::raise(caught);
    });
    writeAllTables(arguments.output, catalog, choice, job);
    return ExitStatus::Done;
}

} // namespace

ExitStatus runExport(const Arguments& arguments) {
    return arguments.all ? exportAll(arguments)
                         : Fleet::run(arguments, std::bind_front(exportTable, std::cref(arguments)));
}

ExitStatus runSql(const Arguments& arguments) {
    CommandJob job(arguments);
    const auto trace = job.load();
    const SqlRequest request{arguments.files[1], checkTrace(*trace, arguments.range), arguments.filter};
    const EventCatalog catalog(*trace, job);
    try {
        const SqlQuery query = openQuery(catalog, request, job);
        printWarnings(*trace, query.warnings);
        writeOutput(arguments.output, inputsOf(*trace), [&](const ByteSink& bytes) {
            writeRows(*query.cursor,
                      *makeTableSink(arguments.output, bytes, trace.get(), arguments.verbatim, job), job);
        });
    } catch (const SqlError& error) {
        printError(error.what());
        if (error.offset)
            printPlace(request.query, *error.offset, 1);
        return ExitStatus::WrongUsage;
    }
    return ExitStatus::Done;
}

} // namespace wakeline
