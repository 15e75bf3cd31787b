#include "model/analysis/gate.h"

#include "model/base/text.h"
#include "model/source/advice.h"
#include "model/trace/gap_text.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// Finds the stretches in which a wait over the limit could hide.
class BlindSpots {
public:
    BlindSpots(const Trace& trace, const WaitQuery& query, Duration limit, const Job& job)
        : trace_(trace), query_(query), limit_(limit) {
        findGaps();
        for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
            job.throwIfCancelled();
            if (!query.threads || query.threads->contains(thread))
                findInStates(thread);
        }
        // Each may be short, and yet they show that wakeups were not being recorded.
        if (unwokenSleeps_ * 2 > endedSleeps_ && reason_.empty())
            add(query.range, sayNotRecorded("wakeups for most sleeps", Lack::Wakeups, trace.info()));
    }

    /// Of the first that was found; empty if there is none.
    [[nodiscard]] const std::string& reason() const { return reason_; }

    /// The CPUs that have no long gap.
    [[nodiscard]] std::set<std::uint32_t> coveredCpus() const {
        std::set<std::uint32_t> cpus;
        for (std::uint32_t cpu = 0; cpu < trace_.cpus.size(); ++cpu) {
            if (!blindCpus_.contains(cpu) && (!query_.cpus || query_.cpus->contains(cpu)))
                cpus.insert(cpu);
        }
        return cpus;
    }

    /// The longest stretch that touches none of them.
    [[nodiscard]] TimeRange longestClearing() const {
        const TimeRange all = query_.range.clampedTo(trace_.loadedTimes());
        const GapSet spots(spots_);
        TimeRange best{0, -1};
        Timestamp start = all.start;
        const auto offer = [&](Timestamp end) {
            best = end - start > best.length() ? TimeRange{start, end} : best;
        };
        for (const TimeRange spot : spots.within(all)) {
            offer(spot.start - 1);
            start = spot.end + 1;
        }
        offer(all.end);
        return best;
    }

private:
    void add(TimeRange times, const std::string& reason) {
        spots_.push_back(times);
        if (reason_.empty())
            reason_ = reason;
    }

    void findGaps() {
        for (std::uint32_t cpu = 0; cpu < trace_.cpus.size(); ++cpu) {
            for (const TimeRange gap : trace_.cpus[cpu].gaps.within(query_.range)) {
                if (gap.overlap(query_.range) <= limit_ || (query_.cpus && !query_.cpus->contains(cpu)))
                    continue;
                blindCpus_.insert(cpu);
                add(gap, reason_.empty() ? sayGap(cpu, gap) : "");
            }
        }
    }

    [[nodiscard]] std::string sayGap(std::uint32_t cpu, TimeRange times) const {
        const auto gap = std::ranges::find_if(
            trace_.gaps, [&](const Gap& one) { return one.origin.cpu == cpu && one.times.touches(times); });
        return fmt::format("A longer wait could hide in a gap of {}. {}",
                           trace_.clock().roundedDuration(times.overlap(query_.range)),
                           gap == trace_.gaps.end() ? "" : evidenceOf(trace_, *gap));
    }

    void findInStates(ThreadId thread) {
        const Lane& states = trace_.threads[thread].states;
        const EventRange events = trace_.events.within(query_.range);
        for (auto index = static_cast<std::uint32_t>(states.firstEndingFrom(events.first));
             index < states.size() && states[index].event < events.last; ++index) {
            const Phase phase = StateTag(states[index].tag).phase();
            const Phase next = StateTag(states[index + 1].tag).phase();
            if (phase == Phase::Woken || phase == Phase::Preempted) {
                if (!trace_.gaps.empty() || states.isDoubtful(index))
                    checkWait({thread, index}, phase);
            } else if ((phase == Phase::Sleeping || phase == Phase::Stalled) &&
                       query_.kind != WaitKind::Preempt) {
                endedSleeps_ += next == Phase::Running || next == Phase::Woken ? 1 : 0;
                if (next == Phase::Running)
                    checkUnwokenSleep({thread, index});
            }
        }
    }

    void checkWait(StateRef wait, Phase phase) {
        const TimeRange times = trace_.threads[wait.thread].states.times(trace_.events, wait.index);
        const Bound bound = times.length() > limit_ ? boundOf(trace_, wait, times) : Bound::Exact;
        // In a gap, a preempted thread may have run, slept and been woken, and a woken one been preempted.
        const bool isOfKind = query_.kind == WaitKind::All || trace_.scheduleGaps.overlaps(times) ||
                              (phase == Phase::Woken) == (query_.kind == WaitKind::Wakeup);
        if ((bound == Bound::AtMost || bound == Bound::None) && isOfKind && isChosen(trace_, query_, wait))
            add(times, reason_.empty() ? sayState(wait, times, "may have waited up to", "") : "");
    }

    void checkUnwokenSleep(StateRef sleep) {
        const Thread& thread = trace_.threads[sleep.thread];
        const TimeRange times = thread.states.times(trace_.events, sleep.index);
        if (!query_.range.contains(times.end) || hasWakeupNear(thread, times))
            return;
        // A filter is about waits, and cannot tell whether it would have taken this one.
        WaitQuery unfiltered = query_;
        unfiltered.accepts = {};
        if (!isChosen(trace_, unfiltered, sleep))
            return;
        ++unwokenSleeps_;
        if (times.length() > limit_)
            add(times, reason_.empty()
                           ? sayState(sleep, times, "ran with no recorded wakeup, after a sleep of",
                                      trace_.gaps.empty() ? sayWakeupsAreMissing() : "")
                           : "");
    }

    /// Clocks that differ can sort a wakeup just outside the sleep that it ends.
    [[nodiscard]] bool hasWakeupNear(const Thread& thread, TimeRange sleep) const {
        const std::size_t next =
            thread.wakeups.countWhile([&](EventId event) { return trace_.events.time(event) < sleep.end; });
        return next < thread.wakeups.size() &&
               trace_.events.time(thread.wakeups[next]) - sleep.end <= trace_.info().clockSkew;
    }

    [[nodiscard]] std::string sayWakeupsAreMissing() const {
        return fmt::format(" If wakeups were left out, {}.", adviceOn(Lack::Wakeups, trace_.info()));
    }

    [[nodiscard]] std::string sayState(StateRef state, TimeRange times, std::string_view what,
                                       std::string_view more) const {
        return fmt::format("{} {} {} from {}.{}", labelOfThread(trace_, state.thread), what,
                           trace_.clock().roundedDuration(times.length()),
                           trace_.clock().timeWithUnit(times.start), more);
    }

    const Trace& trace_;
    const WaitQuery& query_;
    Duration limit_;
    std::vector<TimeRange> spots_;
    std::set<std::uint32_t> blindCpus_;
    std::string reason_;
    std::uint64_t endedSleeps_ = 0;
    std::uint64_t unwokenSleeps_ = 0;
};

