#pragma once

#include "model/analysis/event_probe.h"
#include "model/source/android_names.h"
#include "model/trace/rows.h"

namespace wakeline {

/// An actual frame, from SurfaceFlinger's timeline or from an app's markers.
struct Frame {
    IntervalRef ref;
    Span span;
    /// Empty for a frame of the whole display. A frame from markers has the name of its process.
    std::string layer = {};
    std::optional<Duration> expected = {};
    /// When it should have begun, which only the timeline says.
    std::optional<Timestamp> due = {};
    bool isFromMarkers = false;

    [[nodiscard]] std::string_view token() const { return tokenOfFrame(span.name); }
    [[nodiscard]] std::string_view jank() const { return jankOfFrame(span.name); }
    [[nodiscard]] Jank severity() const { return worstJankIn(jank(), layer.empty()); }
};

/// The actual frames that touch the range, by their start.
std::vector<IntervalRef> framesDuring(const Trace& trace, TimeRange range);
/// It reads the trace's file.
Frame frameAt(const Trace& trace, EventProbe& probe, IntervalRef ref);

/// The spans in which an expected or actual frame was made, by their start: an app's `Choreographer#doFrame`
/// and `DrawFrame`, or SurfaceFlinger's `commit` and `composite`.
std::vector<IntervalRef> spansOfFrame(const Trace& trace, IntervalRef frame);
/// The actual frame of which this is such a span.
std::optional<IntervalRef> frameOfSpan(const Trace& trace, IntervalRef span);

} // namespace wakeline
