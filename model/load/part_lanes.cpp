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
        for (SpanTrack& track : trace.spanTracks)
            pruneSpans(track.lanes);
        if (isFinal_)
            std::erase_if(trace.spanTracks, [](const SpanTrack& track) { return track.lanes.empty(); });
        for (Counter& counter : trace.counters)
            pruneSeries(counter.series);

        Column<Migration> moves;
        for (std::size_t at = 0; at < trace.migrations.size(); ++at) {
            if (const Migration& move = trace.migrations[at]; isInside(move.event))
                moves.append(memory_, move);
        }
        trace.migrations = std::move(moves);
        trace.stepMemory = std::move(memory_);
        return work_ + trace.migrations.size();
    }

private:
    [[nodiscard]] bool isInside(EventId event) const { return event >= inside_.first && event < inside_.last; }

    /// Calls `keep(index)`, in order, for the entries inside, the nearest on each side, and the last `tail`.
    template <typename EventAt, typename Keep>
    void select(std::size_t size, std::size_t tail, EventAt eventAt, Keep keep) {
        const std::size_t before = partitionPoint(size, [&](std::size_t at) { return eventAt(at) < inside_.first; });
        const std::size_t after = partitionPoint(size, [&](std::size_t at) { return eventAt(at) < inside_.last; });
        const std::size_t tailStart = size - std::min(size, tail);
        const std::size_t first = std::min(tailStart, before - std::min<std::size_t>(before, 1));
        const std::size_t last = std::min(size, after + 1);
        for (std::size_t at = first; at < last; ++at)
            keep(at);
        for (std::size_t at = std::max(last, tailStart); at < size; ++at)
            keep(at);
        work_ += 16 + last - first;
    }

    /// `alsoKeep(index)` is told of each step that stays.
    template <typename AlsoKeep>
    void pruneLane(Lane& lane, AlsoKeep alsoKeep) {
        const Column<Step> steps = std::exchange(lane.steps(), {});
        if (isFinal_ && (steps.empty() || steps.back().event < inside_.first || steps[0].event >= inside_.last))
            return;
        select(
            steps.size(), isFinal_ ? 0 : 2, [&](std::size_t at) { return steps[at].event; },
            [&](std::size_t at) {
                lane.steps().append(memory_, steps[at]);
                alsoKeep(at);
            });
    }

    void pruneCpu(Cpu& cpu) {
        const Column<Cpu::SliceDetail> details = std::exchange(cpu.details, {});
        pruneLane(cpu.slices, [&](std::size_t at) {
            cpu.details.append(memory_, at < details.size() ? details[at] : Cpu::SliceDetail());
        });
        if (isFinal_ && !cpu.details.empty()) // the last step starts no slice
            cpu.details.removeLast();

        const IdleLog idle = std::exchange(cpu.idle, {});
        select(
            idle.events.size(), 0, [&](std::size_t at) { return idle.events[at]; },
            [&](std::size_t at) {
                cpu.idle.events.append(memory_, idle.events[at]);
                cpu.idle.states.append(memory_, idle.states[at]);
            });
    }

    void pruneThread(Thread& thread) {
        pruneLane(thread.states, [](std::size_t) {});
        pruneWakeups(thread);
        pruneSpans(thread.spans);
        const std::vector<BlockedReason> reasons = std::exchange(thread.blockedReasons, {});
        select(
            reasons.size(), 0, [&](std::size_t at) { return reasons[at].event; },
            [&](std::size_t at) { thread.blockedReasons.push_back(reasons[at]); });
    }

    /// A wait's waker is the last wakeup up to its start. So before the part, those count that the kept
    /// states start from, and the last, whose wait may start inside.
    void pruneWakeups(Thread& thread) {
        const Column<EventId> wakeups = std::exchange(thread.wakeups, {});
        const Column<Step>& steps = thread.states.steps();
        const auto keep = [&](std::size_t at) {
            if (thread.wakeups.empty() || thread.wakeups.back() < wakeups[at])
                thread.wakeups.append(memory_, wakeups[at]);
        };
        const auto keepWakerOf = [&](const Step& step) {
            if (StateTag(step.tag).phase() == Phase::Woken)
                keep(wakeups.countWhile([&](EventId wakeup) { return wakeup <= step.event; }) - 1);
        };
        std::size_t index = 0;
        for (; index < steps.size() && steps[index].event < inside_.first; ++index)
            keepWakerOf(steps[index]);
        if (!isFinal_) {
            return select(
                wakeups.size(), 1, [&](std::size_t at) { return wakeups[at]; }, keep);
        }
        for (; index + 1 < steps.size() && !wakeups.empty(); ++index) {
            if (StateTag(steps[index].tag).phase() == Phase::Woken) {
                const EventId start = steps[index].event;
                if (const std::size_t count = wakeups.countWhile([&](EventId one) { return one <= start; });
                    wakeups[count - 1] < inside_.first)
                    keep(count - 1);
                break;
            }
        }
        for (std::size_t at = 0; at < wakeups.size(); ++at) {
            if (isInside(wakeups[at]))
                keep(at);
        }
    }

    void pruneSpans(std::vector<Lane>& lanes) {
        for (Lane& lane : lanes)
            pruneLane(lane, [](std::size_t) {});
        if (!isFinal_)
            return;
        const auto hasNoSpan = [](const Lane& lane) {
            return lane.empty() || (lane.size() == 1 && lane[0].tag.activity() != Activity::Busy);
        };
        while (!lanes.empty() && hasNoSpan(lanes.back()))
            lanes.pop_back();
        // The others keep the depths of those above them, and a lane of spans is never empty.
        for (Lane& lane : lanes) {
            if (hasNoSpan(lane))
                lane = {};
            while (lane.empty())
                lane.steps().append(memory_, {});
        }
    }

    void pruneSeries(Series& series) {
        const Series all = std::exchange(series, {});
        select(
            all.size(), 0, [&](std::size_t at) { return all.event(at); },
            [&](std::size_t at) {
                if (all.isReal())
                    series.appendReal(all.event(at), all.value(at));
                else
                    series.append(all.event(at), all.whole(at));
            });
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

void changeNeededEvents(Trace& trace, const std::function<EventId(EventId)>& change) {
    const auto changeIds = [&](Column<EventId>& ids) {
        for (std::size_t at = 0; at < ids.size(); ++at)
            ids[at] = change(ids[at]);
    };
    const auto changeEntries = [&](auto& entries) {
        for (std::size_t at = 0; at < entries.size(); ++at)
            entries[at].event = change(entries[at].event);
    };
    for (Cpu& cpu : trace.cpus) {
        changeEntries(cpu.slices.steps());
        changeIds(cpu.idle.events);
    }
    for (Thread& thread : trace.threads) {
        changeEntries(thread.states.steps());
        changeIds(thread.wakeups);
        changeEntries(thread.blockedReasons);
        for (Lane& lane : thread.spans)
            changeEntries(lane.steps());
    }
    for (SpanTrack& track : trace.spanTracks) {
        for (Lane& lane : track.lanes)
            changeEntries(lane.steps());
    }
    changeEntries(trace.migrations);
    for (Counter& counter : trace.counters) {
        const Series old = std::exchange(counter.series, {});
        for (std::size_t at = 0; at < old.size(); ++at) {
            if (old.isReal())
                counter.series.appendReal(change(old.event(at)), old.value(at));
            else
                counter.series.append(change(old.event(at)), old.whole(at));
        }
    }
}

} // namespace wakeline
