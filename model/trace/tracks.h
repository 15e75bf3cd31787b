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

/// Something that one thread sent and another took up.
struct Flow {
    enum class Kind : std::uint8_t { Binder, BinderReply, BinderAsync, TrackEvent };

    EventId from = 0;
    EventId to = 0;
    Kind kind = Kind::Binder;
};

/// What the step that closes one of a thread's own spans says of it. All of it is 0 for a marker's span.
class SpanEndTag {
public:
    enum class Outcome : std::uint8_t { Unserved, Served, Failed };

    explicit SpanEndTag(Tag tag) : value_(tag.activity() == Activity::None ? tag.value() : 0) {}

    /// `peer` is the thread at the other end or, of a call that nobody took, the process that it was for.
    static Tag binder(SpanKind kind, Outcome outcome, Tid peer) {
        const std::uint32_t tid = peer > 0 && peer < 1 << 25 ? peer : 0;
        return {Activity::None,
                tid << 4 | static_cast<unsigned>(outcome) << 2 | (kind == SpanKind::Binder ? 1U : 2U)};
    }

    [[nodiscard]] SpanKind kind() const {
        return value_ == 0 ? SpanKind::Sync : (value_ & 1) != 0 ? SpanKind::Binder : SpanKind::BinderReply;
    }
    [[nodiscard]] Outcome outcome() const { return static_cast<Outcome>(value_ >> 2 & 3); }
    [[nodiscard]] Tid peer() const { return value_ >> 4 == 0 ? unknownTid : static_cast<Tid>(value_ >> 4); }

private:
    std::uint32_t value_;
};

/// The title of the frames that come from markers, and not from SurfaceFlinger's timeline. The step that
/// closes each holds the period of the display, or 0 if that is unknown.
constexpr std::string_view markedFramesTitle = "Frames";

/// What `sched_blocked_reason` says of a sleep. It comes when the sleep ends.
struct BlockedReason {
    EventId event = 0;
    NameId function = noName;
    bool isForIo = false;
};

} // namespace wakeline
