#pragma once

#include "model/base/job.h"
#include "model/trace/rows.h"

namespace wakeline {

/// A flow, or the step from a frame to a span that made it, as the timeline draws and follows it.
struct Arrow {
    struct End {
        EventId event = 0;
        /// The span there or, failing that, the thread's state.
        std::optional<IntervalRef> interval = {};
    };

    End from;
    End to;
    /// Absent for a frame's.
    std::optional<Flow::Kind> kind = {};
    /// Whether it starts, and whether it ends, in what was asked about.
    bool leaves = false;
    bool arrives = false;
};

/// The arrows of one of the trace's spans and of those nested in it, or else of the event. A frame's come
/// first, and then the flows by their start. Of very many, it gives the first few hundred.
std::vector<Arrow> arrowsOf(const Trace& trace, EventId event, std::optional<IntervalRef> span,
                            const Job& job);

} // namespace wakeline
