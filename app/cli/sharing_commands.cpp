#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/files/output_file.h"
#include "app/files/workspace.h"
#include "model/export/cut.h"
#include "model/reports/html_report.h"

#include <fmt/core.h>

namespace wakeline {

ExitStatus runCut(const Arguments& arguments) {
    CommandJob job(arguments);
    const auto trace = job.loadOne();
    const TimeRange range = checkTrace(*trace, arguments.range);
    writeOutput(arguments.output, job.inputs(),
                [&](const ByteSink& bytes) { trace->source->writeCut(Cut(*trace, range, bytes), job); });
    return ExitStatus::Done;
}

ExitStatus runReport(const Arguments& arguments) {
    const std::optional<Workspace> workspace =
        arguments.workspace.empty() ? std::nullopt : std::optional(Workspace::read(arguments.workspace));
    CommandJob job(arguments);
    const auto trace = job.loadOne();
    ReportRequest request{checkTrace(*trace, arguments.range)};
    if (workspace && !workspace->capture.isIn(*trace))
        throw Error(fmt::format("{} was saved for another trace, so its bookmarks do not fit {}.",
                                arguments.workspace, trace->path));
    if (workspace)
        request.bookmarks = workspace->bookmarks;
    writeOutput(arguments.output, job.inputs(),
                [&](const ByteSink& bytes) { bytes(htmlReport(trace, request, job)); });
    return ExitStatus::Done;
}

} // namespace wakeline
