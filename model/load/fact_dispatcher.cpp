#include "model/load/fact_dispatcher.h"

#include "model/text.h"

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
    : trace_(trace), threads_(trace), schedule_(trace), spans_(trace) {
    if (survey != nullptr)
        providers_ = survey->providers;
    std::map<std::pair<std::uint32_t, std::uint32_t>, const OriginState*> latest;
    origins_.reserve(trace.info().origins.size());
    for (const Origin origin : trace.info().origins) {
        OriginState& state = origins_.emplace_back();
        state.origin = origin;
        state.previous = std::exchange(latest[{origin.cpu, origin.buffer}], &state);
        state.providedKinds = 1U << static_cast<unsigned>(FactKind::None);
        for (unsigned kind = 0; kind < factKindCount; ++kind)
            state.providedKinds |=
                provides(origin.buffer, groupOf(static_cast<FactKind>(kind))) ? 1U << kind : 0;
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
            ++ignoredFacts_;
        } else if (fact.kind == FactKind::Switch) {
            const ThreadId previous = threads_.find(fact.other, fact.otherName, id);
            const ThreadId next = threads_.find(fact.subject, fact.subjectName, id);
            schedule_.switchThreads(origin.origin.cpu, previous, next, fact, id);
        } else if (fact.kind == FactKind::Waking || fact.kind == FactKind::Wakeup) {
            schedule_.wake(threads_.find(fact.subject, fact.subjectName, id), fact, id);
        } else if (fact.kind != FactKind::None) {
            handleRareFact(fact, emitter, id);
        }
    }
}

bool FactDispatcher::examine(const DecodedEvent& event, OriginState& origin, ThreadId emitter, EventId id) {
    if (event.lostBefore != 0)
        addGap(origin, event.time, id, event.lostBefore);
    if (schedule_.hasSwitched(origin.origin.cpu))
        origin.isRoutine = origin.providedKinds == (1U << factKindCount) - 1;
    else
        schedule_.sawBeforeFirstSwitch(origin.origin.cpu, emitter, id);
    return (origin.providedKinds >> static_cast<unsigned>(event.fact.kind) & 1) != 0;
}

void FactDispatcher::handleRareFact(const Fact& fact, ThreadId emitter, EventId event) {
    switch (groupOf(fact.kind)) {
    case FactGroup::Births:
        if (const ThreadId replaced = threads_.birth(fact, emitter, event); replaced != noThread)
            retire(replaced, event);
        break;
    case FactGroup::Renames: threads_.rename(fact, event); break;
    case FactGroup::Execs: threads_.exec(fact, event); break;
    case FactGroup::Exits: threads_.exit(fact, event); break;
    case FactGroup::Markers:
        if (emitter == noThread)
            break;
        threads_.claimProcess(emitter, fact.other);
        if (fact.kind == FactKind::SpanBegin)
            spans_.begin(emitter, fact.subjectName, event);
        else
            spans_.end(emitter, event);
        break;
    default: break;
    }
}

void FactDispatcher::addGap(const OriginState& origin, Timestamp end, EventId nextEvent, LossCount lost) {
    const bool isFirst = origin.lastTime == -timeLimit && origin.previous != nullptr;
    trace_.gaps.push_back(
        {{isFirst ? origin.previous->lastTime : origin.lastTime, end}, origin.origin, nextEvent, lost});
    if (shapesTimeline(origin.origin.buffer))
        schedule_.forgetAll();
}

void FactDispatcher::addFinalLoss(OriginId origin, LossCount lost) {
    if (const EventId count = trace_.events.size(); count != 0)
        addGap(origins_[origin], trace_.events.time(count - 1), count, lost);
}

void FactDispatcher::retire(ThreadId thread, EventId event) {
    schedule_.retire(thread, event);
    spans_.retire(thread, event);
}

void FactDispatcher::finish() {
    if (const EventId count = trace_.events.size(); count != 0) {
        trace_.times = {trace_.events.time(0), trace_.events.time(count - 1)};
        for (ThreadId thread = 0; thread < trace_.threads.size(); ++thread) {
            if (trace_.threads[thread].lastEvent == noEvent)
                retire(thread, count - 1);
        }
        schedule_.finish(count - 1);
    }
    threads_.finish();
    indexGaps();
    trace_.diagnostics.add(Problem::OtherBuffersIgnored, ignoredFacts_);
}

void FactDispatcher::indexGaps() {
    std::vector<TimeRange> ofAll;
    std::vector<std::vector<TimeRange>> ofCpu(trace_.cpus.size());
    for (Gap& gap : trace_.gaps) {
        gap.times.start = std::max(gap.times.start, trace_.times.start);
        if (shapesTimeline(gap.origin.buffer))
            ofAll.push_back(gap.times);
        if (provides(gap.origin.buffer, FactGroup::Switches))
            ofCpu[gap.origin.cpu].push_back(gap.times);
    }
    trace_.scheduleGaps = GapSet(std::move(ofAll));
    for (std::size_t cpu = 0; cpu < ofCpu.size(); ++cpu)
        trace_.cpus[cpu].gaps = GapSet(std::move(ofCpu[cpu]));
    trace_.diagnostics.add(Problem::LostEvents, trace_.gaps.size(), describeLosses(trace_.gaps));
}

} // namespace wakeline
