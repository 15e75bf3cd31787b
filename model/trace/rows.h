#pragma once

#include "model/trace/trace.h"

#include <optional>

// Slices, waits, states and spans, built on demand from a trace's lanes. docs/semantics.md has the rules.

namespace wakeline {

struct Interval {
    TimeRange times{0, 0};
    EventId startEvent = 0;
    EventId endEvent = 0;
    /// `noThread` for an interrupt, and for an async span whose start names none.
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

/// How a wait's length relates to the true one.
enum class Bound : std::uint8_t {
    None,    ///< it cannot be judged
    Exact,   ///< the wait is complete
    AtLeast, ///< it still lasts when the trace ends
    AtMost,  ///< the thread may have run on a CPU whose events are missing
};

struct Wait : Interval {
    /// Present for a wait after a wakeup; absent for one after a preemption.
    std::optional<Waker> waker;
    /// Where, and at what priority, the thread then ran or is still waiting.
    std::optional<std::uint32_t> cpu;
    std::optional<int> priority;
    Bound bound = Bound::None;
};

struct Span : Interval {
    std::string_view name;
    std::uint32_t depth = 0;
    SpanKind kind = SpanKind::Sync;
    /// Null for a thread's own spans: those of B and E, and of binder.
    const SpanTrack* track = nullptr;
};

/// Names one lane of a trace.
struct LaneRef {
    enum class Kind : std::uint8_t { Slices, States, Spans, Track };

    Kind kind = Kind::Slices;
    /// The CPU for slices, the ThreadId for states and spans, and the index of a span track.
    std::uint32_t owner = 0;
    std::uint32_t depth = 0;
    /// Set for Track. It need not be one of the trace's own, whose indexes come first.
    const SpanTrack* track = nullptr;

    static LaneRef slices(std::uint32_t cpu) { return {Kind::Slices, cpu, 0}; }
    static LaneRef states(ThreadId thread) { return {Kind::States, thread, 0}; }
    static LaneRef spans(ThreadId thread, std::uint32_t depth) { return {Kind::Spans, thread, depth}; }
    static LaneRef ofTrack(const Trace& trace, std::uint32_t index, std::uint32_t depth) {
        return {Kind::Track, index, depth, &trace.spanTracks[index]};
    }

    [[nodiscard]] bool holdsSpans() const { return kind == Kind::Spans || kind == Kind::Track; }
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
/// False for the stretches between spans, and those in which a thread's state or a CPU's thread is unknown.
bool isRow(const Trace& trace, IntervalRef ref);
bool isComplete(const Trace& trace, IntervalRef ref, TimeRange times);
Interval intervalOf(const Trace& trace, IntervalRef ref);

Slice sliceAt(const Trace& trace, std::uint32_t cpu, std::size_t index);
State stateAt(const Trace& trace, ThreadId thread, std::size_t index);
Span spanAt(const Trace& trace, IntervalRef ref);
/// A thread's own lanes hold its binder spans among those of its markers.
SpanKind spanKindAt(const Trace& trace, IntervalRef ref);
/// The thread's own spans that are open just after `event`, from the innermost out.
std::vector<IntervalRef> spansOpenAt(const Trace& trace, ThreadId thread, EventId event);
/// The wait that this state is, if it is one.
std::optional<Wait> waitAt(const Trace& trace, ThreadId threadId, std::size_t index);
/// Of a state that is a wait.
Bound boundOf(const Trace& trace, StateRef wait, TimeRange times);
/// The CPU that a wait was for, as far as the trace says; else `noCpu`.
std::uint32_t likelyCpuOf(const Trace& trace, StateRef wait);
/// The wait that this interval is, or that ended when this slice or running state began.
std::optional<Wait> waitOf(const Trace& trace, IntervalRef ref);
std::optional<StateRef> waitStateOf(const Trace& trace, IntervalRef ref);

/// The lane's slice, running state or span that `event` starts, if any.
std::optional<IntervalRef> busyIntervalStartedBy(const Trace& trace, LaneRef ref, EventId event);
/// The same, on whichever lane has it.
std::optional<IntervalRef> intervalStartedBy(const Trace& trace, EventId event);

/// Why the thread slept, if this state is a sleep and the trace says.
const BlockedReason* blockedReasonOf(const Trace& trace, ThreadId threadId, std::size_t index);

/// The gaps in which this slice or state may not have been what it seems.
const GapSet& gapsOf(const Trace& trace, IntervalRef ref);
/// How much of `times`, a stretch of that slice or state, lies in no such gap.
inline Duration knownTime(const Trace& trace, IntervalRef ref, TimeRange times) {
    return times.length() - (trace.gaps.empty() ? 0 : gapsOf(trace, ref).timeWithin(times));
}
/// The totals of a CPU's slices or a thread's states in `range`. Time in a gap counts to nothing.
LaneTotals knownTotals(const Trace& trace, LaneRef ref, TimeRange range);

/// The lanes of all spans: the threads' own, then those of the span tracks.
std::vector<LaneRef> spanLanesOf(const Trace& trace);

/// As the CSV columns spell them.
std::string_view contextName(Context context);
std::string_view boundName(Bound bound);
std::string_view spanKindName(SpanKind kind);
std::string_view flowKindName(Flow::Kind kind);

} // namespace wakeline
