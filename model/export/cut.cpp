#include "model/export/cut.h"

#include "model/source/cut_notes.h"
#include "model/trace/rows.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

/// The formats have their own ways to say that.
bool isCountedByRecorder(const Gap& gap) {
    return gap.evidence.sign < Evidence::Sign::Unreadable;
}

/// Whether some of its sleeps and waits lie among those events, and all of them are in doubt.
bool isUnfollowed(const Lane& states, EventRange events) {
    bool hasAny = false;
    for (std::size_t at = states.firstEndingFrom(events.first);
         at < states.size() && states[at + 1].event < events.last; ++at) {
        if (states[at].event < events.first || states[at].tag.activity() == Activity::Busy)
            continue;
        if (!states.isDoubtful(at))
            return false;
        hasAny = true;
    }
    return hasAny;
}

} // namespace

Cut::Cut(const Trace& whole, TimeRange window, ByteSink output)
    : trace(whole), times(window), events(whole.events.within(window)), write(std::move(output)) {
    if (trace.info().cutEnding.empty())
        throw Error(
            fmt::format("Cannot cut {}: Wakeline does not write the format {}. Export its tables instead.",
                        trace.path, trace.info().format));
    if (events.size() == 0)
        throw Error(fmt::format("Cannot cut {}: it has no event in that window, and runs from {} to {}.",
                                trace.path, trace.clock().time(trace.times.start),
                                trace.clock().timeWithUnit(trace.times.end)));
}

std::vector<Cut::Loss> Cut::forEachEvent(Job& job, const Visitor& visit) const {
    constexpr EventId eventsBetweenReports = 4096;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Loss> pending;
    const auto carry = [&](const Gap& gap) {
        if (isCountedByRecorder(gap) && gap.times.touches(times))
            pending.try_emplace({gap.origin.cpu, gap.origin.buffer},
                                Loss{gap.origin, gap.lost, gap.evidence.sign == Evidence::Sign::Marked});
    };
    auto gap = std::ranges::lower_bound(trace.gaps, events.first, {}, &Gap::nextEvent);
    for (EventId event = events.first; event < events.last; ++event) {
        for (; gap != trace.gaps.end() && gap->nextEvent == event; ++gap)
            carry(*gap);
        const Origin origin = trace.origin(event);
        const auto loss = pending.extract({origin.cpu, origin.buffer});
        visit(event, loss ? &loss.mapped() : nullptr);
        if ((event - events.first) % eventsBetweenReports == 0) {
            job.throwIfCancelled();
            job.setProgress(event - events.first, events.size());
        }
    }
    std::for_each(gap, trace.gaps.end(), carry);
    std::vector<Loss> last;
    last.reserve(pending.size());
    for (const auto& [key, loss] : pending)
        last.push_back(loss);
    return last;
}

std::string Cut::notes(const Job& job) const {
    std::vector<bool> isSeen(trace.threads.size());
    for (EventId event = events.first; event < events.last; ++event) {
        job.throwIfCancelled();
        if (const ThreadId emitter = trace.emitter(event); emitter != noThread)
            isSeen[emitter] = true;
    }
    std::string text = noteOfCut();
    for (const Gap& gap : trace.gaps) {
        const bool showsAgain = !gap.evidence.isContradiction() && times.contains(gap.times);
        if (!isCountedByRecorder(gap) && !showsAgain && gap.times.overlap(times) != 0 &&
            gap.origin.cpu != noCpu)
            text += noteOfGap({gap.origin.cpu, gap.times.clampedTo(times),
                               std::clamp(gap.nextEvent, events.first, events.last) - events.first});
    }
    // Of two lives of one tid, the first is read last and counts. The second is born in the window.
    for (auto id = static_cast<ThreadId>(trace.threads.size()); id-- > 1;) {
        const Thread& thread = trace.threads[id];
        const std::size_t state = thread.states.firstEndingFrom(events.first);
        const bool changesState =
            state < thread.states.size() && thread.states[state + 1].event < events.last;
        if (!thread.existsDuring(events) || !(isSeen[id] || changesState || thread.tid == thread.pid))
            continue;
        text += noteOfThread(thread.tid, thread.pid, trace.threadName(id, events.first));
        text += isUnfollowed(thread.states, events) ? noteOfUnfollowed(thread.tid) : "";
        if (events.first == 0)
            continue;
        if (const auto before = thread.states.intervalAt(events.first - 1)) {
            const Activity activity = thread.states[*before].tag.activity();
            if ((activity == Activity::Busy || activity == Activity::Waiting) &&
                !trace.scheduleGaps.overlaps(thread.states.times(trace.events, *before)))
                text += noteOfRunnable(thread.tid);
        }
        for (const IntervalRef span : spansOpenAt(trace, id, events.first - 1)) {
            if (span.lane.kind == LaneRef::Kind::Spans && spanKindAt(trace, span) == SpanKind::Sync)
                text += noteOfOpenSpan(thread.tid, spanAt(trace, span).name);
        }
    }
    return text;
}

} // namespace wakeline
