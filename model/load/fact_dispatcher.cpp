#include "model/load/fact_dispatcher.h"

#include <map>

namespace wakeline {
namespace {

/// No event has this emitter.
constexpr ThreadId neverRoutine = noThread - 1;
constexpr std::uint64_t allFactKinds = (std::uint64_t{1} << factKindCount) - 1;

constexpr std::uint64_t bitOf(FactKind kind) {
    return std::uint64_t{1} << static_cast<unsigned>(kind);
}

} // namespace

FactDispatcher::FactDispatcher(Trace& trace, const Reading& reading)
    : trace_(trace),
      providers_(reading.survey != nullptr ? reading.survey->providers
                                           : Providers(onlyBufferInUse(trace.info()).value_or(0))),
      coverage_(trace, providers_), threads_(trace,
                                             [this](ThreadId thread, EventId event) {
                                                 schedule_.retire(thread, event);
                                                 binder_.retire(thread, event);
                                             }),
      schedule_(trace, coverage_), spans_(trace), binder_(trace, spans_), tracks_(trace),
      frames_(trace, tracks_), presences_(trace.info().cpuCount) {
    if (reading.statesAreShifted) {
        schedule_.doubtPreemptions(shiftedStates_.emplace(trace.strings).idleLetters());
        trace.diagnostics.add(Problem::ShiftedStates);
    }
    std::map<std::pair<std::uint32_t, std::uint32_t>, const OriginState*> latest;
    origins_.reserve(trace.info().origins.size());
    for (const Origin origin : trace.info().origins) {
        OriginState& state = origins_.emplace_back();
        state.routineEmitter = &neverRoutine;
        state.origin = origin;
        state.givesSchedule = origin.cpu != noCpu && providers_.provides(origin, FactGroup::Switches);
        state.previous = std::exchange(latest[{origin.cpu, origin.buffer}], &state);
        for (unsigned kind = 0; kind < factKindCount; ++kind) {
            const FactGroup group = groupOf(static_cast<FactKind>(kind));
            const bool needsCpu = group == FactGroup::Switches || group == FactGroup::Interrupts ||
                                  group == FactGroup::Softirqs;
            if (group == FactGroup::None ||
                (providers_.provides(origin, group) && (origin.cpu != noCpu || !needsCpu)))
                state.providedKinds |= std::uint64_t{1} << kind;
        }
        if (reading.ignoresWakings)
            state.providedKinds &= ~bitOf(FactKind::Waking);
    }
}

void FactDispatcher::dispatch(EventId firstEvent, std::span<const DecodedEvent* const> events) {
    trace_.times = {firstEvent == 0 ? events.front()->time : trace_.times.start, events.back()->time};
    eventCount_ = firstEvent + static_cast<EventId>(events.size());
    EventId nextId = firstEvent;
    for (const DecodedEvent* event : events) {
        prefetchAfter(event);
        const Moment now{event->time, nextId++};
        OriginState& origin = origins_[event->origin];
        const ThreadId emitter = threads_.find(event->tid, now.event);
        const Fact* checked = &event->fact;
        if (emitter != *origin.routineEmitter || event->lostBefore != 0) [[unlikely]]
            checked = &examine(*event, origin, emitter, now.event);
        const Fact& fact = *checked;
        origin.lastTime = now.time;
        if (fact.kind == FactKind::Switch) {
            const ThreadId previous = threads_.find(fact.other, fact.otherName, now.event);
            const ThreadId next = threads_.find(fact.subject, fact.subjectName, now.event);
            tracks_.switchThreads(origin.origin.cpu, previous, next, fact.otherPhase, now.event);
            schedule_.switchThreads(origin.origin, previous, next, fact, now);
            if (fact.otherPhase == Phase::Dead) [[unlikely]]
                threads_.bury(fact);
        } else if (fact.kind == FactKind::Waking || fact.kind == FactKind::Wakeup) {
            schedule_.wake(origin.origin, threads_.find(fact.subject, fact.subjectName, now.event), fact,
                           now);
        } else if (fact.kind == FactKind::Idle) {
            tracks_.idle(fact, now.event);
        } else if (fact.kind != FactKind::None) {
            handleRareFact(fact, emitter, origin.origin, now);
        }
    }
}

const Fact& FactDispatcher::examine(const DecodedEvent& event, OriginState& origin, ThreadId emitter,
                                    EventId id) {
    const Moment now{event.time, id};
    if (event.lostBefore != 0)
        addMarkedGap(origin, now, event.lostBefore);
    if (origin.origin.cpu == noCpu)
        eventsWithNoCpu_ = {eventsWithNoCpu_.last == id ? eventsWithNoCpu_.first : id, id + 1};
    if (const FactGroup group = groupOf(event.fact.kind);
        group == FactGroup::Switches || group == FactGroup::Wakeups)
        coverage_.sawScheduling(now.time);
    if (const std::uint32_t cpu = origin.origin.cpu; origin.givesSchedule) {
        if (!presences_[cpu].first) {
            presences_[cpu].first = now;
            if (coverage_.doubtsHead(origin.origin))
                schedule_.forgetAll();
        }
        if (!schedule_.hasSwitched(cpu))
            schedule_.sawBeforeFirstSwitch(cpu, emitter, now);
        else if (origin.providedKinds == allFactKinds && !shiftedStates_)
            origin.routineEmitter = &schedule_.expectedEmitter(cpu);
        if (groupOf(event.fact.kind) != FactGroup::Switches)
            schedule_.sawEmitter(cpu, emitter, now);
    }
    if ((origin.providedKinds & bitOf(event.fact.kind)) == 0) {
        ++(origin.origin.cpu == noCpu ? factsWithNoCpu_ : ignoredFacts_);
        return substitute_ = Fact();
    }
    if (shiftedStates_ && event.fact.kind == FactKind::Switch)
        return substitute_ = shiftedStates_->corrected(event.fact);
    return event.fact;
}

void FactDispatcher::handleRareFact(const Fact& fact, ThreadId emitter, Origin origin, Moment now) {
    const EventId event = now.event;
    if (fact.kind == FactKind::Unreadable)
        return addGap({{now.time, now.time}, origin, event, 1, {Evidence::Sign::Unreadable}});
    switch (groupOf(fact.kind)) {
    case FactGroup::Switches:
        if (fact.kind == FactKind::SwitchIn)
            schedule_.enter(origin, threads_.find(fact.subject, fact.subjectName, event), fact, now);
        else
            schedule_.leave(origin, threads_.find(fact.other, fact.otherName, event), fact, now);
        break;
    case FactGroup::Births:
        if (const ThreadId child = threads_.birth(fact, emitter, event);
            child != noThread && !fact.isBookkeeping())
            schedule_.birth(child, now);
        break;
    case FactGroup::Renames: threads_.rename(fact, emitter, event); break;
    case FactGroup::Execs: handleExec(fact, origin, now); break;
    case FactGroup::Exits: threads_.exit(fact, event); break;
    case FactGroup::Migrations: migrate(fact, now); break;
    case FactGroup::BlockedReasons: {
        const ThreadId thread = threads_.find(fact.subject, event);
        trace_.threads[thread].blockedReasons.push_back({event, fact.subjectName, fact.value() != 0});
        break;
    }
    case FactGroup::Interrupts:
    case FactGroup::Softirqs: tracks_.interrupt(fact, origin.cpu, event); break;
    case FactGroup::Frequencies: tracks_.frequency(fact, event); break;
    case FactGroup::Counters:
        if (fact.kind == FactKind::OwnMemory || fact.kind == FactKind::OtherMemory) {
            if (emitter != noThread)
                tracks_.memory(fact, emitter, event);
        } else {
            tracks_.count(fact, event);
            frames_.counter(fact, now.time);
        }
        break;
    case FactGroup::Calls:
        if (emitter != noThread)
            tracks_.call(fact, emitter, origin.cpu, event);
        break;
    default: handleMarker(fact, emitter, now);
    }
}

void FactDispatcher::handleExec(const Fact& fact, Origin origin, Moment now) {
    const bool changesTid = fact.other > 0 && fact.other != fact.subject;
    const ThreadId caller = changesTid ? threads_.find(fact.other, now.event) : noThread;
    const ThreadId successor = threads_.exec(fact, caller, now.event);
    if (changesTid && origin.cpu != noCpu && successor != idleThread)
        schedule_.handOver(origin.cpu, caller, successor, now);
}

void FactDispatcher::handleMarker(const Fact& fact, ThreadId emitter, Moment now) {
    if (fact.kind >= FactKind::AsyncBegin)
        return tracks_.processSpan(fact, now.event);
    if (fact.kind >= FactKind::FlowStep)
        return tracks_.flow(fact, now.event);
    if (emitter == noThread)
        return;
    if (fact.kind >= FactKind::BinderCall)
        return binder_.transaction(fact, emitter, now.event);
    threads_.claimProcess(emitter, fact.other);
    if (fact.kind == FactKind::Instant)
        return tracks_.instant(emitter, fact.subjectName, now.event);
    binder_.marker(fact, emitter, now.event);
    frames_.marker(fact, emitter, now);
}

void FactDispatcher::migrate(const Fact& fact, Moment now) {
    const auto listed = [&](std::uint32_t cpu) {
        return cpu < presences_.size() ? shortCpu(cpu) : noShortCpu;
    };
    const ThreadId thread = threads_.find(fact.subject, fact.subjectName, now.event);
    trace_.migrations.append(trace_.stepMemory,
                             {now.event, thread, listed(fact.movedFrom()), listed(fact.movedTo())});
    schedule_.migrate(thread, shortCpu(fact.movedFrom()), shortCpu(fact.movedTo()), now);
}

void FactDispatcher::addMarkedGap(const OriginState& origin, Moment end, LossCount lost) {
    const bool isFirst = origin.lastTime == -timeLimit && origin.previous != nullptr;
    addGap(
        {{isFirst ? origin.previous->lastTime : origin.lastTime, end.time}, origin.origin, end.event, lost});
}

void FactDispatcher::addGap(const Gap& gap) {
    coverage_.addGap(gap);
    if (providers_.shapesTimeline(gap.origin))
        schedule_.forgetAll();
    if (gap.origin.cpu == noCpu)
        return;
    tracks_.loseInterrupts(gap.origin.cpu);
    if (providers_.provides(gap.origin, FactGroup::Switches))
        schedule_.resume(gap.origin.cpu, gap.times.end, gap.evidence.sign == Evidence::Sign::Marked);
}

std::vector<EventId> FactDispatcher::pendingEvents() const {
    std::vector<EventId> events;
    schedule_.addPendingEvents(events);
    binder_.addPendingEvents(events);
    tracks_.addPendingEvents(events);
    frames_.addPendingEvents(events);
    events.push_back(endOfSchedule().event);
    for (const Thread& thread : trace_.threads) // where its spans and calls may be closed
        events.insert(events.end(), {thread.exitEvent, thread.lastEvent});
    return events;
}

void FactDispatcher::addFinalLoss(OriginId origin, LossCount lost) {
    if (eventCount_ != 0)
        addMarkedGap(origins_[origin], {trace_.times.end, eventCount_}, lost);
}

/// Logs, statistics and frames may go on after the kernel has stopped recording. No thread is known to run or
/// wait then.
Moment FactDispatcher::endOfSchedule() const {
    if (eventsWithNoCpu_.last != eventCount_ || eventsWithNoCpu_.first == 0)
        return {trace_.times.end, eventCount_ - 1};
    Moment end{trace_.times.start, eventsWithNoCpu_.first - 1};
    for (const OriginState& origin : origins_)
        end.time = origin.origin.cpu == noCpu ? end.time : std::max(end.time, origin.lastTime);
    return end;
}

void FactDispatcher::finish() {
    const EventId lastEvent = eventCount_ == 0 ? 0 : eventCount_ - 1;
    for (const OriginState& origin : origins_) {
        if (origin.givesSchedule)
            presences_[origin.origin.cpu].last =
                std::max(presences_[origin.origin.cpu].last, origin.lastTime);
    }
    if (eventCount_ != 0) {
        for (ThreadId thread = 0; thread < trace_.threads.size(); ++thread) {
            if (trace_.threads[thread].lastEvent == noEvent)
                binder_.retire(thread, lastEvent);
        }
        schedule_.finish(presences_, endOfSchedule());
    }
    if (!shiftedStates_ && schedule_.statesSeemShifted())
        throw StatesAreShifted();
    threads_.finish(lastEvent);
    binder_.finish();
    frames_.finish({trace_.times.end, lastEvent});
    tracks_.finish(lastEvent);
    coverage_.finish(presences_, eventCount_);
    trace_.diagnostics.add(Problem::OtherBuffersIgnored, ignoredFacts_);
    trace_.diagnostics.add(Problem::NoCpu, factsWithNoCpu_);
}

} // namespace wakeline
