#include "model/load/loader.h"

#include "model/load/chunk_queue.h"
#include "model/load/indexer.h"
#include "model/load/pipeline.h"
#include "model/source/advice.h"

namespace wakeline {
namespace {

void noteWhatIsMissing(Trace& trace) {
    if (!trace.clock().countsNanoseconds)
        trace.diagnostics.add(Problem::ClockNotTime, 1, "The clock is " + trace.clock().name + ".");
    if (trace.events.empty())
        trace.diagnostics.add(Problem::NoEvents);
    else if (!trace.hasSwitches)
        trace.diagnostics.add(Problem::NoSwitches, 1,
                              sayNotRecorded("switch events", Lack::Switches, trace.info()));
    else if (!trace.hasWakeups)
        trace.diagnostics.add(Problem::NoWakeups, 1,
                              sayNotRecorded("wakeup events", Lack::Wakeups, trace.info()));
}

std::shared_ptr<const Trace> build(const std::string& path, const std::shared_ptr<const TraceSource>& source,
                                   const Diagnostics& known, const Survey* survey, const LoadWindow& window,
                                   Job& job) {
    auto trace = std::make_shared<Trace>();
    trace->path = path;
    trace->source = source;
    trace->diagnostics = source->info().diagnostics;
    trace->diagnostics.add(known);
    inStage(job, 0.85, [&] { runPipeline(*trace, survey, window, job); });
    buildIndexes(*trace, job);
    noteWhatIsMissing(*trace);
    return trace;
}

} // namespace

std::shared_ptr<const Trace> buildTrace(const std::string& path,
                                        const std::shared_ptr<const TraceSource>& source,
                                        const Diagnostics& known, const LoadWindow& window, Job& job) {
    if (source->info().buffers.size() == 1) {
        try {
            return build(path, source, known, nullptr, window, job);
        } catch (const NeedsSurvey&) {
            job.resetProgress();
        }
    }
    const Survey survey = Survey::take(*source, job);
    try {
        return build(path, source, known, &survey, window, job);
    } catch (const NeedsSurvey&) {
        throw FileChanged("it changed while it was being read");
    }
}

} // namespace wakeline
