#pragma once

#include "model/base/time_text.h"

namespace wakeline {

/// The part of a trace to load. An end that is absent is the trace's own, and offsets count from the file's
/// first event.
///
/// The part has every row that touches these times, exactly as a full load gives it, and each counter's value
/// at their start. Outside them it has only the events at which those begin and end, and the file's first and
/// last, so that `Trace::times` and offsets mean what they do in a full load.
struct PartRequest {
    std::optional<TimeArgument> from = {};
    std::optional<TimeArgument> to = {};

    static PartRequest of(TimeRange times) {
        const auto exactly = [](Timestamp time) { return TimeArgument::parse(std::to_string(time) + "ns"); };
        return {exactly(times.start), exactly(times.end)};
    }
    [[nodiscard]] bool isWhole() const { return !from && !to; }
    [[nodiscard]] TimeRange resolve(const Clock& clock, Timestamp firstEvent) const {
        return {from ? from->resolve(clock, firstEvent) : -timeLimit,
                to ? to->resolve(clock, firstEvent) : timeLimit};
    }
};

} // namespace wakeline
