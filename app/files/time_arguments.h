#pragma once

#include "model/load/part_request.h"
#include "model/trace/trace.h"

namespace wakeline {

/// `--from` and `--to`, which have a meaning only once the trace is loaded.
struct TimeArguments : PartRequest {

    [[nodiscard]] TimeRange resolve(const Trace& trace) const {
        return PartRequest::resolve(trace.clock(), trace.timelineStart());
    }
    /// A sentence if the range holds none of the trace, else nothing.
    [[nodiscard]] std::string complaint(const Trace& trace) const {
        const TimeRange range = resolve(trace);
        if (range.start > range.end)
            return "--from is later than --to.";
        if (range.touches(trace.times) || trace.events.empty())
            return {};
        return "--from and --to lie outside the trace, which runs from " +
               trace.clock().time(trace.times.start) + " to " + trace.clock().timeWithUnit(trace.times.end) +
               ".";
    }
};

} // namespace wakeline
