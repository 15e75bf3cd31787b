#pragma once

#include "model/trace.h"

#include <optional>

// Slices, waits, states and spans, built on demand from a trace's lanes. docs/semantics.md has the rules.

namespace wakeline {

struct Interval {
    TimeRange times{0, 0};
    EventId startEvent = 0;
    EventId endEvent = 0;
    ThreadId thread = noThread;
    /// Both ends were seen, and nothing can be missing between them.
    bool complete = false;
};

struct Slice : Interval {
    std::uint32_t cpu = 0;
    std::optional<int> priority;
    /// Empty if the end was not seen.
    std::string_view endState;
};

struct State : Interval {
    Phase phase = Phase::Unknown;
    /// `Running`, or the kernel's letters.
    std::string_view name;
};

struct Waker {
    EventId event = 0;
    Context context = Context::Unknown;
    /// `noThread` when an interrupt did the waking.
    ThreadId thread = noThread;
};

struct Wait : Interval {
    /// Present for a wait after a wakeup; absent for one after a preemption.
    std::optional<Waker> waker;
    /// Where, and at what priority, the thread then ran.
    std::optional<std::uint32_t> cpu;
    std::optional<int> priority;
};

struct Span : Interval {
    std::string_view name;
    std::uint32_t depth = 0;
};

/// Names one lane of a trace.
struct LaneRef {
    enum class Kind : std::uint8_t { Slices, States, Spans };

    Kind kind = Kind::Slices;
    /// The CPU for slices, else the ThreadId.
    std::uint32_t owner = 0;
    std::uint32_t depth = 0;

    static LaneRef slices(std::uint32_t cpu) { return {Kind::Slices, cpu, 0}; }
    static LaneRef states(ThreadId thread) { return {Kind::States, thread, 0}; }
    static LaneRef spans(ThreadId thread, std::uint32_t depth) { return {Kind::Spans, thread, depth}; }
    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with
    auto operator<=>(const LaneRef&) const = default;
};

/// Names one interval of a trace.
struct IntervalRef {
    LaneRef lane;
    std::size_t index = 0;

    bool operator==(const IntervalRef&) const = default;
};

const Lane& laneOf(const Trace& trace, LaneRef lane);
/// False for the stretches between spans, and those in which a thread's state is unknown.
bool isRow(const Trace& trace, IntervalRef ref);
bool isComplete(const Trace& trace, IntervalRef ref, TimeRange times);
Interval intervalOf(const Trace& trace, IntervalRef ref);

Slice sliceAt(const Trace& trace, std::uint32_t cpu, std::size_t index);
State stateAt(const Trace& trace, ThreadId thread, std::size_t index);
Span spanAt(const Trace& trace, ThreadId thread, std::uint32_t depth, std::size_t index);
/// The wait that this state is, if it is one.
std::optional<Wait> waitAt(const Trace& trace, ThreadId threadId, std::size_t index);
/// The wait that this interval is, or that ended when this slice or running state began.
std::optional<Wait> waitOf(const Trace& trace, IntervalRef ref);

/// The slice or span that `event` starts, if any.
std::optional<IntervalRef> intervalStartedBy(const Trace& trace, EventId event);

std::string_view contextName(Context context);

} // namespace wakeline
