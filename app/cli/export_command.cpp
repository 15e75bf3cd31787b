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

/// Warns of a `--cpu` or a `--tid` that can choose nothing.
void checkTracks(const Machines& machines, const Arguments& arguments) {
    for (const std::uint32_t cpu : arguments.cpus) {
        if (std::ranges::all_of(machines,
                                [&](const Shared<Trace>& trace) { return cpu >= trace->cpus.size(); }))
            printWarning(fmt::format("{} has no CPU {}.", machines.front()->path, cpu));
    }
    const auto lacks = [&](std::string_view column) {
        return !findColumn(columnsOf(arguments.table), column);
    };
    const std::string_view table = nameOf(arguments.table);
    if (!arguments.cpus.empty() && lacks("cpu") && lacks("to_cpu") && arguments.table != Table::States)
        printWarning(fmt::format("--cpu chooses no rows of the {} table, which have no CPU.", table));
    if (!arguments.tids.empty() && lacks("tid") && lacks("pid"))
        printWarning(fmt::format("--tid chooses no rows of the {} table, which have no thread.", table));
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

MachineRows::TracksOf chosenTracksOf(const Machines& machines, const Arguments& arguments) {
    if (arguments.cpus.empty() && arguments.tids.empty())
        return {};
    std::map<const Trace*, TrackSet> tracks;
    for (const Shared<Trace>& trace : machines)
        tracks[trace.get()].cpus = arguments.cpus;
    for (const Shared<Trace>& trace : machinesWithTids(machines, arguments.tids))
        tracks[trace.get()].threads = threadsWithTids(*trace, arguments.tids);
    return [tracks](const Trace& trace) { return tracks.at(&trace); };
}

ExitStatus exportTable(const Arguments& arguments, const Machines& machines, Fleet& fleet) {
    Job& job = fleet.job();
    const TimeRange range = checkTraces(machines, arguments.range);
    checkTracks(machines, arguments);
    const CatalogCaches catalogs(machines);
    const MachineRows chosen(catalogs, {arguments.table, range, {}, arguments.event, arguments.filter}, job,
                             chosenTracksOf(machines, arguments));
    printWarnings(*machines.front(), chosen.doubts());
    for (const Shared<Trace>& trace : machines)
        checkSchedule(*trace, arguments.table);
    // It cannot say what columns the event has in the others.
    const auto lacksEvent = [&](const EventCatalog* catalog) {
        return catalog->find(catalog->fullName(arguments.event)) == nullptr;
    };
    if (fleet.hasSeveral() && !arguments.event.empty() && std::ranges::all_of(catalogs.get(job), lacksEvent))
        return ExitStatus::Done;

    std::uint64_t rows = 0;
    fleet.addRows(chosen.columns(), [&](RowSink& sink) { rows = writeRows(chosen, sink, job); });
    if (rows == 0)
        warnIfOnlyWords(arguments.filter);
    return ExitStatus::Done;
}

ExitStatus exportAll(const Arguments& arguments) {
    CommandJob job(arguments);
    const Machines machines = job.load();
    const TimeRange range = checkTraces(machines, arguments.range);
    checkTracks(machines, arguments);
    const CatalogCaches caches(machines);
    const Catalogs catalogs = caches.get(job);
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
    writeAllTables(arguments.output, catalogs, range, chosenTracksOf(machines, arguments), job);
    return ExitStatus::Done;
}

} // namespace

ExitStatus runExport(const Arguments& arguments) {
    return arguments.all ? exportAll(arguments)
                         : Fleet::run(arguments, std::bind_front(exportTable, std::cref(arguments)));
}

ExitStatus runSql(const Arguments& arguments) {
    CommandJob job(arguments);
    const Machines machines = job.load();
    const Shared<Trace>& trace = machines.front();
    const SqlRequest request{arguments.files[1], checkTraces(machines, arguments.range), arguments.filter};
    const CatalogCaches catalogs(machines);
    try {
        const SqlQuery query = openQuery(catalogs.get(job), request, job);
        printWarnings(*trace, query.warnings);
        writeOutput(arguments.output, job.inputs(), [&](const ByteSink& bytes) {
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
