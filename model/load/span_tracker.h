#pragma once

#include "model/trace/trace.h"

#include <vector>

namespace wakeline {

/// Pairs each thread's begin and end markers into nested spans.
class SpanTracker {
public:
    explicit SpanTracker(Trace& trace) : trace_(trace) {}

    void begin(ThreadId thread, NameId name, EventId event);
    void end(ThreadId thread, EventId event);
    /// Closes the open spans of a thread that can get no more events.
    void retire(ThreadId id, EventId event);

private:
    std::uint32_t& depthOf(ThreadId thread);

    Trace& trace_;
    std::vector<std::uint32_t> depths_;
};

} // namespace wakeline
