#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/files/table_file.h"
#include "model/reports/flame_graph.h"

#include <fmt/core.h>

namespace wakeline {

ExitStatus runProfile(const Arguments& arguments) {
    CommandJob job(arguments);
    const auto trace = job.loadOne();
    ProfileQuery query{arguments.profileKind.value_or(usualProfileKind(*trace)),
                       checkTrace(*trace, arguments.range),
                       {},
                       arguments.event,
                       arguments.filter};
    if (!arguments.cpus.empty() || !arguments.tids.empty())
        query.tracks = TrackSet{arguments.cpus, threadsWithTids(*trace, arguments.tids)};
    if (!mayHaveProfile(*trace, query.kind))
        throw Error(fmt::format("{}: {}", trace->path, whyNoProfile(*trace, query.kind)));
    if (!arguments.profileKind && query.kind == ProfileKind::Blocked)
        printWarning(*trace, "It has no samples, so this is where its threads slept, in nanoseconds.");

    const Shared<Profile> profile = share(profileOf(*trace, query, job));
    printWarnings(*trace,
                  profile->lines.empty() ? std::vector{whyNoProfile(*trace, query.kind)} : profile->notes());
    if (profile->events.size() > 1 && arguments.event.empty())
        printWarning(*trace, fmt::format("This counts {}. --event chooses among {}.", profile->event,
                                         listInWords(profile->events, "and")));
    writeOutput(arguments.output, job.inputs(), [&](const ByteSink& bytes) {
        if (hasEnding(arguments.output, ".csv") || namesParquet(arguments.output)) {
            RowsCursor functions(functionRows(profile, share(functionTotals(*profile))));
            writeRows(functions, *makeTableSink(arguments.output, bytes, trace.get(), false, job), job);
        } else if (const FlameGraph graph(profile, arguments.invert, job);
                   hasEnding(arguments.output, ".svg")) {
            writeSvg(graph, trace->path.substr(trace->path.rfind('/') + 1), bytes);
        } else {
            writeFolded(graph, bytes, job);
        }
    });
    return ExitStatus::Done;
}

} // namespace wakeline
