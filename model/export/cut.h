#pragma once

#include "model/export/row_sink.h"
#include "model/trace/trace.h"

#include <map>

namespace wakeline {

/// A window of a trace on its way into a file of its own. Each format writes it in TraceSource::writeCut().
class Cut {
public:
    /// A gap that the recorder marked or counted. The others are in notes().
    struct Loss {
        Origin origin;
        LossCount lost = unknownLoss;
        /// The recorder marked it, so other tools print it too.
        bool isMarked = false;
    };
    /// `loss` is null unless one comes right before the event, on its CPU.
    using Visitor = std::function<void(EventId event, const Loss* loss)>;

    /// Throws Error if the format cannot be cut, or the window has no event.
    Cut(const Trace& whole, TimeRange window, ByteSink output);

    /// Visits the events in order, with progress. Returns the losses that none of them follows.
    std::vector<Loss> forEachEvent(Job& job, const Visitor& visit) const;
    /// What the rest of the trace says of the window, in the lines that readCutNotes() takes.
    [[nodiscard]] std::string notes(const Job& job) const;

    const Trace& trace;
    TimeRange times;
    EventRange events;
    ByteSink write;
};

} // namespace wakeline
