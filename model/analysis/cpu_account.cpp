#include "model/analysis/cpu_account.h"

#include "model/base/text.h"

#include <algorithm>

namespace wakeline {
namespace {

/// The outermost lane of the CPU's hard or soft interrupts; null if it has none.
const Lane* interruptLane(const Trace& trace, std::uint32_t cpu, SpanKind kind) {
    for (const std::uint32_t index : trace.cpus[cpu].spanTracks) {
        if (trace.spanTracks[index].kind == kind)
            return &trace.spanTracks[index].lanes.front();
    }
    return nullptr;
}

} // namespace

std::string_view causeName(TimeShare::Cause cause) {
    constexpr std::array<std::string_view, 8> names{"thread",    "irq",     "softirq", "idle",
                                                    "throttled", "suspend", "host",    "unknown"};
    return names[static_cast<std::size_t>(cause)];
}

void CpuAccount::addCpu(std::uint32_t cpu, TimeRange range) {
    cpu_ = cpu;
    range_ = range;
    if (cpu == noCpu)
        return credit(Cause::Unknown, "its CPU was not recorded", range.length());
    layers_.clear();
    lastIdleSlice_.reset();
    for (const SpanKind kind : {SpanKind::Irq, SpanKind::Softirq}) {
        for (const std::uint32_t index : trace_.cpus[cpu].spanTracks) {
            const SpanTrack& track = trace_.spanTracks[index];
            for (auto lane = track.lanes.rbegin(); track.kind == kind && lane != track.lanes.rend(); ++lane)
                layers_.emplace_back(kind == SpanKind::Irq ? Cause::Irq : Cause::Softirq, &*lane);
        }
    }
    Timestamp done = range.start;
    for (const TimeRange gap : trace_.cpus[cpu].gaps.within(range)) {
        coverAroundSuspends({done, gap.start});
        credit(Cause::Unknown, "events are missing", gap.overlap(range));
        done = std::max(done, gap.end);
    }
    coverAroundSuspends({done, range.end});
}

void CpuAccount::addWait(StateRef wait, TimeRange range) {
    const StateTag tag(trace_.threads[wait.thread].states[wait.index].tag);
    const bool isQueueKnown =
        tag.phase() == Phase::Preempted || tag.targetCpu() != noCpu || !trace_.migrations.empty();
    for (const Stay& stay : staysOf(trace_, wait)) {
        const TimeRange times{trace_.events.time(stay.start), trace_.events.time(stay.end)};
        queued_ = isQueueKnown ? std::optional(Queued{wait, stay}) : std::nullopt;
        if (times.touches(range))
            addCpu(stay.cpu, times.clampedTo(range));
    }
    queued_.reset();
}

void CpuAccount::addUnknown(std::string_view reason, Duration duration) {
    cpu_ = noCpu;
    credit(Cause::Unknown, reason, duration);
}

std::vector<TimeShare> CpuAccount::shares() const {
    std::vector<TimeShare> all;
    for (const auto& [key, duration] : durations_) {
        const auto& [cause, cpu, thread, priority, name] = key;
        all.push_back({cause, cpu, thread, priority, name, duration});
    }
    for (const auto& [cpu, account] : hostAccounts_) {
        for (const TimeShare& share : account->shares())
            all.push_back({Cause::Host,
                           cpu,
                           noThread,
                           {},
                           share.name,
                           share.duration,
                           std::make_shared<const TimeShare>(share)});
    }
    std::ranges::stable_sort(all, std::greater(), &TimeShare::duration);
    return all;
}

void CpuAccount::credit(Cause cause, std::string_view name, Duration duration, ThreadId thread,
                        std::optional<int> priority) {
    if (duration > 0)
        durations_[{cause, cpu_, thread, priority, std::string(name)}] += duration;
}

void CpuAccount::coverAroundSuspends(TimeRange range) {
    for (const TimeRange suspend : suspendsDuring(trace_, probe_, range)) {
        coverAroundHost({range.start, suspend.start});
        credit(Cause::Suspend, "", suspend.length());
        range.start = suspend.end;
    }
    coverAroundHost(range);
}

/// While its thread waits on the host, a virtual CPU does nothing, whatever the guest believes.
void CpuAccount::coverAroundHost(TimeRange range) {
    const ThreadId thread = range.length() > 0 ? hostThreadOf(trace_, cpu_, range.start) : noThread;
    if (thread == noThread)
        return cover(0, range);
    const Trace& host = *trace_.machine.host;
    if (!hostProbe_)
        hostProbe_ = std::make_unique<EventProbe>(host);
    std::unique_ptr<CpuAccount>& account = hostAccounts_[cpu_];
    if (!account)
        account = std::make_unique<CpuAccount>(host, *hostProbe_, job_);
    Timestamp done = range.start;
    host.threads[thread].states.forEach(host.events, range, [&](std::size_t index, TimeRange times) {
        if (const auto wait = waitAt(host, thread, index); !wait || wait->bound == Bound::None)
            return;
        cover(0, {done, times.start});
        account->addWait({thread, static_cast<std::uint32_t>(index)}, range);
        done = std::max(done, times.end);
    });
    cover(0, {done, range.end});
}

void CpuAccount::cover(std::size_t layer, TimeRange range) {
    job_.throwIfCancelled();
    if (range.length() <= 0)
        return;
    if (layer == layers_.size())
        return coverWithSlices(range);
    const Lane& lane = *layers_[layer].second;
    Timestamp done = range.start;
    lane.forEach(trace_.events, range, [&](std::size_t index, TimeRange times) {
        if (lane[index].tag.activity() != Activity::Busy || lane.isDoubtful(index))
            return;
        cover(layer + 1, {done, times.start});
        credit(layers_[layer].first, trace_.strings.names[lane[index].tag.value()], times.overlap(range));
        done = std::max(done, times.end);
    });
    cover(layer + 1, {done, range.end});
}

void CpuAccount::coverWithSlices(TimeRange range) {
    const Lane& slices = trace_.cpus[cpu_].slices;
    Duration rest = range.length();
    slices.forEach(trace_.events, range, [&](std::size_t index, TimeRange times) {
        job_.throwIfCancelled();
        const Slice slice = sliceAt(trace_, cpu_, index);
        // The first and the last slice lack an end, but no switch is missing inside them.
        const bool isAtEdge = index + 1 == slices.size() || (index == 0 && !slice.endState.empty());
        if (slice.thread == noThread || (slices.isDoubtful(index) && !isAtEdge))
            return;
        rest -= times.overlap(range);
        if (slice.thread != idleThread)
            return credit(Cause::Thread, trace_.threadName(slice.thread, slice.startEvent),
                          times.overlap(range), slice.thread, slice.priority);
        if (std::exchange(lastIdleSlice_, index) != index)
            lastIdleAnswer_ = judgeIdle(slice);
        credit(lastIdleAnswer_.first, lastIdleAnswer_.second, times.overlap(range));
    });
    credit(Cause::Unknown, "its switches were not recorded", rest);
}

std::pair<TimeShare::Cause, std::string> CpuAccount::judgeIdle(const Slice& idle) {
    if (queued_ && isThrottledDuring(*queued_, idle))
        return {Cause::Throttled, ""};
    return {Cause::Idle, idleStateDuring(idle.times.clampedTo(range_))};
}

/// A CPU may be slow to leave idle. One that chooses idle with a thread in its queue is forbidden to run it.
bool CpuAccount::isThrottledDuring(const Queued& queued, const Slice& idle) {
    constexpr Duration inFlight = 100'000;
    constexpr Duration shortest = 500'000;
    const EventTable& events = trace_.events;
    const Thread& thread = trace_.threads[queued.wait.thread];
    const Timestamp end = std::min(idle.times.end, events.time(queued.stay.end));
    if (end - std::max(idle.times.start, events.time(queued.stay.start)) < shortest)
        return false;
    const Step& start = thread.states[queued.wait.index];
    if (idle.startEvent == start.event)
        return StateTag(start.tag).phase() == Phase::Preempted;

    // It is in the queue only from its sched_wakeup on.
    EventId since = queued.stay.start;
    if (StateTag(start.tag).phase() == Phase::Woken && trace_.hasBothWakeEvents) {
        auto wakeup = probe_.firstIn({start.event, queued.stay.end}, {"sched_wakeup"});
        while (wakeup && probe_.number(*wakeup, "pid") != thread.tid)
            wakeup = probe_.firstIn({*wakeup + 1, queued.stay.end}, {"sched_wakeup"});
        since = std::max(since, wakeup.value_or(since));
    }
    if (idle.times.start > events.time(since) + inFlight)
        return true;
    // Or it woke up and went back to sleep.
    const IdleLog& log = trace_.cpus[cpu_].idle;
    std::size_t at = log.events.countWhile([&](EventId event) { return event < since; });
    at += at < log.events.size() && log.states[at] != IdleLog::awake ? 1 : 0;
    if (at + 1 < log.events.size() && log.states[at + 1] != IdleLog::awake &&
        events.time(log.events[at + 1]) < end - shortest)
        return true;
    const TimeRange later{events.time(since) + inFlight, end - shortest};
    const Lane* hard = interruptLane(trace_, cpu_, SpanKind::Irq);
    const auto handler =
        hard != nullptr && later.length() > 0 ? hard->longestWithin(events, later) : std::nullopt;
    return handler && !hard->isDoubtful(*handler) && later.contains(hard->times(events, *handler)) &&
           interruptTimeOf(trace_, cpu_, {later.start, end}) * 2 < end - later.start;
}

/// The last idle state that the CPU was in during `range`.
std::string CpuAccount::idleStateDuring(TimeRange range) const {
    const IdleLog& log = trace_.cpus[cpu_].idle;
    for (std::size_t count =
             log.events.countWhile([&](EventId event) { return trace_.events.time(event) < range.end; });
         count > 0; --count) {
        if (log.states[count - 1] != IdleLog::awake)
            return std::string("state ").append(std::to_string(log.states[count - 1]));
        if (trace_.events.time(log.events[count - 1]) < range.start)
            break;
    }
    return {};
}

ThreadId hostThreadOf(const Trace& guest, std::uint32_t cpu, Timestamp time) {
    const auto tid = guest.machine.hostThreads.find(cpu);
    if (tid == guest.machine.hostThreads.end())
        return noThread;
    return guest.machine.host->threadFinder.find(tid->second, guest.machine.host->events.firstFrom(time));
}

std::vector<TimeRange> suspendsDuring(const Trace& trace, EventProbe& probe, TimeRange range) {
    constexpr Duration shortest = 50'000'000;
    std::vector<TimeRange> suspends;
    if (range.length() < shortest)
        return suspends;
    std::optional<Timestamp> start;
    for (EventRange events = trace.events.within(range);
         const auto event = probe.firstIn(events, {"suspend_resume"});) {
        events.first = *event + 1;
        // A machine that sleeps deeply has the first action, and one that only idles has the second.
        const std::string text = probe.text(*event);
        if (!contains(text, "machine_suspend") && !contains(text, "timekeeping_freeze"))
            continue;
        if (text.ends_with("begin") || probe.number(*event, "start").value_or(0) != 0)
            start = start.value_or(trace.events.time(*event));
        else if (start)
            suspends.push_back({*std::exchange(start, std::nullopt), trace.events.time(*event)});
    }
    return suspends;
}

Duration interruptTimeOf(const Trace& trace, std::uint32_t cpu, TimeRange range) {
    const Lane* hard = interruptLane(trace, cpu, SpanKind::Irq);
    const Lane* soft = interruptLane(trace, cpu, SpanKind::Softirq);
    const auto hardTime = [&](TimeRange times) {
        return hard != nullptr ? hard->totals(trace.events, times).busy : 0;
    };
    Duration time = hardTime(range);
    if (soft != nullptr) {
        soft->forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
            if ((*soft)[index].tag.activity() == Activity::Busy)
                time += times.overlap(range) - hardTime(times.clampedTo(range));
        });
    }
    return time;
}

Duration idleTimeOf(const Trace& trace, std::uint32_t cpu, TimeRange range) {
    const Cpu& owner = trace.cpus[cpu];
    Duration idle = 0;
    const auto isFull = [](const Summary& summary, TimeRange times) {
        return summary.busy == times.length();
    };
    owner.slices.walk(trace.events, range, isFull, [&](std::size_t index, TimeRange times) {
        const bool isAtEdge = index == 0 || index + 1 == owner.slices.size();
        if (owner.slices[index].tag.value() != idleThread || (owner.slices.isDoubtful(index) && !isAtEdge))
            return;
        const TimeRange inside = times.clampedTo(range);
        idle += std::max<Duration>(0, inside.length() - owner.gaps.timeWithin(inside) -
                                          interruptTimeOf(trace, cpu, inside));
    });
    return idle;
}

} // namespace wakeline
