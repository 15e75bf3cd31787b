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

std::shared_ptr<Trace> build(const std::string& path, const std::shared_ptr<const TraceSource>& source,
                             const Diagnostics& known, const Reading& reading, const PartRequest& request,
                             Job& job) {
    auto trace = std::make_shared<Trace>();
    trace->path = path;
    trace->source = source;
    trace->diagnostics = source->info().diagnostics;
    trace->diagnostics.add(known);
    inStage(job, 0.85, [&] { runPipeline(*trace, reading, request, job); });
    buildIndexes(*trace, job);
    noteWhatIsMissing(*trace);
    return trace;
}

std::shared_ptr<Trace> buildUntilRight(const std::string& path,
                                       const std::shared_ptr<const TraceSource>& source,
                                       const Diagnostics& known, Reading reading, const PartRequest& request,
                                       Job& job) {
    std::optional<Survey> survey;
    for (bool needsSurvey = source->info().buffers.size() != 1;; job.resetProgress()) {
        if (needsSurvey && !survey)
            reading.survey = &survey.emplace(Survey::take(*source, job));
        try {
            return build(path, source, known, reading, request, job);
        } catch (const NeedsSurvey&) {
            if (std::exchange(needsSurvey, true))
                throw FileChanged("it changed while it was being read");
        } catch (const StatesAreShifted&) {
            reading.statesAreShifted = true;
        }
    }
}

} // namespace

std::shared_ptr<const Trace> buildTrace(const std::string& path,
                                        const std::shared_ptr<const TraceSource>& source,
                                        const Diagnostics& known, const PartRequest& request, Job& job) {
    return buildUntilRight(path, source, known, {}, request, job);
}

std::shared_ptr<const Trace> rebuildWithoutWakings(const Trace& trace, Job& job) {
    PartRequest request;
    if (trace.part)
        request = {TimeArgument::parse(std::to_string(trace.part->start) + "ns"),
                   TimeArgument::parse(std::to_string(trace.part->end) + "ns")};
    const std::shared_ptr<Trace> rebuilt =
        buildUntilRight(trace.path, trace.source, {}, {.ignoresWakings = true}, request, job);
    rebuilt->diagnostics = trace.diagnostics; // they are about the file, and include those of its wrapping
    return rebuilt;
}

} // namespace wakeline
