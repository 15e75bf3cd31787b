#include "model/load/part_lanes.h"

namespace wakeline {
namespace {

/// Copies what is kept to new memory, as an Arena frees only all at once.
class Pruner {
public:
    Pruner(EventRange inside, Pruning pruning) : inside_(inside), isFinal_(pruning == Pruning::Final) {}

    std::size_t prune(Trace& trace) {
        for (Cpu& cpu : trace.cpus)
            pruneCpu(cpu);
        for (Thread& thread : trace.threads)
            pruneThread(thread);
        // The tracks of interrupts stay even if empty, because they tell that interrupts were recorded.
        for (SpanTrack& track : trace.spanTracks)
            pruneSpans(track.lanes, track.kind == SpanKind::Irq || track.kind == SpanKind::Softirq ? 1 : 0);
        if (isFinal_)
            std::erase_if(trace.spanTracks, [](const SpanTrack& track) { return track.lanes.empty(); });
        for (Counter& counter : trace.counters)
            pruneSeries(counter.series);

        keepOnly(select(trace.migrations.size(), [&](std::size_t at) { return trace.migrations[at].event; }),
                 trace.migrations);
        pruneFlows(trace.flows);
        trace.stepMemory = std::move(memory_);
        return work_;
    }

private:
    using Picks = std::vector<std::size_t>;

    [[nodiscard]] bool isInside(EventId event) const {
        return event >= inside_.first && event < inside_.last;
    }

    /// The indexes of the entries inside, of the nearest before, of the `following` after, and of the last
    /// `tail`.
    template <typename EventAt>
    Picks select(std::size_t size, EventAt eventAt, std::size_t tail = 0, std::size_t following = 1) {
        const auto countBefore = [&](EventId event) {
            return partitionPoint(size, [&](std::size_t at) { return eventAt(at) < event; });
        };
        const std::size_t tailStart = size - std::min(size, isFinal_ ? 0 : tail);
        const std::size_t last = std::min(size, countBefore(inside_.last) + following);
        Picks picks;
        for (std::size_t at = std::min(tailStart, std::max<std::size_t>(countBefore(inside_.first), 1) - 1);
             at < last; ++at)
            picks.push_back(at);
        for (std::size_t at = std::max(last, tailStart); at < size; ++at)
            picks.push_back(at);
        work_ += 64 + picks.size(); // looking at a lane costs as much as copying that many steps
        return picks;
    }

    static void addPick(Picks& picks, std::size_t index) {
        if (const auto place = std::ranges::lower_bound(picks, index);
            place == picks.end() || *place != index)
            picks.insert(place, index);
    }

    template <typename T>
    void keepOnly(const Picks& picks, Column<T>& column) {
        const Column<T> all = std::exchange(column, {});
        for (const std::size_t at : picks) {
            if (at < all.size()) // a CPU's closing step has no details
                column.append(memory_, all[at]);
        }
    }

    Picks pruneLane(Lane& lane, std::size_t following = 1) {
        Column<Step>& steps = lane.steps();
        Picks picks;
        if (!isFinal_ ||
            (!steps.empty() && steps.back().event >= inside_.first && steps[0].event < inside_.last))
            picks = select(
                steps.size(), [&](std::size_t at) { return steps[at].event; }, 2, following);
        keepOnly(picks, steps);
        return picks;
    }

    void pruneCpu(Cpu& cpu) {
        Picks picks = pruneLane(cpu.slices);
        if (isFinal_ && !picks.empty()) // the last step starts no slice
            picks.pop_back();
        keepOnly(picks, cpu.details);
        picks = select(cpu.idle.events.size(), [&](std::size_t at) { return cpu.idle.events[at]; });
        keepOnly(picks, cpu.idle.events);
        keepOnly(picks, cpu.idle.states);
    }

    void pruneThread(Thread& thread) {
        // The reason for a sleep may come as late as the end of the wait that follows it.
        pruneLane(thread.states, isFinal_ && thread.blockedReasons.empty() ? 1 : 2);
        pruneSpans(thread.spans);

        const Column<Step>& steps = thread.states.steps();
        const std::vector<BlockedReason> reasons = std::exchange(thread.blockedReasons, {});
        Picks wakeupPicks = select(
            thread.wakeups.size(), [&](std::size_t at) { return thread.wakeups[at]; }, 1);
        Picks reasonPicks = select(reasons.size(), [&](std::size_t at) { return reasons[at].event; });
        if (isFinal_ && steps.empty()) {
            std::erase_if(wakeupPicks, [&](std::size_t at) { return !isInside(thread.wakeups[at]); });
            reasonPicks.clear();
        }
        // A wait's waker is the last wakeup up to its start, and a sleep's reason the first from its start.
        for (std::size_t index = 0; index < steps.size(); ++index) {
            const EventId start = steps[index].event;
            if (isInside(start))
                continue;
            if (StateTag(steps[index].tag).phase() == Phase::Woken)
                addPick(wakeupPicks,
                        thread.wakeups.countWhile([&](EventId wakeup) { return wakeup <= start; }) - 1);
            else if (const auto reason = std::ranges::lower_bound(reasons, start, {}, &BlockedReason::event);
                     reason != reasons.end())
                addPick(reasonPicks, static_cast<std::size_t>(reason - reasons.begin()));
        }
        keepOnly(wakeupPicks, thread.wakeups);
        for (const std::size_t at : reasonPicks)
            thread.blockedReasons.push_back(reasons[at]);
    }

    void pruneSpans(std::vector<Lane>& lanes, std::size_t fewestLanes = 0) {
        for (Lane& lane : lanes)
            pruneLane(lane);
        if (!isFinal_)
            return;
        const auto hasNoSpan = [](const Lane& lane) {
            return lane.empty() || (lane.size() == 1 && lane[0].tag.activity() != Activity::Busy);
        };
        while (lanes.size() > fewestLanes && hasNoSpan(lanes.back()))
            lanes.pop_back();
        // The others keep the depths of those above them, and a lane of spans is never empty.
        for (Lane& lane : lanes) {
            if (hasNoSpan(lane))
                lane = {};
            while (lane.empty())
                lane.steps().append(memory_, {});
        }
    }

    void pruneFlows(Column<Flow>& flows) {
        Picks picks;
        for (std::size_t at = 0; at < flows.size(); ++at) {
            if (flows[at].from < inside_.last && flows[at].to >= inside_.first)
                picks.push_back(at);
        }
        work_ += picks.size();
        keepOnly(picks, flows);
    }

    void pruneSeries(Series& series) {
        const Series all = std::exchange(series, {});
        for (const std::size_t at : select(all.size(), [&](std::size_t index) { return all.event(index); })) {
            if (all.isReal())
                series.appendReal(all.event(at), all.value(at));
            else
                series.append(all.event(at), all.whole(at));
        }
    }

    EventRange inside_;
    bool isFinal_;
    Arena memory_;
    std::size_t work_ = 0;
};

} // namespace

std::size_t pruneToPart(Trace& trace, EventRange inside, Pruning pruning) {
    return Pruner(inside, pruning).prune(trace);
}

} // namespace wakeline
