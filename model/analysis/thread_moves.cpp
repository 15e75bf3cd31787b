#include "model/analysis/thread_moves.h"

#include "model/base/memory_guard.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

#include <map>

namespace wakeline {
namespace {

std::vector<WakerTotals> wakersOfThread(const Trace& trace, ThreadId thread, TimeRange range,
                                        const Job& job) {
    std::map<std::tuple<ThreadId, Context, std::string_view>, WakerTotals> ofWaker;
    const Lane& states = trace.threads[thread].states;
    states.forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
        job.throwIfCancelled();
        const std::optional<Wait> wait =
            range.contains(times.start) ? waitAt(trace, thread, index) : std::nullopt;
        if (!wait || !wait->waker)
            return;
        const Waker waker = *wait->waker;
        const std::optional<IntervalRef> interrupt = interruptOf(trace, waker);
        const WakerTotals blank{.thread = thread,
                                .waker = waker.thread,
                                .context = waker.context,
                                .handler = interrupt ? spanAt(trace, *interrupt).name : std::string_view(),
                                .longestState = static_cast<std::uint32_t>(index)};
        WakerTotals& totals =
            ofWaker.try_emplace({waker.thread, waker.context, blank.handler}, blank).first->second;
        ++totals.count;
        if (!wait->complete)
            return;
        totals.waited += times.length();
        if (times.length() > totals.max.value_or(-1)) {
            totals.max = times.length();
            totals.longestState = blank.longestState;
        }
    });
    std::vector<WakerTotals> all;
    all.reserve(ofWaker.size());
    for (const auto& [key, totals] : ofWaker)
        all.push_back(totals);
    return all;
}

void addChangesOfCpu(const Trace& trace, ThreadId thread, EventRange events, std::vector<Migration>& moves) {
    const Lane& states = trace.threads[thread].states;
    const auto isRun = [&](std::size_t index) { return states[index].tag.activity() == Activity::Busy; };
    // Back to the run before the range, which says where the first one inside came from.
    std::size_t index = states.firstEndingFrom(events.first);
    while (index > 0 && (index == states.size() || states[index].event >= events.first || !isRun(index)))
        --index;
    for (std::uint32_t before = noCpu; index < states.size() && states[index].event < events.last; ++index) {
        if (!isRun(index))
            continue;
        const std::uint32_t cpu = trace.origin(states[index].event).cpu;
        if (before != noCpu && before != cpu && states[index].event >= events.first)
            moves.push_back({states[index].event, thread, shortCpu(before), shortCpu(cpu)});
        before = cpu;
    }
}

} // namespace

std::vector<WakerTotals> wakerTotals(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                     Job& job) {
    std::vector<std::vector<WakerTotals>> ofThread(trace.threads.size());
    parallelFor(job, ofThread.size(), [&](std::size_t thread, unsigned) {
        if (tracks.hasThread(static_cast<ThreadId>(thread)))
            ofThread[thread] = wakersOfThread(trace, static_cast<ThreadId>(thread), range, job);
        job.setProgress(thread, ofThread.size());
    });
    std::vector<WakerTotals> all;
    for (const std::vector<WakerTotals>& some : ofThread)
        all.insert(all.end(), some.begin(), some.end());
    std::ranges::stable_sort(all, std::greater(), &WakerTotals::count);
    return all;
}

std::string nameOfWaker(const Trace& trace, const WakerTotals& totals) {
    if (!totals.handler.empty())
        return fmt::format("{} {}", contextName(totals.context), totals.handler);
    if (totals.context == Context::Irq || totals.context == Context::Softirq)
        return totals.context == Context::Irq ? "an interrupt" : "a softirq";
    return totals.waker == noThread ? "an unknown thread" : nameOfThread(trace, totals.waker);
}

std::vector<Migration> migrationsWithin(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                        Job& job) {
    const EventRange events = trace.events.within(range);
    std::vector<Migration> moves;
    for (std::size_t index =
             trace.migrations.countWhile([&](const Migration& move) { return move.event < events.first; });
         index < trace.migrations.size() && trace.migrations[index].event < events.last; ++index) {
        job.throwIfCancelled();
        if (const Migration& move = trace.migrations[index];
            move.thread != noThread && tracks.hasThread(move.thread))
            moves.push_back(move);
    }
    if (!trace.migrations.empty())
        return moves;
    for (ThreadId thread = idleThread + 1; thread < trace.threads.size(); ++thread) {
        job.throwIfCancelled();
        watchMemory();
        if (tracks.hasThread(thread))
            addChangesOfCpu(trace, thread, events, moves);
    }
    std::ranges::stable_sort(moves, {}, &Migration::event);
    return moves;
}

} // namespace wakeline
