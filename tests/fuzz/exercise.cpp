#include "tests/fuzz/exercise.h"

#include "model/analysis/critical_path.h"
#include "model/analysis/findings/story.h"
#include "model/analysis/gate.h"
#include "model/analysis/latency.h"
#include "model/base/text.h"
#include "model/export/cut.h"
#include "model/export/parquet_sink.h"
#include "model/reports/explanation_text.h"
#include "model/reports/flame_graph.h"

#include <fmt/core.h>

#include <cstdlib>

namespace wakeline::fuzzing {
namespace {

void readRecords(const Trace& trace) {
    constexpr EventId most = 40;
    const std::unique_ptr<RecordReader> reader = trace.source->makeReader();
    for (EventId event = 0; event < trace.events.size(); event += trace.events.size() / most + 1) {
        const RecordAddress record = trace.events.address(event);
        reader->fields(record);
        reader->commonFields(record);
        if (trace.source->carriesMessage(record.type))
            reader->message(record);
        if (Cell cell; !trace.source->fieldNames(record.type).empty())
            reader->readField(record, 0, cell);
        if (const auto interval = intervalStartedBy(trace, event))
            waitOf(trace, *interval);
    }
}

void explainWaits(const Trace& trace, Job& job) {
    for (const WaitKind kind : {WaitKind::Wakeup, WaitKind::Preempt}) {
        latencyReport(trace, {kind}, job);
        for (const StateRef wait : worstWaits(trace, {kind}, 2, job)) {
            const Explanation explanation = explain(trace, wait, job);
            explanationLines(trace, explanation);
            Duration sum = 0;
            for (const TimeShare& part : explanation.shares)
                sum += part.duration;
            require(sum == explanation.wait.times.length(), "the parts of a wait add up to it");
            criticalPath(trace, wait.thread, trace.times, job);
            if (wait.index > 0 && isRow(trace, {LaneRef::states(wait.thread), wait.index - 1}))
                explanationLines(trace, explainState(trace, {wait.thread, wait.index - 1}, job));
        }
        judgeWaits(trace, {kind}, 1000, job);
    }
    for (const Finding& finding : diagnose(trace, {}, job).ranked)
        chainOf(trace, finding.worstEpisode(), job);
}

/// Whatever a file declares of its fields, their values must fit.
void writeTypedEvents(const Trace& trace, TimeRange range, Job& job) {
    constexpr std::size_t mostKinds = 12;
    const EventCatalog catalog(trace, job);
    for (const EventCatalog::Name& name :
         std::span(catalog.names()).first(std::min(mostKinds, catalog.names().size()))) {
        if (name.isRecorded && name.fields.size() < EventView::mostColumns / 2)
            writeRows(ChosenRows(trace, {Table::Events, range, {}, name.name}, job, &catalog),
                      *makeParquetSink([](std::string_view) {}, {}, job), job);
    }
}

} // namespace

void require(bool holds, std::string_view what) {
    if (holds)
        return;
    fmt::print(stderr, "It is not true that {}.\n", what);
    std::abort();
}

std::string exported(const Trace& trace, const RowChoice& request, Job& job) {
    std::string csv;
    CsvSink sink([&](std::string_view bytes) { csv += bytes; });
    writeRows(ChosenRows(trace, request, job), sink, job);
    return csv;
}

void exercise(const Trace& trace, Job& job) {
    for (EventId event = 1; event < trace.events.size(); ++event)
        require(trace.events.time(event - 1) <= trace.events.time(event), "events are in time order");
    readRecords(trace);
    constexpr EventId mostExported = 300;
    RowChoice request;
    if (trace.events.size() > mostExported)
        request.range.end = trace.events.time(mostExported);
    for (const Table table : allTables()) {
        request.table = table;
        const std::string csv = exported(trace, request, job);
        require(validUtf8(csv) == csv, "CSV is UTF-8");
    }
    writeTypedEvents(trace, request.range, job);
    if (!trace.info().cutEnding.empty() && !trace.events.empty()) {
        const TimeRange window{trace.events.time(std::min(mostExported, trace.events.size()) / 3),
                               request.range.end};
        trace.source->writeCut(Cut(trace, window, [](std::string_view) {}), job);
    }
    explainWaits(trace, job);
    for (const ProfileKind kind : {ProfileKind::Running, ProfileKind::Blocked}) {
        const FlameGraph graph(share(profileOf(trace, {kind}, job)), kind == ProfileKind::Blocked, job);
        require(graph.boxes.front().weight == graph.profile->total,
                "a flame graph is as wide as its profile");
    }
}

void comparePart(const Trace& whole, const Trace& part, TimeRange range, Job& job) {
    RowChoice request;
    request.range = range;
    for (const Table table : {Table::Slices, Table::Waits, Table::Spans, Table::States, Table::Counters}) {
        request.table = table;
        const std::string expected = exported(whole, request, job);
        const std::string found = exported(part, request, job);
        if (found != expected)
            require(false, fmt::format("a part has the rows\n{}but it has\n{}", expected, found));
    }
}

} // namespace wakeline::fuzzing
