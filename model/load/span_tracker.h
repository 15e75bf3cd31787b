#pragma once

#include "model/trace/trace.h"

#include <vector>

namespace wakeline {

/// Pairs each thread's begin and end markers into nested spans. Binder's spans share their lanes.
class SpanTracker {
public:
    explicit SpanTracker(Trace& trace)
        : trace_(trace), inherited_(trace.info().cutNotes.value_or(CutNotes()).openSpans) {}

    /// The span lies below the thread's open markers, and no higher than the depth `floor`.
    void begin(ThreadId thread, NameId name, MarkerRole role, EventId event, std::uint32_t floor = 0);
    void end(ThreadId thread, EventId event);
    /// Closes the open spans of a thread that can get no more events.
    void retire(ThreadId id, EventId event);

    /// Starts a span that no marker ends, and returns its depth.
    std::uint32_t open(ThreadId thread, NameId name, EventId event, std::uint32_t floor);
    void close(ThreadId thread, std::uint32_t depth, Step end);
    /// Ends such a span with its thread. Its end is not known.
    void abandon(ThreadId id, std::uint32_t depth, Step end);
    /// The name of the thread's innermost marker, if that is a client's of an interface and lies no higher
    /// than `floor`.
    NameId clientMarkerOf(ThreadId thread, std::uint32_t floor);

private:
    struct OpenMarker {
        std::uint32_t depth = 0;
        NameId clientName = noName;
        /// It began before the trace, which is a cut.
        bool isInherited = false;
    };

    std::vector<OpenMarker>& markersOf(ThreadId thread);
    void inheritMarkers(ThreadId thread);

    Trace& trace_;
    std::unordered_map<Tid, std::vector<std::string>> inherited_;
    std::vector<std::vector<OpenMarker>> markers_;
};

} // namespace wakeline
