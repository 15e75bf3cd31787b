#include "model/analysis/frames.h"
#include "model/base/text.h"
#include "model/tables/computed_table.h"

namespace wakeline {
namespace {

std::vector<Frame> frameRows(const Trace& trace, TimeRange range, Job& job) {
    const std::vector<IntervalRef> refs = framesDuring(trace, range);
    std::vector<Frame> frames;
    frames.reserve(refs.size());
    EventProbe probe(trace);
    for (const IntervalRef ref : refs) {
        job.throwIfCancelled();
        job.setProgress(frames.size(), refs.size());
        frames.push_back(frameAt(trace, probe, ref));
    }
    return frames;
}

void fillFrameRow(const Trace& /*trace*/, const Frame& frame, TableRow& row) {
    const Span& span = frame.span;
    row.add(span.times.start, span.times.length(), cellOfTid(span.track->pid),
            parseNumber<std::int64_t>(frame.token()), frame.layer, frame.expected, frame.jank(),
            span.complete);
    row.thread = span.thread;
    row.process = span.track->process;
}

} // namespace

TableDefinition framesTable() {
    return computedTable(
        {.name = "frames",
         .summary = "Android's frames, and their jank",
         .columns = columnsCalled("ts_ns dur_ns pid token layer:text expected_dur_ns jank:text complete"),
         .isInTimeOrder = true},
        frameRows, fillFrameRow);
}

} // namespace wakeline
