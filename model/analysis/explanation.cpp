#include "model/analysis/explanation.h"

#include <algorithm>
#include <map>

namespace wakeline {
namespace {

using Cause = Explanation::Cause;
using Part = Explanation::Part;

/// Shares out a stretch of one CPU's time. Each moment goes to the first layer that covers it: gaps, hard
/// interrupts from the innermost out, soft interrupts, and last the slices.
class CpuAccount {
public:
    CpuAccount(const Trace& trace, const Job& job) : trace_(trace), job_(job) {}

    void add(std::uint32_t cpu, TimeRange range) {
        cpu_ = cpu;
        range_ = range;
        if (cpu == noCpu)
            return unknown("its CPU was not recorded", range.length());
        layers_.clear();
        lastIdleSlice_.reset();
        for (const SpanKind kind : {SpanKind::Irq, SpanKind::Softirq}) {
            for (const std::uint32_t index : trace_.cpus[cpu].spanTracks) {
                const SpanTrack& track = trace_.spanTracks[index];
                for (auto lane = track.lanes.rbegin(); track.kind == kind && lane != track.lanes.rend();
                     ++lane)
                    layers_.emplace_back(kind == SpanKind::Irq ? Cause::Irq : Cause::Softirq, &*lane);
            }
        }
        Timestamp done = range.start;
        for (const TimeRange gap : trace_.cpus[cpu].gaps.within(range)) {
            cover(0, {done, gap.start});
            unknown("events are missing", gap.overlap(range));
            done = std::max(done, gap.end);
        }
        cover(0, {done, range.end});
    }

    [[nodiscard]] std::vector<Part> parts() const {
        std::vector<Part> all;
        for (const auto& [key, duration] : durations_) {
            const auto& [cause, cpu, thread, priority, name] = key;
            all.push_back({cause, cpu, thread, priority, name, duration});
        }
        std::ranges::stable_sort(all, std::greater(), &Part::duration);
        return all;
    }

private:
    using Key = std::tuple<Cause, std::uint32_t, ThreadId, std::optional<int>, std::string>;

    void credit(Cause cause, std::string_view name, Duration duration, ThreadId thread = noThread,
                std::optional<int> priority = {}) {
        if (duration > 0)
            durations_[{cause, cpu_, thread, priority, std::string(name)}] += duration;
    }
    void unknown(std::string_view reason, Duration duration) { credit(Cause::Unknown, reason, duration); }

    void cover(std::size_t layer, TimeRange range) {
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

    void coverWithSlices(TimeRange range) {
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
            if (slice.thread == idleThread) {
                // Interrupts cut one idle slice into many pieces, which all have the same answer.
                if (std::exchange(lastIdleSlice_, index) != index)
                    lastIdleState_ = idleStateDuring(times.clampedTo(range_));
                credit(Cause::Idle, lastIdleState_, times.overlap(range));
            } else
                credit(Cause::Thread, trace_.threadName(slice.thread, slice.startEvent), times.overlap(range),
                       slice.thread, slice.priority);
        });
        unknown("its switches were not recorded", rest);
    }

    /// The last idle state that the CPU was in during `range`.
    [[nodiscard]] std::string idleStateDuring(TimeRange range) const {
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

    const Trace& trace_;
    const Job& job_;
    std::uint32_t cpu_ = noCpu;
    TimeRange range_;
    std::vector<std::pair<Cause, const Lane*>> layers_;
    std::optional<std::size_t> lastIdleSlice_;
    std::string lastIdleState_;
    std::map<Key, Duration> durations_;
};

std::vector<Migration> movesDuring(const Trace& trace, const Wait& wait) {
    std::vector<Migration> moves;
    for (std::size_t at =
             trace.migrations.countWhile([&](const Migration& move) { return move.event < wait.startEvent; });
         at < trace.migrations.size() && trace.migrations[at].event < wait.endEvent; ++at) {
        if (trace.migrations[at].thread == wait.thread)
            moves.push_back(trace.migrations[at]);
    }
    return moves;
}

Duration idleTimeOf(const Trace& trace, std::uint32_t cpu, TimeRange range, const Job& job) {
    CpuAccount account(trace, job);
    account.add(cpu, range);
    Duration idle = 0;
    for (const Part& part : account.parts())
        idle += part.cause == Cause::Idle ? part.duration : 0;
    return idle;
}

} // namespace

Explanation explain(const Trace& trace, StateRef state, const Job& job) {
    Explanation explanation;
    const Wait& wait = explanation.wait = waitAt(trace, state.thread, state.index).value_or(Wait());
    explanation.stays = staysOf(trace, state.thread, state.index, movesDuring(trace, wait));
    CpuAccount account(trace, job);
    for (const Stay& stay : explanation.stays)
        account.add(stay.cpu, {trace.events.time(stay.start), trace.events.time(stay.end)});
    explanation.parts = account.parts();
    for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu) {
        if (cpu == wait.cpu ||
            std::ranges::find(explanation.stays, cpu, &Stay::cpu) != explanation.stays.end())
            continue;
        if (const Duration idle = idleTimeOf(trace, cpu, wait.times, job); idle > 0)
            explanation.idleCpus.emplace_back(cpu, idle);
    }
    putIntoWords(trace, explanation);
    return explanation;
}

std::optional<StateRef> waitNear(const Trace& trace, Tid tid, Timestamp time) {
    std::optional<StateRef> nearest;
    Duration leastDistance = std::numeric_limits<Duration>::max();
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        const Lane& states = trace.threads[thread].states;
        for (std::uint32_t index = 0; trace.threads[thread].tid == tid && index < states.size(); ++index) {
            if (states[index].tag.activity() != Activity::Waiting)
                continue;
            const TimeRange times = states.times(trace.events, index);
            // Of two that meet at that time, the one that starts there.
            if (const auto distance = std::max<Duration>({0, times.start - time, time - times.end});
                distance <= leastDistance) {
                nearest = {thread, index};
                leastDistance = distance;
            }
        }
    }
    return nearest;
}

std::string_view causeName(Explanation::Cause cause) {
    constexpr std::array<std::string_view, 5> names{"thread", "irq", "softirq", "idle", "unknown"};
    return names[static_cast<std::size_t>(cause)];
}

} // namespace wakeline
