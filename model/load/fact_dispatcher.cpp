#include "model/load/fact_dispatcher.h"

#include "model/base/text.h"

#include <fmt/core.h>

#include <map>

namespace wakeline {
namespace {

std::string describeLosses(const std::vector<Gap>& gaps) {
    std::uint64_t lost = 0;
    bool allCounted = true;
    for (const Gap& gap : gaps) {
        allCounted = allCounted && gap.lost != unknownLoss;
        lost += gap.lost == unknownLoss ? 0 : gap.lost;
    }
    if (lost == 0)
        return fmt::format("The file does not say how many, in {}.", counted(gaps.size(), "gap"));
    return fmt::format("Missing: {}{} in {}.", allCounted ? "" : "more than ", counted(lost, "event"),
                       counted(gaps.size(), "gap"));
}

} // namespace

FactDispatcher::FactDispatcher(Trace& trace, const Survey* survey)
    : trace_(trace), threads_(trace), schedule_(trace), spans_(trace), tracks_(trace) {
    if (survey != nullptr)
        providers_ = survey->providers;
    std::map<std::pair<std::uint32_t, std::uint32_t>, const OriginState*> latest;
    origins_.reserve(trace.info().origins.size());
    for (const Origin origin : trace.info().origins) {
        OriginState& state = origins_.emplace_back();
        state.origin = origin;
        state.previous = std::exchange(latest[{origin.cpu, origin.buffer}], &state);
        for (unsigned kind = 0; kind < factKindCount; ++kind) {
            const FactGroup group = groupOf(static_cast<FactKind>(kind));
            const bool needsCpu = group == FactGroup::Switches || group == FactGroup::Interrupts ||
                                  group == FactGroup::Softirqs;
            if (group == FactGroup::None ||
                (provides(origin.buffer, group) && (origin.cpu != noCpu || !needsCpu)))
                state.providedKinds |= std::uint64_t{1} << kind;
        }
    }
}

bool FactDispatcher::provides(std::uint32_t buffer, FactGroup group) const {
    return providers_[static_cast<std::size_t>(group)] == buffer;
}

bool FactDispatcher::shapesTimeline(std::uint32_t buffer) const {
    return provides(buffer, FactGroup::Switches) || provides(buffer, FactGroup::Wakeups) ||
           provides(buffer, FactGroup::Markers);
}

void FactDispatcher::dispatch(EventId firstEvent, std::span<const DecodedEvent* const> events) {
    trace_.times = {firstEvent == 0 ? events.front()->time : trace_.times.start, events.back()->time};
    eventCount_ = firstEvent + static_cast<EventId>(events.size());
    EventId next = firstEvent;
    for (const DecodedEvent* event : events) {
        prefetchAfter(event);
        const Fact& fact = event->fact;
        const EventId id = next++;
        OriginState& origin = origins_[event->origin];
        const ThreadId emitter = threads_.find(event->tid, id);
        const bool counts =
            (origin.isRoutine && event->lostBefore == 0) || examine(*event, origin, emitter, id);
        origin.lastTime = event->time;
        if (!counts) [[unlikely]] {
            ++(origin.origin.cpu == noCpu ? factsWithNoCpu_ : ignoredFacts_);
        } else if (fact.kind == FactKind::Switch) {
            const ThreadId previous = threads_.find(fact.other, fact.otherName, id);
            const ThreadId next = threads_.find(fact.subject, fact.subjectName, id);
            tracks_.leaveInterrupts(origin.origin.cpu);
            schedule_.switchThreads(origin.origin.cpu, previous, next, fact, id);
        } else if (fact.kind == FactKind::Waking || fact.kind == FactKind::Wakeup) {
            schedule_.wake(threads_.find(fact.subject, fact.subjectName, id), fact, id);
        } else if (fact.kind == FactKind::Idle) {
            tracks_.idle(fact, id);
        } else if (fact.kind != FactKind::None) {
            handleRareFact(fact, emitter, origin.origin.cpu, id);
        }
    }
}

bool FactDispatcher::examine(const DecodedEvent& event, OriginState& origin, ThreadId emitter, EventId id) {
    if (event.lostBefore != 0)
        addGap(origin, event.time, id, event.lostBefore);
    if (const std::uint32_t cpu = origin.origin.cpu; cpu != noCpu && schedule_.hasSwitched(cpu))
        origin.isRoutine = origin.providedKinds == (std::uint64_t{1} << factKindCount) - 1;
    else if (cpu != noCpu)
        schedule_.sawBeforeFirstSwitch(cpu, emitter, id);
    return (origin.providedKinds >> static_cast<unsigned>(event.fact.kind) & 1) != 0;
}

void FactDispatcher::handleRareFact(const Fact& fact, ThreadId emitter, std::uint32_t cpu, EventId event) {
    switch (groupOf(fact.kind)) {
    case FactGroup::Switches:
        if (fact.kind == FactKind::SwitchIn)
            schedule_.enter(cpu, threads_.find(fact.subject, fact.subjectName, event), fact, event);
        else
            schedule_.leave(cpu, threads_.find(fact.other, fact.otherName, event), fact, event);
        break;
    case FactGroup::Births:
        if (const ThreadId replaced = threads_.birth(fact, emitter, event); replaced != noThread)
            retire(replaced, event);
        break;
    case FactGroup::Renames: threads_.rename(fact, emitter, event); break;
    case FactGroup::Execs: threads_.exec(fact, event); break;
    case FactGroup::Exits: threads_.exit(fact, event); break;
    case FactGroup::Migrations: migrate(fact, event); break;
    case FactGroup::BlockedReasons: {
        const ThreadId thread = threads_.find(fact.subject, event);
        trace_.threads[thread].blockedReasons.push_back({event, fact.subjectName, fact.value() != 0});
        break;
    }
    case FactGroup::Interrupts:
    case FactGroup::Softirqs: tracks_.interrupt(fact, cpu, event); break;
    case FactGroup::Frequencies: tracks_.frequency(fact, event); break;
    case FactGroup::Counters: tracks_.count(fact, event); break;
    case FactGroup::Calls:
        if (emitter != noThread)
            tracks_.call(fact, emitter, cpu, event);
        break;
    default: handleMarker(fact, emitter, event);
    }
}

void FactDispatcher::handleMarker(const Fact& fact, ThreadId emitter, EventId event) {
    if (fact.kind >= FactKind::AsyncBegin)
        return tracks_.processSpan(fact, event);
    if (emitter == noThread || fact.kind == FactKind::Unreadable)
        return;
    threads_.claimProcess(emitter, fact.other);
    if (fact.kind == FactKind::SpanBegin)
        spans_.begin(emitter, fact.subjectName, event);
    else if (fact.kind == FactKind::SpanEnd)
        spans_.end(emitter, event);
    else
        tracks_.instant(emitter, fact.subjectName, event);
}

void FactDispatcher::migrate(const Fact& fact, EventId event) {
    const auto known = [&](std::uint32_t cpu) {
        return cpu < trace_.cpus.size() ? static_cast<std::uint16_t>(cpu) : Migration::unknownCpu;
    };
    trace_.migrations.append(trace_.stepMemory, {event, threads_.find(fact.subject, fact.subjectName, event),
                                                 known(fact.movedFrom()), known(fact.movedTo())});
}

void FactDispatcher::addGap(const OriginState& origin, Timestamp end, EventId nextEvent, LossCount lost) {
    const bool isFirst = origin.lastTime == -timeLimit && origin.previous != nullptr;
    trace_.gaps.push_back(
        {{isFirst ? origin.previous->lastTime : origin.lastTime, end}, origin.origin, nextEvent, lost});
    if (shapesTimeline(origin.origin.buffer))
        schedule_.forgetAll();
    if (origin.origin.cpu != noCpu)
        tracks_.leaveInterrupts(origin.origin.cpu);
}

std::vector<EventId> FactDispatcher::pendingEvents() const {
    std::vector<EventId> events;
    for (std::uint32_t cpu = 0; cpu < trace_.cpus.size(); ++cpu)
        events.push_back(schedule_.occupiedSince(cpu));
    for (const Thread& thread : trace_.threads) // where its spans and calls may be closed
        events.insert(events.end(), {thread.exitEvent, thread.lastEvent});
    return events;
}

void FactDispatcher::addFinalLoss(OriginId origin, LossCount lost) {
    if (eventCount_ != 0)
        addGap(origins_[origin], trace_.times.end, eventCount_, lost);
}

void FactDispatcher::retire(ThreadId thread, EventId event) {
    schedule_.retire(thread, event);
    spans_.retire(thread, event);
}

void FactDispatcher::finish() {
    const EventId lastEvent = eventCount_ == 0 ? 0 : eventCount_ - 1;
    if (eventCount_ != 0) {
        for (ThreadId thread = 0; thread < trace_.threads.size(); ++thread) {
            if (trace_.threads[thread].lastEvent == noEvent)
                retire(thread, lastEvent);
        }
        schedule_.finish(lastEvent);
    }
    threads_.finish(lastEvent);
    tracks_.finish(lastEvent);
    indexGaps();
    trace_.diagnostics.add(Problem::OtherBuffersIgnored, ignoredFacts_);
    trace_.diagnostics.add(Problem::NoCpu, factsWithNoCpu_);
}

void FactDispatcher::indexGaps() {
    std::vector<TimeRange> ofAll;
    std::vector<std::vector<TimeRange>> ofCpu(trace_.cpus.size());
    for (Gap& gap : trace_.gaps) {
        gap.times.start = std::max(gap.times.start, trace_.times.start);
        if (shapesTimeline(gap.origin.buffer))
            ofAll.push_back(gap.times);
        if (provides(gap.origin.buffer, FactGroup::Switches) && gap.origin.cpu != noCpu)
            ofCpu[gap.origin.cpu].push_back(gap.times);
    }
    trace_.scheduleGaps = GapSet(std::move(ofAll));
    for (std::size_t cpu = 0; cpu < ofCpu.size(); ++cpu)
        trace_.cpus[cpu].gaps = GapSet(std::move(ofCpu[cpu]));
    trace_.diagnostics.add(Problem::LostEvents, trace_.gaps.size(), describeLosses(trace_.gaps));
}

} // namespace wakeline
