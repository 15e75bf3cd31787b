#include "model/trace/rows.h"

namespace wakeline {
namespace {

std::optional<int> knownPriority(std::int16_t priority) {
    return priority == unknownPriority ? std::nullopt : std::optional<int>(priority);
}

Waker wakerOf(const Trace& trace, const Thread& thread, const Step& woken) {
    // The wait may start at a sched_wakeup whose sched_waking came while the thread was still running.
    const EventId event =
        thread.wakeups[thread.wakeups.countWhile([&](EventId wakeup) { return wakeup <= woken.event; }) - 1];
    const Context context = StateTag(woken.tag).wakerContext();
    const bool byInterrupt = context == Context::Irq || context == Context::Softirq;
    return {event, context, byInterrupt ? noThread : trace.emitter(event)};
}

ThreadId threadOf(const Trace& trace, LaneRef lane, const Step& step) {
    if (lane.kind == LaneRef::Kind::Slices)
        return step.tag.value() == Cpu::vacant ? noThread : step.tag.value();
    if (lane.kind != LaneRef::Kind::Track)
        return lane.owner;
    const bool isInterrupt = lane.track->kind == SpanKind::Irq || lane.track->kind == SpanKind::Softirq;
    return isInterrupt || lane.track->thread != noThread ? lane.track->thread : trace.emitter(step.event);
}

} // namespace

const Lane& laneOf(const Trace& trace, LaneRef lane) {
    if (lane.kind == LaneRef::Kind::Slices)
        return trace.cpus[lane.owner].slices;
    if (lane.kind == LaneRef::Kind::Track)
        return lane.track->lanes[lane.depth];
    const Thread& thread = trace.threads[lane.owner];
    return lane.kind == LaneRef::Kind::States ? thread.states : thread.spans[lane.depth];
}

bool isRow(const Trace& trace, IntervalRef ref) {
    const Tag tag = laneOf(trace, ref.lane)[ref.index].tag;
    switch (ref.lane.kind) {
    case LaneRef::Kind::Slices: return tag.value() != Cpu::vacant;
    case LaneRef::Kind::States: return StateTag(tag).phase() != Phase::Unknown;
    case LaneRef::Kind::Track:
    case LaneRef::Kind::Spans: return tag.activity() == Activity::Busy;
    }
    return false;
}

bool isComplete(const Trace& trace, IntervalRef ref, TimeRange times) {
    const Lane& lane = laneOf(trace, ref.lane);
    if (lane.isDoubtful(ref.index))
        return false;
    if (trace.gaps.empty())
        return true;
    const bool isInstant = ref.lane.kind == LaneRef::Kind::Track && ref.lane.track->kind == SpanKind::Instant;
    return isInstant || !gapsOf(trace, ref).overlaps(times);
}

const GapSet& gapsOf(const Trace& trace, IntervalRef ref) {
    if (ref.lane.kind == LaneRef::Kind::Slices)
        return trace.cpus[ref.lane.owner].gaps;
    if (ref.lane.kind == LaneRef::Kind::Track && ref.lane.track->cpu != noCpu)
        return trace.cpus[ref.lane.track->cpu].gaps;
    // A running state is a slice seen from the thread, so only its own CPU's gaps matter.
    const Step& step = laneOf(trace, ref.lane)[ref.index];
    if (ref.lane.kind == LaneRef::Kind::States && step.tag.activity() == Activity::Busy)
        return trace.cpus[trace.origin(step.event).cpu].gaps;
    return trace.scheduleGaps;
}

LaneTotals knownTotals(const Trace& trace, LaneRef ref, TimeRange range) {
    const Lane& lane = laneOf(trace, ref);
    const GapSet& gaps = ref.kind == LaneRef::Kind::Slices ? trace.cpus[ref.owner].gaps : trace.scheduleGaps;
    LaneTotals sum;
    lane.walk(
        trace.events, range,
        [&](const Summary& summary, TimeRange times) {
            if (!range.contains(times) || !gaps.within(times).empty())
                return false;
            sum.busy += summary.busy;
            sum.waiting += summary.waiting;
            return true;
        },
        [&](std::size_t index, TimeRange times) {
            const Activity activity = lane[index].tag.activity();
            if (activity == Activity::Busy || activity == Activity::Waiting)
                (activity == Activity::Busy ? sum.busy : sum.waiting) +=
                    knownTime(trace, {ref, index}, times.clampedTo(range));
        });
    return sum;
}

Interval intervalOf(const Trace& trace, IntervalRef ref) {
    const Lane& lane = laneOf(trace, ref.lane);
    const TimeRange times = lane.times(trace.events, ref.index);
    const ThreadId thread = threadOf(trace, ref.lane, lane[ref.index]);
    return {times, lane[ref.index].event, lane[ref.index + 1].event, thread, isComplete(trace, ref, times)};
}

Slice sliceAt(const Trace& trace, std::uint32_t cpu, std::size_t index) {
    const Cpu::SliceDetail detail = trace.cpus[cpu].details[index];
    return {intervalOf(trace, {LaneRef::slices(cpu), index}), cpu, knownPriority(detail.priority),
            trace.strings.states[detail.endState]};
}

State stateAt(const Trace& trace, ThreadId thread, std::size_t index) {
    const StateTag tag(trace.threads[thread].states[index].tag);
    std::string_view name;
    if (tag.phase() == Phase::Running)
        name = "Running";
    else if (tag.phase() == Phase::Woken)
        name = "R";
    else
        name = trace.strings.states[tag.letters()];
    return {intervalOf(trace, {LaneRef::states(thread), index}), tag.phase(), name};
}

SpanKind spanKindAt(const Trace& trace, IntervalRef ref) {
    return ref.lane.track != nullptr ? ref.lane.track->kind
                                     : SpanEndTag(laneOf(trace, ref.lane)[ref.index + 1].tag).kind();
}

std::vector<IntervalRef> spansOpenAt(const Trace& trace, ThreadId thread, EventId event) {
    std::vector<IntervalRef> spans;
    const std::vector<Lane>& lanes = trace.threads[thread].spans;
    for (auto depth = static_cast<std::uint32_t>(lanes.size()); depth-- > 0;) {
        const Lane& lane = lanes[depth];
        if (const auto at = lane.intervalAt(event);
            at && lane[*at].tag.activity() == Activity::Busy && lane[*at + 1].event > event)
            spans.push_back({LaneRef::spans(thread, depth), *at});
    }
    return spans;
}

Span spanAt(const Trace& trace, IntervalRef ref) {
    const SpanTrack* track = ref.lane.track;
    const SpanKind kind = spanKindAt(trace, ref);
    const std::string_view name = kind == SpanKind::Pair
                                      ? std::string_view(track->title)
                                      : trace.strings.names[laneOf(trace, ref.lane)[ref.index].tag.value()];
    return {intervalOf(trace, ref), name, ref.lane.depth, kind, track};
}

std::optional<Wait> waitAt(const Trace& trace, ThreadId threadId, std::size_t index) {
    const Thread& thread = trace.threads[threadId];
    const Step& step = thread.states[index];
    if (step.tag.activity() != Activity::Waiting)
        return std::nullopt;
    Wait wait{intervalOf(trace, {LaneRef::states(threadId), index}), {}, {}, {}};
    if (StateTag(step.tag).phase() == Phase::Woken)
        wait.waker = wakerOf(trace, thread, step);
    if (const StateTag next(thread.states[index + 1].tag); next.phase() == Phase::Running) {
        wait.cpu = trace.origin(wait.endEvent).cpu;
        wait.priority = knownPriority(next.priority());
    } else if (next.isStarved()) {
        wait.cpu = next.starvedCpu();
        wait.priority = knownPriority(next.starvedPriority());
    }
    wait.bound = boundOf(trace, {threadId, static_cast<std::uint32_t>(index)}, wait.times);
    return wait;
}

Bound boundOf(const Trace& trace, StateRef wait, TimeRange times) {
    const Lane& states = trace.threads[wait.thread].states;
    const bool overlapsGap = !trace.gaps.empty() && trace.scheduleGaps.overlaps(times);
    if (states.isDoubtful(wait.index))
        return StateTag(states[wait.index + 1].tag).isStarved() && !overlapsGap ? Bound::AtLeast
                                                                                : Bound::None;
    if (!overlapsGap)
        return Bound::Exact;
    const Step& start = states[wait.index];
    const StateTag tag(start.tag);
    const std::uint32_t queuedOn =
        tag.phase() == Phase::Woken ? tag.targetCpu() : trace.origin(start.event).cpu;
    const auto isCovered = [&](std::uint32_t cpu) {
        return cpu < trace.cpus.size() && !trace.cpus[cpu].gaps.overlaps(times);
    };
    return isCovered(likelyCpuOf(trace, wait)) && (queuedOn == noCpu || isCovered(queuedOn)) ? Bound::AtMost
                                                                                             : Bound::None;
}

std::uint32_t likelyCpuOf(const Trace& trace, StateRef wait) {
    const Step& start = trace.threads[wait.thread].states[wait.index];
    const Step& end = trace.threads[wait.thread].states[wait.index + 1];
    if (end.tag.activity() == Activity::Busy)
        return trace.origin(end.event).cpu;
    if (StateTag(end.tag).isStarved())
        return StateTag(end.tag).starvedCpu();
    return StateTag(start.tag).phase() == Phase::Woken ? StateTag(start.tag).likelyCpu()
                                                       : trace.origin(start.event).cpu;
}

std::optional<Wait> waitOf(const Trace& trace, IntervalRef ref) {
    const auto state = waitStateOf(trace, ref);
    return state ? waitAt(trace, state->thread, state->index) : std::nullopt;
}

std::optional<StateRef> waitStateOf(const Trace& trace, IntervalRef ref) {
    if (ref.lane.kind == LaneRef::Kind::Slices) {
        const Step& step = laneOf(trace, ref.lane)[ref.index];
        if (step.tag.activity() != Activity::Busy)
            return std::nullopt;
        const auto running = busyIntervalStartedBy(trace, LaneRef::states(step.tag.value()), step.event);
        if (!running)
            return std::nullopt;
        ref = *running;
    }
    if (ref.lane.kind != LaneRef::Kind::States)
        return std::nullopt;
    const bool isRunning = laneOf(trace, ref.lane)[ref.index].tag.activity() == Activity::Busy;
    const auto index = static_cast<std::uint32_t>(isRunning && ref.index > 0 ? ref.index - 1 : ref.index);
    return laneOf(trace, ref.lane)[index].tag.activity() == Activity::Waiting
               ? std::optional(StateRef{ref.lane.owner, index})
               : std::nullopt;
}

std::optional<IntervalRef> busyIntervalStartedBy(const Trace& trace, LaneRef ref, EventId event) {
    const Lane& lane = laneOf(trace, ref);
    // Not intervalAt(), which passes over an instant.
    for (std::size_t index = lane.firstEndingFrom(event); index < lane.size() && lane[index].event <= event;
         ++index) {
        if (lane[index].event == event && lane[index].tag.activity() == Activity::Busy)
            return IntervalRef{ref, index};
    }
    return std::nullopt;
}

std::optional<IntervalRef> intervalStartedBy(const Trace& trace, EventId event) {
    const ThreadId thread = trace.emitter(event);
    for (std::uint32_t depth = 0; thread != noThread && depth < trace.threads[thread].spans.size(); ++depth) {
        if (const auto span = busyIntervalStartedBy(trace, LaneRef::spans(thread, depth), event))
            return span;
    }
    const std::uint32_t cpu = trace.origin(event).cpu;
    if (const auto slice =
            cpu == noCpu ? std::nullopt : busyIntervalStartedBy(trace, LaneRef::slices(cpu), event))
        return slice;
    for (std::uint32_t index = 0; index < trace.spanTracks.size(); ++index) {
        const SpanTrack& track = trace.spanTracks[index];
        const bool mayHoldIt =
            (track.thread == noThread || track.thread == thread) && (track.cpu == noCpu || track.cpu == cpu);
        for (std::uint32_t depth = 0; mayHoldIt && depth < track.lanes.size(); ++depth) {
            if (const auto span = busyIntervalStartedBy(trace, LaneRef::ofTrack(trace, index, depth), event))
                return span;
        }
    }
    return std::nullopt;
}

const BlockedReason* blockedReasonOf(const Trace& trace, ThreadId threadId, std::size_t index) {
    const Thread& thread = trace.threads[threadId];
    if (!isAsleep(StateTag(thread.states[index].tag).phase()))
        return nullptr;
    // The reason comes just before or just after the wakeup, and always before the thread runs.
    const bool isWoken =
        index + 1 < thread.states.size() && thread.states[index + 1].tag.activity() == Activity::Waiting;
    const auto reason = std::ranges::lower_bound(thread.blockedReasons, thread.states[index].event, {},
                                                 &BlockedReason::event);
    return reason != thread.blockedReasons.end() &&
                   reason->event <= thread.states[index + (isWoken ? 2 : 1)].event
               ? &*reason
               : nullptr;
}

std::vector<LaneRef> spanLanesOf(const Trace& trace) {
    std::vector<LaneRef> lanes;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        for (std::uint32_t depth = 0; depth < trace.threads[thread].spans.size(); ++depth)
            lanes.push_back(LaneRef::spans(thread, depth));
    }
    for (std::uint32_t track = 0; track < trace.spanTracks.size(); ++track) {
        for (std::uint32_t depth = 0; depth < trace.spanTracks[track].lanes.size(); ++depth)
            lanes.push_back(LaneRef::ofTrack(trace, track, depth));
    }
    return lanes;
}

std::string_view spanKindName(SpanKind kind) {
    // In the order of SpanKind.
    constexpr std::array<std::string_view, 16> names{
        "sync",      "async", "instant", "irq",  "softirq", "function",     "syscall",        "syscall",
        "workqueue", "ext4",  "ext4",    "pair", "binder",  "binder_reply", "expected_frame", "actual_frame"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view flowKindName(Flow::Kind kind) {
    constexpr std::array<std::string_view, 4> names{"binder", "binder_reply", "binder_async", "track_event"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view boundName(Bound bound) {
    constexpr std::array<std::string_view, 4> names{"", "exact", "at_least", "at_most"};
    return names[static_cast<std::size_t>(bound)];
}

std::string_view contextName(Context context) {
    switch (context) {
    case Context::Thread: return "thread";
    case Context::Irq: return "irq";
    case Context::Softirq: return "softirq";
    case Context::Unknown: break;
    }
    return {};
}

} // namespace wakeline
