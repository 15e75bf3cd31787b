#include "model/load/track_builder.h"

#include "model/source/system_calls.h"

namespace wakeline {
namespace {

std::string_view titleOfKind(SpanKind kind, Recorder recorder) {
    switch (kind) {
    case SpanKind::Instant: return "instants";
    case SpanKind::Irq: return "hard interrupts";
    case SpanKind::Softirq: return "soft interrupts";
    case SpanKind::Function: return recorder == Recorder::Lldb ? "functions" : "kernel functions";
    case SpanKind::Syscall: return "system calls";
    case SpanKind::Workqueue: return "work items";
    case SpanKind::Ext4Write: return "ext4 writes";
    case SpanKind::Ext4Sync: return "ext4 syncs";
    case SpanKind::ActualFrame: return markedFramesTitle;
    default: return "spans";
    }
}

} // namespace

TrackBuilder::TrackBuilder(Trace& trace) : trace_(trace), interrupts_(trace.info().cpuCount) {}

std::uint32_t TrackBuilder::addTrack(SpanTrack track, NameId title) {
    trace_.spanTracks.push_back(std::move(track));
    states_.push_back({title});
    return static_cast<std::uint32_t>(states_.size() - 1);
}

std::uint32_t TrackBuilder::threadTrack(SpanKind kind, ThreadId thread, std::uint32_t cpu) {
    // Each CPU has an idle task of its own, and they all have tid 0.
    const std::uint32_t idleCpu = thread == idleThread ? cpu : noCpu;
    const std::uint64_t key = std::uint64_t{thread} << 32 | (idleCpu + 1) << 8 | static_cast<unsigned>(kind);
    const auto [entry, isNew] = threadTracks_.try_emplace(key);
    if (isNew)
        entry->second = addTrack({kind, {}, thread, idleCpu});
    return entry->second;
}

std::uint32_t TrackBuilder::processTrack(SpanKind kind, const Fact& fact, std::optional<std::int64_t> stack) {
    const auto [entry, isNew] = processTracks_.try_emplace({kind, fact.subject, fact.otherName, stack});
    if (isNew)
        entry->second = addTrack({kind, {}, noThread, noCpu, fact.subject}, fact.otherName);
    return entry->second;
}

Column<Step>& TrackBuilder::stepsOf(std::uint32_t track, std::uint32_t depth) {
    std::vector<Lane>& lanes = trace_.spanTracks[track].lanes;
    if (depth == lanes.size())
        lanes.emplace_back();
    return lanes[depth].steps();
}

void TrackBuilder::push(std::uint32_t track, NameId name, EventId event) {
    stepsOf(track, states_[track].depth++).append(trace_.stepMemory, {event, Tag(Activity::Busy, name)});
}

bool TrackBuilder::pop(std::uint32_t track, EventId event, bool isGuess) {
    if (states_[track].depth == 0)
        return false;
    stepsOf(track, --states_[track].depth)
        .append(trace_.stepMemory, {event, Tag().doubtingPrevious(isGuess)});
    return true;
}

void TrackBuilder::mark(std::uint32_t track, NameId name, EventId event) {
    push(track, name, event);
    pop(track, event);
}

void TrackBuilder::interrupt(const Fact& fact, std::uint32_t cpu, EventId event) {
    constexpr std::uint32_t deepestHard = 4;
    const bool isSoft = fact.kind == FactKind::SoftirqBegin || fact.kind == FactKind::SoftirqEnd;
    Interrupts& state = interrupts_[cpu];
    std::uint32_t& track = state.tracks[isSoft ? 1 : 0];
    if (fact.kind == FactKind::IrqEnd || fact.kind == FactKind::SoftirqEnd) {
        softirqExitBalance_ += isSoft ? 1 : 0;
        state.open -= track != noTrack && pop(track, event) ? 1U : 0U;
        return;
    }
    if (track == noTrack)
        track = addTrack({isSoft ? SpanKind::Softirq : SpanKind::Irq, {}, noThread, cpu});
    // No handler interrupts itself, and no softirq starts inside an interrupt: their exits are missing.
    const std::uint32_t depth = states_[track].depth;
    softirqExitBalance_ -= isSoft && depth != 0 ? 1 : 0;
    if (state.open != 0 &&
        (isSoft || depth == deepestHard || (depth != 0 && innermost(track) == fact.subjectName)))
        abandonInterrupts(cpu);
    push(track, fact.subjectName, event);
    ++state.open;
}

/// An interrupt with no exit gets no length, so that it takes no time from the thread.
void TrackBuilder::abandonInterrupts(std::uint32_t cpu) {
    for (const std::uint32_t track : interrupts_[cpu].tracks) {
        EventId lastKnown = 0;
        while (track != noTrack && states_[track].depth != 0) {
            lastKnown = std::max(lastKnown, stepsOf(track, states_[track].depth - 1).back().event);
            pop(track, lastKnown, true);
        }
    }
    interrupts_[cpu].open = 0;
}

void TrackBuilder::loseInterrupts(std::uint32_t cpu) {
    abandonInterrupts(cpu);
    if (std::exchange(hasPreemptedSoftirqs_, false))
        preemptedSoftirqs_.clear();
}

bool TrackBuilder::isInSoftirq(std::uint32_t cpu) const {
    return cpu != noCpu && interrupts_[cpu].tracks[1] != noTrack &&
           states_[interrupts_[cpu].tracks[1]].depth != 0;
}

/// A softirq goes off the CPU with its thread and comes back with it, as a span for each stretch. No other
/// interrupt lasts beyond a switch.
void TrackBuilder::switchSoftirqs(std::uint32_t cpu, ThreadId previous, ThreadId next, Phase phase,
                                  EventId event) {
    const bool exitsAreRecorded =
        softirqExitBalance_ > 0 || (softirqExitBalance_ == 0 && phase == Phase::Preempted);
    if (isInSoftirq(cpu) && interrupts_[cpu].open == 1 && previous != idleThread && exitsAreRecorded) {
        preemptedSoftirqs_[previous] = innermost(interrupts_[cpu].tracks[1]);
        pop(interrupts_[cpu].tracks[1], event);
    }
    abandonInterrupts(cpu);
    if (const auto resumed = preemptedSoftirqs_.extract(next))
        interrupt({.kind = FactKind::SoftirqBegin, .subjectName = resumed.mapped()}, cpu, event);
    hasPreemptedSoftirqs_ = !preemptedSoftirqs_.empty();
}

void TrackBuilder::frequency(const Fact& fact, EventId event) {
    const auto cpu = static_cast<std::uint32_t>(fact.subject);
    const auto [entry, isNew] =
        counters_.try_emplace(std::uint64_t{cpu} << 32 | 0xffffffff, trace_.counters.size());
    if (isNew) {
        trace_.counters.push_back({std::string("cpu").append(std::to_string(cpu)).append(" frequency"),
                                   cpu < trace_.cpus.size() ? cpu : noCpu});
        counterNames_.push_back(noName);
    }
    trace_.counters[entry->second].series.append(event, fact.value());
}

void TrackBuilder::count(const Fact& fact, EventId event) {
    const auto [entry, isNew] = counters_.try_emplace(
        std::uint64_t{static_cast<std::uint32_t>(fact.subject)} << 32 | fact.subjectName,
        trace_.counters.size());
    if (isNew) {
        trace_.counters.push_back({{}, noCpu, fact.subject});
        counterNames_.push_back(fact.subjectName);
    }
    Series& series = trace_.counters[entry->second].series;
    if (fact.kind == FactKind::RealCounter)
        series.appendReal(event, std::bit_cast<double>(fact.value()));
    else
        series.append(event, fact.value());
}

void TrackBuilder::memory(const Fact& fact, ThreadId emitter, EventId event) {
    const ThreadId owner = memory_.ownerOf(fact, emitter);
    if (owner == noThread)
        return;
    const auto [entry, isNew] =
        memory_.counters.try_emplace({owner, fact.subjectName}, trace_.counters.size());
    if (isNew) {
        trace_.counters.emplace_back();
        counterNames_.push_back(fact.subjectName);
    }
    trace_.counters[entry->second].series.append(event, fact.value());
}

void TrackBuilder::call(const Fact& fact, ThreadId thread, std::uint32_t cpu, EventId event) {
    const bool isSystemCall = fact.spanKind == SpanKind::Syscall || fact.spanKind == SpanKind::RawSyscall;
    const std::uint32_t track = threadTrack(isSystemCall ? SpanKind::Syscall : fact.spanKind, thread, cpu);
    if (isSystemCall && fact.kind == FactKind::CallBegin)
        return beginSystemCall(fact, track, event);
    if (fact.spanKind == SpanKind::Workqueue)
        return workItem(fact, track, cpu, event);
    if (fact.kind == FactKind::CallEnd) {
        pop(track, event, fact.isIncomplete()); // a recording starts inside many calls, which is no news
        return;
    }
    if (fact.spanKind != SpanKind::Function) // the others do not nest, so an open one has lost its end
        pop(track, event, true);
    push(track, fact.subjectName, event);
}

/// With both `syscalls` and `raw_syscalls`, the kernel reports each entry twice. That is one span, and it has
/// the name of the former. The second exit finds nothing open.
void TrackBuilder::beginSystemCall(const Fact& fact, std::uint32_t track, EventId event) {
    const bool isRaw = fact.spanKind == SpanKind::RawSyscall;
    TrackState& state = states_[track];
    if (std::exchange(state.echo, std::nullopt) == fact.spanKind && state.depth != 0) {
        if (!isRaw)
            stepsOf(track, 0).back().tag = Tag(Activity::Busy, fact.subjectName);
        return;
    }
    state.echo = isRaw ? SpanKind::Syscall : SpanKind::RawSyscall;
    pop(track, event, true); // they do not nest, so an open one has lost its end
    push(track, isRaw ? nameOfRawCall(fact) : fact.subjectName, event);
}

NameId TrackBuilder::nameOfRawCall(const Fact& fact) {
    const auto [entry, isNew] = systemCallNames_.try_emplace(fact.subject, fact.subjectName);
    if (isNew) {
        if (const std::string name = nameOfSystemCall(trace_.info().architecture, fact.subject);
            !name.empty())
            entry->second = trace_.strings.names.intern(name).id;
    }
    return entry->second;
}

/// Since Linux 6.9 a work item can run in a softirq, and so inside one other.
void TrackBuilder::workItem(const Fact& fact, std::uint32_t track, std::uint32_t cpu, EventId event) {
    const std::uint32_t& depth = states_[track].depth;
    if (fact.kind == FactKind::CallEnd) {
        if (depth == 2 && fact.subjectName != noName && innermost(track) != fact.subjectName)
            pop(track, event, true);
        pop(track, event);
        return;
    }
    const bool mayNest =
        fact.context == Context::Softirq || isInSoftirq(cpu) ||
        (fact.context == Context::Unknown && depth == 1 && innermost(track) != fact.subjectName);
    while (depth > (mayNest ? 1 : 0))
        pop(track, event, true);
    push(track, fact.subjectName, event);
}

void TrackBuilder::instant(ThreadId thread, NameId name, EventId event) {
    mark(threadTrack(SpanKind::Instant, thread, noCpu), name, event);
}

void TrackBuilder::processSpan(const Fact& fact, EventId event) {
    if (fact.kind == FactKind::AsyncInstant)
        mark(processTrack(SpanKind::Instant, fact, std::nullopt), fact.subjectName, event);
    else if (fact.kind == FactKind::NestedBegin)
        push(processTrack(SpanKind::Async, fact, fact.value()), fact.subjectName, event);
    else if (fact.kind != FactKind::NestedEnd)
        overlappingSpan(fact, event);
    else if (!pop(processTrack(SpanKind::Async, fact, fact.value()), event))
        trace_.diagnostics.add(Problem::UnmatchedSpanEnd);
}

void TrackBuilder::overlappingSpan(const Fact& fact, EventId event) {
    const std::uint32_t track =
        processTrack(fact.spanKind == SpanKind::Sync ? SpanKind::Async : fact.spanKind, fact, std::nullopt);
    trace_.spanTracks[track].nests = false;
    auto& freeLanes = states_[track].freeLanes;
    const auto open = openSpans_.find({track, fact.value()});
    if (fact.kind == FactKind::AsyncEnd && open == openSpans_.end()) {
        trace_.diagnostics.add(Problem::UnmatchedSpanEnd);
    } else if (fact.kind == FactKind::AsyncEnd) {
        stepsOf(track, open->second).append(trace_.stepMemory, {event, Tag()});
        freeLanes.push(open->second);
        openSpans_.erase(open);
    } else if (open != openSpans_.end()) {
        trace_.diagnostics.add(Problem::RepeatedSpanStart);
    } else {
        if (freeLanes.empty())
            freeLanes.push(static_cast<std::uint32_t>(trace_.spanTracks[track].lanes.size()));
        stepsOf(track, freeLanes.top())
            .append(trace_.stepMemory, {event, Tag(Activity::Busy, fact.subjectName)});
        openSpans_.emplace(std::pair(track, fact.value()), freeLanes.top());
        freeLanes.pop();
    }
}

void TrackBuilder::addMarkedFrame(Tid pid, Step start, Step end) {
    const std::uint32_t index = processTrack(SpanKind::ActualFrame, {.subject = pid}, std::nullopt);
    SpanTrack& track = trace_.spanTracks[index];
    track.title = markedFramesTitle;
    track.nests = false;
    const auto free = std::ranges::find_if(
        track.lanes, [&](const Lane& lane) { return lane[lane.size()].event <= start.event; });
    Column<Step>& steps = stepsOf(index, static_cast<std::uint32_t>(free - track.lanes.begin()));
    steps.append(trace_.stepMemory, start);
    steps.append(trace_.stepMemory, end);
}

void TrackBuilder::flow(const Fact& fact, EventId event) {
    const EventId carrier = event - std::min(event, static_cast<EventId>(fact.subject));
    const auto [entry, isNew] = openFlows_.try_emplace(fact.value(), carrier);
    if (!isNew && entry->second < carrier)
        trace_.flows.append(trace_.stepMemory, {entry->second, carrier, Flow::Kind::TrackEvent});
    entry->second = carrier;
    if (fact.kind == FactKind::FlowEnd)
        openFlows_.erase(entry);
}

void TrackBuilder::addPendingEvents(std::vector<EventId>& events) const {
    for (const auto& [id, event] : openFlows_)
        events.push_back(event);
}

void TrackBuilder::finish(EventId lastEvent) {
    for (std::uint32_t cpu = 0; cpu < interrupts_.size(); ++cpu)
        abandonInterrupts(cpu);
    for (const auto& [key, lane] : openSpans_)
        stepsOf(key.first, lane).append(trace_.stepMemory, {lastEvent, Tag().doubtingPrevious()});
    trace_.diagnostics.add(Problem::UnfinishedSpan, openSpans_.size());
    for (std::uint32_t index = 0; index < states_.size(); ++index) {
        SpanTrack& track = trace_.spanTracks[index];
        if (track.kind == SpanKind::Async)
            trace_.diagnostics.add(Problem::UnfinishedSpan, states_[index].depth);
        // No call outlives its thread.
        EventId end = track.thread == noThread ? lastEvent : trace_.threads[track.thread].endOfLife;
        for (const Lane& lane : track.lanes)
            end = std::max(end, lane[lane.size()].event);
        while (pop(index, end, true)) {
        }
        track.title = states_[index].title != noName ? trace_.strings.names[states_[index].title]
                                                     : titleOfKind(track.kind, trace_.info().recorder);
    }
    std::erase_if(trace_.spanTracks, [](const SpanTrack& track) { return track.lanes.empty(); });
    for (std::size_t index = 0; index < counterNames_.size(); ++index) {
        if (counterNames_[index] != noName)
            trace_.counters[index].name = trace_.strings.names[counterNames_[index]];
    }
    memory_.finish();
}

} // namespace wakeline