std::string optionsFor(const Trace& trace, TimeRange range) {
    return fmt::format("--from {} --to {}", trace.clock().time(range.start), trace.clock().time(range.end));
}

std::string sayNothingIsChosen(const Trace& trace) {
    return "The options leave no wait to judge. The trace runs " + optionsFor(trace, trace.loadedTimes());
}

bool canBeJudged(const Trace& trace, const WaitQuery& query, Duration limit, const Job& job) {
    return !worstWaits(trace, query, 1, job).empty() && BlindSpots(trace, query, limit, job).reason().empty();
}

/// Options that choose the most that can be judged; empty if none is found.
std::string optionsToJudge(const Trace& trace, WaitQuery query, Duration limit, const BlindSpots& spots,
                           const Job& job) {
    std::vector<std::string> choices;
    WaitQuery shorter = query;
    shorter.range = spots.longestClearing();
    if (shorter.range.length() > 0 && canBeJudged(trace, shorter, limit, job))
        choices.push_back(optionsFor(trace, shorter.range));

    const std::set<std::uint32_t> covered = spots.coveredCpus();
    if (!covered.empty() && covered.size() < (query.cpus ? query.cpus->size() : trace.cpus.size())) {
        query.cpus = covered;
        const std::string cpus = fmt::format("--cpu {}", fmt::join(covered, ","));
        const BlindSpots rest(trace, query, limit, job);
        query.range = rest.reason().empty() ? query.range : rest.longestClearing();
        if ((rest.reason().empty() || choices.empty()) && query.range.length() > 0 &&
            canBeJudged(trace, query, limit, job))
            choices.push_back(rest.reason().empty() ? cpus : cpus + " " + optionsFor(trace, query.range));
    }
    return listInWords(choices, "or");
}

} // namespace

Verdict judgeWaits(const Trace& trace, const WaitQuery& query, Duration limit, Job& job) {
    using enum Verdict::Outcome;
    const Clock& clock = trace.clock();
    const WaitStatistics waits = latencyReport(trace, query, job).all;
    if (waits.max > limit)
        return {Fails, fmt::format("the longest wait, {}{}, is over the limit of {}.",
                                   waits.atLeast.max == waits.max ? "at least " : "",
                                   clock.exactDuration(waits.max), clock.exactDuration(limit))};
    if (std::string reason = whyNoWaits(trace, query); !reason.empty())
        return {CannotJudge, std::move(reason)};
    if (const BlindSpots spots(trace, query, limit, job); !spots.reason().empty()) {
        const std::string options = optionsToJudge(trace, query, limit, spots, job);
        return {CannotJudge, std::string(trimmed(spots.reason())) +
                                 (options.empty() ? "" : " What can be judged: " + options)};
    }
    return waits.hasRanked() ? Verdict() : Verdict{CannotJudge, sayNothingIsChosen(trace)};
}

std::string sayMissingTracks(const Trace& trace, const std::set<Tid>& tids,
                             const std::set<std::uint32_t>& cpus) {
    for (const Tid tid : tids) {
        if (trace.threadFinder.find(tid, 0) == noThread)
            return fmt::format("It has no thread {}.", tid);
    }
    return !cpus.empty() && *cpus.rbegin() >= trace.cpus.size()
               ? fmt::format("It has no CPU {}.", *cpus.rbegin())
               : "";
}

std::string whyFindingsMayHide(const Trace& trace, WaitQuery query, const Job& job) {
    // The shortest stall that is likely to be a finding. Other threads' waits do not matter one by one.
    constexpr Duration shortest = 1'000'000;
    if (!trace.clock().countsNanoseconds)
        return "Its clock counts ticks, not time.";
    query.kind = WaitKind::All;
    if (std::string reason = whyNoWaits(trace, query); !reason.empty())
        return reason;
    WaitQuery realTime = query;
    realTime.realTimeOnly = true;
    if (const BlindSpots spots(trace, realTime, shortest, job); !spots.reason().empty()) {
        const TimeRange clearing = spots.longestClearing();
        return std::string(trimmed(spots.reason())) +
               (clearing.length() > 0 ? " What can be judged: " + optionsFor(trace, clearing) : "");
    }
    if (std::string reason = BlindSpots(trace, query, timeLimit, job).reason(); !reason.empty())
        return reason;
    return worstWaits(trace, query, 1, job).empty() ? sayNothingIsChosen(trace) : "";
}

} // namespace wakeline
