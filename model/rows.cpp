#include "model/rows.h"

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

std::optional<IntervalRef> busyIntervalStartedBy(const Trace& trace, LaneRef ref, EventId event) {
    const Lane& lane = laneOf(trace, ref);
    const auto index = lane.intervalAt(event);
    if (index && lane[*index].event == event && lane[*index].tag.activity() == Activity::Busy)
        return IntervalRef{ref, *index};
    return std::nullopt;
}

} // namespace

const Lane& laneOf(const Trace& trace, LaneRef lane) {
    if (lane.kind == LaneRef::Kind::Slices)
        return trace.cpus[lane.owner].slices;
    const Thread& thread = trace.threads[lane.owner];
    return lane.kind == LaneRef::Kind::States ? thread.states : thread.spans[lane.depth];
}

bool isRow(const Trace& trace, IntervalRef ref) {
    const Tag tag = laneOf(trace, ref.lane)[ref.index].tag;
    switch (ref.lane.kind) {
    case LaneRef::Kind::Slices: return true;
    case LaneRef::Kind::States: return StateTag(tag).phase() != Phase::Unknown;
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
    if (ref.lane.kind == LaneRef::Kind::Slices)
        return !trace.cpus[ref.lane.owner].gaps.overlaps(times);
    // A running state is a slice seen from the thread, so only its own CPU's gaps matter.
    const Step& step = lane[ref.index];
    if (ref.lane.kind == LaneRef::Kind::States && step.tag.activity() == Activity::Busy)
        return !trace.cpus[trace.origin(step.event).cpu].gaps.overlaps(times);
    return !trace.scheduleGaps.overlaps(times);
}

Interval intervalOf(const Trace& trace, IntervalRef ref) {
    const Lane& lane = laneOf(trace, ref.lane);
    const TimeRange times = lane.times(trace.events, ref.index);
    const ThreadId thread =
        ref.lane.kind == LaneRef::Kind::Slices ? lane[ref.index].tag.value() : ref.lane.owner;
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

Span spanAt(const Trace& trace, ThreadId thread, std::uint32_t depth, std::size_t index) {
    const NameId name = trace.threads[thread].spans[depth][index].tag.value();
    return {intervalOf(trace, {LaneRef::spans(thread, depth), index}), trace.strings.names[name], depth};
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
    }
    return wait;
}

std::optional<Wait> waitOf(const Trace& trace, IntervalRef ref) {
    if (ref.lane.kind == LaneRef::Kind::Slices) {
        const Step& step = laneOf(trace, ref.lane)[ref.index];
        const auto running = busyIntervalStartedBy(trace, LaneRef::states(step.tag.value()), step.event);
        if (!running)
            return std::nullopt;
        ref = *running;
    }
    if (ref.lane.kind != LaneRef::Kind::States)
        return std::nullopt;
    const bool isRunning = laneOf(trace, ref.lane)[ref.index].tag.activity() == Activity::Busy;
    return waitAt(trace, ref.lane.owner, isRunning && ref.index > 0 ? ref.index - 1 : ref.index);
}

std::optional<IntervalRef> intervalStartedBy(const Trace& trace, EventId event) {
    if (const ThreadId thread = trace.emitter(event); thread != noThread) {
        for (std::uint32_t depth = 0; depth < trace.threads[thread].spans.size(); ++depth) {
            if (const auto span = busyIntervalStartedBy(trace, LaneRef::spans(thread, depth), event))
                return span;
        }
    }
    return busyIntervalStartedBy(trace, LaneRef::slices(trace.origin(event).cpu), event);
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
