#include "model/load/loader.h"

#include "model/load/chunk_queue.h"
#include "model/load/first_events.h"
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

std::shared_ptr<Trace> emptyTrace(const std::string& path, const std::shared_ptr<const TraceSource>& source,
                                  std::shared_ptr<SlabStore> store) {
    auto trace = std::make_shared<Trace>();
    trace->path = path;
    trace->source = source;
    trace->store = std::move(store);
    trace->events = EventTable(trace->store.get());
    trace->stepMemory = Arena(trace->store.get());
    trace->lateSummaries.memory = Arena(trace->store.get());
    trace->diagnostics = source->info().diagnostics;
    return trace;
}

std::shared_ptr<Trace> buildUntilRight(const std::string& path,
                                       const std::shared_ptr<const TraceSource>& source,
                                       const Diagnostics& known, Reading reading, const PartRequest& request,
                                       Job& job, const StoreMaker& makeStore = {}) {
    std::optional<Survey> survey;
    for (bool needsSurvey = !onlyBufferInUse(source->info());; job.resetProgress()) {
        if (needsSurvey && !survey)
            reading.survey = &survey.emplace(Survey::take(*source, job));
        try {
            std::shared_ptr<Trace> trace = emptyTrace(path, source, makeStore ? makeStore() : nullptr);
            trace->diagnostics.add(known);
            inStage(job, 0.85, [&] { runPipeline(*trace, reading, request, job); });
            buildIndexes(*trace, job);
            noteWhatIsMissing(*trace);
            return trace;
        } catch (const NeedsSurvey&) {
            if (std::exchange(needsSurvey, true))
                throw FileChanged("it changed while it was being read");
        } catch (const StatesAreShifted&) {
            reading.statesAreShifted = true;
        }
    }
}

} // namespace

std::shared_ptr<Trace> buildTrace(const std::string& path, const std::shared_ptr<const TraceSource>& source,
                                  const Diagnostics& known, const PartRequest& request, Job& job,
                                  const StoreMaker& makeStore) {
    return buildUntilRight(path, source, known, {}, request, job, makeStore);
}

std::shared_ptr<const Trace> buildBeginning(const std::string& path,
                                            const std::shared_ptr<const TraceSource>& source, Job& job) {
    const std::shared_ptr<Trace> trace = buildUntilRight(path, firstEventsOf(source, job), {}, {}, {}, job);
    trace->source = source;
    trace->isBeginning = true;
    trace->diagnostics = {};
    return trace;
}

std::shared_ptr<const Trace> rebuildWithoutWakings(const Trace& trace, Job& job) {
    const PartRequest request = trace.part ? PartRequest::of(*trace.part) : PartRequest();
    const std::shared_ptr<Trace> rebuilt =
        buildUntilRight(trace.path, trace.source, {}, {.ignoresWakings = true}, request, job);
    rebuilt->symbols = trace.symbols;
    rebuilt->machine = trace.machine;
    rebuilt->diagnostics = trace.diagnostics; // they are about the file, and include those of its wrapping
    return rebuilt;
}

} // namespace wakeline
