#pragma once

#include "parsers/perfetto/recording.h"

namespace wakeline::perfetto {

/// One of the kernel's events, to be written again.
struct CopiedEvent {
    ClockId clock = bootClock;
    Timestamp time = 0;
    /// What it takes its symbols from, if anything.
    const Interned* interned = nullptr;
    /// All but the time, of an FtraceEvent. A switch whose previous thread is unknown stays a CompactSched.
    std::string fields = {};
    bool isCompact = false;
};

class EventCopier : public RecordReader {
public:
    virtual CopiedEvent copy(RecordAddress record) = 0;
};

/// Reads records back. It keeps each stream's latest run decoded, so that reading in time order is quick.
std::unique_ptr<EventCopier> makeEventReader(const Recording& recording);

} // namespace wakeline::perfetto
