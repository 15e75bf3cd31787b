#pragma once

#include "model/source/facts.h"
#include "model/trace/lane.h"
#include "model/trace/series.h"

#include <string>
#include <vector>

namespace wakeline {

// What a trace holds besides slices, states and the threads' own B and E spans.

constexpr std::uint32_t noProcess = std::numeric_limits<std::uint32_t>::max();

/// Spans of one kind that belong to one thread, one CPU or one process, or to the trace as a whole.
struct SpanTrack {
    SpanKind kind = SpanKind::Async;
    std::string title;
    ThreadId thread = noThread;
    std::uint32_t cpu = noCpu;
    /// As the markers give it, and the index of that process if the trace has it.
    Tid pid = unknownTid;
    std::uint32_t process = noProcess;
    /// One for each depth. A span's tag is Busy and holds its NameId.
    std::vector<Lane> lanes = {};
    /// False where spans merely overlap, and depth is only a free row.
    bool nests = true;
};

struct Counter {
    /// The marker's name, or such as `cpu2 frequency`.
    std::string name;
    std::uint32_t cpu = noCpu;
    Tid pid = unknownTid;
    std::uint32_t process = noProcess;
    Series series = {};
};

/// When a CPU entered and left its idle states. These can be a fifth of all events, hence the small columns.
struct IdleLog {
    static constexpr std::int8_t awake = -1;

    Column<EventId> events;
    Column<std::int8_t> states;
};

struct Migration {
    EventId event = 0;
    ThreadId thread = 0;
    ShortCpu from = 0;
    ShortCpu to = 0;
};

/// What `sched_blocked_reason` says of a sleep. It comes when the sleep ends.
struct BlockedReason {
    EventId event = 0;
    NameId function = noName;
    bool isForIo = false;
};

} // namespace wakeline
