#include "model/analysis/activations.h"

#include "model/analysis/cpu_account.h"
#include "model/analysis/timers.h"
#include "model/source/facts.h"

#include <algorithm>
#include <cmath>

namespace wakeline {
namespace {

/// Figures of what is usual come from at most so many evenly spaced samples.
constexpr std::size_t mostSamples = 256;
/// The share of a period by which a gap may miss a multiple of it.
constexpr double periodTolerance = 0.1;

bool isSleep(Phase phase) {
    return phase == Phase::Sleeping || phase == Phase::Stalled;
}

bool isByInterrupt(StateTag woken) {
    return woken.wakerContext() == Context::Irq || woken.wakerContext() == Context::Softirq;
}

template <typename T>
T medianOf(std::vector<T>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// How long the last few cycles ran.
using RecentWork = std::array<Duration, 4>;

/// Tells a thread's sleeps for more work from those in the middle of it.
///
/// An interrupt, or one of the threads that usually wake it, brings work. Any other thread ends a sleep in
/// mid-cycle if it, or those that woke it in turn, were at work all along, as the holder of a lock is. So is
/// a thread that only computes, so the two must also be of one process, or the cycle evidently unfinished.
class SleepJudge {
public:
    SleepJudge(const Trace& trace, ThreadId thread)
        : trace_(trace), thread_(trace.threads[thread]), states_(thread_.states) {
        std::vector<EventId> wakings;
        wakings.reserve(mostSamples / 2);
        std::size_t byInterrupt = 0;
        std::size_t uninterruptible = 0;
        bool isRealTime = false;
        // Runs of states, since a stride could keep step with the thread's own cycle.
        constexpr std::size_t run = 32;
        const std::size_t stride = std::max(run, states_.size() / (mostSamples / run));
        for (std::size_t first = 0; first < states_.size(); first += stride) {
            for (std::size_t index = first; index < std::min(first + run, states_.size()); ++index) {
                const StateTag state(states_[index].tag);
                const StateTag next(states_[index + 1].tag);
                isRealTime =
                    isRealTime || (state.phase() == Phase::Running && state.priority() != unknownPriority &&
                                   state.priority() < firstNormalPriority);
                if (!isSleep(state.phase()) || next.phase() != Phase::Woken)
                    continue;
                if (state.phase() == Phase::Stalled)
                    ++uninterruptible;
                else if (isByInterrupt(next))
                    ++byInterrupt;
                else
                    wakings.push_back(states_[index + 1].event);
            }
        }
        const std::size_t sleeps = byInterrupt + wakings.size();
        waitsForWorkUninterruptibly_ = sleeps * 20 < uninterruptible;
        isDrivenByInterrupts_ = byInterrupt * 2 >= sleeps;
        isAlmostOnlyByInterrupts_ = byInterrupt * 10 >= sleeps * 9;
        findUsualWakers(wakings, sleeps, isRealTime);
    }

    /// For a state that is a sleep, after `ranSoFar` of the cycle's work.
    [[nodiscard]] bool isInMidCycle(std::size_t index, Duration ranSoFar, const RecentWork& recent) const {
        if (StateTag(states_[index].tag).phase() == Phase::Stalled)
            return !waitsForWorkUninterruptibly_;
        const StateTag next(states_[index + 1].tag);
        if (!hasUnusualWakers_ || next.phase() != Phase::Woken || next.wakerContext() != Context::Thread)
            return false;
        return std::ranges::count(usualWakers_, trace_.events.tid(states_[index + 1].event)) == 0 &&
               wasHeldUp(index, ranSoFar, std::ranges::min(recent));
    }

private:
    /// For a sleep that an unusual thread ended.
    [[nodiscard]] [[gnu::noinline]] bool wasHeldUp(std::size_t index, Duration ranSoFar,
                                                   Duration leastWork) const {
        const EventId waking = states_[index + 1].event;
        const ThreadId waker = trace_.emitter(waking);
        const std::optional<bool> isSibling =
            waker == noThread ? false : sharesProcessWith(trace_.threads[waker]);
        const bool isUnfinished = ranSoFar * 2 < leastWork;
        if (isSibling == true)
            return (isAlmostOnlyByInterrupts_ && isUnfinished) ||
                   wasAtWorkSince(states_[index].event, waking);
        return isSibling != false && isUnfinished && wasAtWorkSince(states_[index].event, waking);
    }

    void findUsualWakers(std::span<const EventId> wakings, std::size_t sleeps, bool isRealTime) {
        // In a loop of its own, so that the cache misses overlap.
        std::vector<Tid> wakers(isDrivenByInterrupts_ ? 0 : wakings.size());
        for (std::size_t at = 0; at < wakers.size(); ++at)
            wakers[at] = trace_.events.tid(wakings[at]);
        std::ranges::sort(wakers);
        std::size_t most = 0;
        for (auto first = wakers.begin(); first != wakers.end();) {
            const auto last = std::upper_bound(first, wakers.end(), *first);
            const auto count = static_cast<std::size_t>(last - first);
            if (count * 8 >= sleeps)
                usualWakers_.push_back(*first);
            most = std::max(most, count);
            first = last;
        }
        // Where many threads bring work, none stands out as the holder of a lock.
        hasUnusualWakers_ = isDrivenByInterrupts_ || isRealTime || most * 3 >= sleeps;
    }

    /// Absent if the trace does not say.
    [[nodiscard]] std::optional<bool> sharesProcessWith(const Thread& other) const {
        // All the threads of a process that started during the trace are known to be its own.
        const auto isWhollyKnown = [&](const Thread& one) {
            return one.pid != unknownTid && trace_.threads[trace_.processes[one.process].leader].wasBorn;
        };
        if (other.process == thread_.process)
            return true;
        if ((other.pid != unknownTid && thread_.pid != unknownTid) || isWhollyKnown(other) ||
            isWhollyKnown(thread_))
            return false;
        return std::nullopt;
    }

    [[nodiscard]] bool wasAtWorkSince(EventId sleep, EventId waking) const {
        constexpr int mostStates = 256;
        ThreadId thread = trace_.emitter(waking);
        constexpr auto unknown = std::numeric_limits<std::size_t>::max();
        std::size_t index = unknown;
        for (int step = 0; step < mostStates && thread != noThread && thread != idleThread; ++step) {
            const Lane& states = trace_.threads[thread].states;
            index = index != unknown ? index - 1 : states.intervalAt(waking).value_or(unknown);
            if (index >= states.size())
                return false;
            const Phase phase = StateTag(states[index].tag).phase();
            if (phase == Phase::Sleeping) {
                const StateTag woken(states[index + 1].tag);
                if (woken.phase() != Phase::Woken || woken.wakerContext() != Context::Thread)
                    return false;
                waking = states[index + 1].event;
                thread = trace_.emitter(waking);
                index = unknown;
            } else if (phase == Phase::Unknown || states[index].event <= sleep) {
                return phase != Phase::Unknown;
            }
            if (waking <= sleep)
                return true;
        }
        return false;
    }

    const Trace& trace_;
    const Thread& thread_;
    const Lane& states_;
    std::vector<Tid> usualWakers_;
    bool hasUnusualWakers_ = false;
    bool isDrivenByInterrupts_ = false;
    bool isAlmostOnlyByInterrupts_ = false;
    bool waitsForWorkUninterruptibly_ = false;
};

/// The gaps must mostly be one period long, and else whole multiples of it.
bool areRegular(const std::vector<Duration>& gaps, Duration median) {
    constexpr std::size_t fewest = 7;
    constexpr std::size_t enough = 20;
    if (gaps.size() < fewest || median <= 0)
        return false;
    std::size_t single = 0;
    std::size_t multiple = 0;
    for (const Duration gap : gaps) {
        const double periods = static_cast<double>(gap) / static_cast<double>(median);
        const bool isWhole = periods > 0.5 && std::abs(periods - std::round(periods)) < periodTolerance;
        multiple += isWhole ? 1 : 0;
        single += isWhole && periods < 1.5 ? 1 : 0;
    }
    return gaps.size() < enough ? single * 10 >= gaps.size() * 7 && multiple * 10 >= gaps.size() * 9
                                : single * 2 >= gaps.size() && multiple * 10 >= gaps.size() * 7;
}

/// Searches only when an activation lies past the gap that the last search found.
void doubtThoseInGaps(const GapSet& gaps, std::span<Activation> activations) {
    std::span<const TimeRange> ahead =
        gaps.within({activations.front().times.start, activations.back().times.end});
    for (auto one = activations.begin(); one != activations.end() && !ahead.empty(); ++one) {
        if (ahead.front().end <= one->times.start)
            ahead = {std::ranges::upper_bound(ahead, one->times.start, {}, &TimeRange::end), ahead.end()};
        one->isSound = one->isSound && (ahead.empty() || ahead.front().start >= one->times.end);
    }
}

} // namespace

void findActivations(const Trace& trace, ThreadId thread, std::vector<Activation>& out) {
    out.clear();
    const Lane& states = trace.threads[thread].states;
    const SleepJudge judge(trace, thread);
    // By Phase. No activation has time of the first.
    static constexpr std::array shareOfPhase{&Activation::late,    &Activation::running,
                                             &Activation::waiting, &Activation::waiting,
                                             &Activation::asleep,  &Activation::uninterruptible};
    const Activation blank{.thread = thread}; // copying it is quicker than clearing a new one
    Activation* open = nullptr;
    RecentWork recentWork{};
    bool followsSleep = false;
    states.forAll(trace.events, [&](std::size_t index, TimeRange times) {
        const StateTag state(states[index].tag);
        const Phase phase = state.phase();
        const bool isOutside =
            phase == Phase::Unknown || phase == Phase::Dead ||
            (isSleep(phase) && (open == nullptr || !judge.isInMidCycle(index, open->running, recentWork)));
        if (isOutside) {
            if (open != nullptr) {
                open->hasEnd = phase != Phase::Unknown;
                recentWork[out.size() % recentWork.size()] = open->running;
            }
            open = nullptr;
            followsSleep = isSleep(phase);
            return;
        }
        if (open == nullptr) {
            open = &out.emplace_back(blank);
            open->times.start = times.start;
            open->firstState = static_cast<std::uint32_t>(index);
            open->hasStart = phase == Phase::Woken || (followsSleep && !trace.hasWakeups);
            open->isByInterrupt = phase == Phase::Woken && isByInterrupt(state);
        }
        open->times.end = times.end;
        open->lastState = static_cast<std::uint32_t>(index + 1);
        open->*shareOfPhase[static_cast<std::size_t>(phase)] += times.length();
        if (phase == Phase::Running && open->priority == unknownPriority)
            open->priority = state.priority();
        if (!states.isDoubtful(index))
            return;
        if (const StateTag next(states[index + 1].tag); !next.isStarved())
            open->isSound = open->isSound && index + 1 == states.size() && phase == Phase::Running;
        else if (open->priority == unknownPriority)
            open->priority = next.starvedPriority();
    });
    if (!out.empty())
        doubtThoseInGaps(trace.scheduleGaps, out);
}

Rhythm rhythmOf(std::span<const Activation> activations) {
    Rhythm rhythm;
    std::vector<Duration> lengths;
    std::vector<Duration> runs;
    std::vector<Duration> gaps;
    std::vector<int> priorities;
    const std::size_t stride = activations.size() / mostSamples + 1;
    for (std::vector<Duration>* samples : {&lengths, &runs, &gaps})
        samples->reserve(activations.size() / stride + 1);
    const bool byInterrupt =
        std::ranges::count_if(activations, &Activation::isByInterrupt) * 2 > std::ssize(activations);
    const auto gapAfter = [&](std::size_t at) -> std::optional<Duration> {
        const Activation& one = activations[at];
        const bool isStrayed = byInterrupt && !one.isByInterrupt;
        if (!one.isComplete() || isStrayed || at + 1 == activations.size() || !activations[at + 1].hasStart)
            return std::nullopt;
        return activations[at + 1].wokenAt() - one.wokenAt();
    };
    rhythm.cycles = static_cast<std::size_t>(std::ranges::count_if(activations, &Activation::isComplete));
    for (std::size_t at = 0; at < activations.size(); at += stride) {
        const Activation& one = activations[at];
        if (one.priority != unknownPriority)
            priorities.push_back(one.priority);
        if (!one.isComplete())
            continue;
        lengths.push_back(one.times.length());
        runs.push_back(one.running);
        if (const std::optional<Duration> gap = gapAfter(at))
            gaps.push_back(*gap);
    }
    if (!priorities.empty()) { // of two, the one that it set for itself after it started
        const auto middle = priorities.begin() + (std::ssize(priorities) - 1) / 2;
        if (std::ranges::adjacent_find(priorities, std::not_equal_to()) != priorities.end())
            std::ranges::nth_element(priorities, middle);
        rhythm.priority = *middle;
    }
    if (!lengths.empty()) {
        rhythm.length = medianOf(lengths);
        const auto longish = lengths.begin() + std::ssize(lengths) * 9 / 10;
        std::nth_element(lengths.begin() + std::ssize(lengths) / 2, longish, lengths.end());
        rhythm.longishLength = *longish;
        rhythm.running = medianOf(runs);
    }
    if (!gaps.empty())
        rhythm.interval = medianOf(gaps);
    if (!areRegular(gaps, rhythm.interval))
        return rhythm;
    // The mean is over all gaps, so that their jitter cancels. A stride can keep step with the jitter.
    const auto usual = static_cast<double>(rhythm.interval);
    double sum = 0;
    double count = 0;
    for (std::size_t at = 0; at < activations.size(); ++at) {
        if (const auto gap = static_cast<double>(gapAfter(at).value_or(0));
            std::abs(gap - usual) < usual * periodTolerance) {
            sum += gap;
            ++count;
        }
    }
    rhythm.period = std::llround(sum / count);
    return rhythm;
}

std::optional<Timestamp> expectedAfter(const Activation& previous, const Rhythm& rhythm) {
    if (!rhythm.period || !previous.isComplete())
        return std::nullopt;
    const Duration periods = previous.times.length() / *rhythm.period + 1;
    return previous.times.start + periods * *rhythm.period;
}

void refine(const Trace& trace, EventProbe& probe, Activation& activation,
            std::optional<Timestamp> expected) {
    const Lane& states = trace.threads[activation.thread].states;
    for (std::size_t index = activation.firstState; trace.hasInterrupts && index < activation.lastState;
         ++index) {
        if (states[index].tag.activity() == Activity::Busy)
            activation.interrupted += interruptTimeOf(trace, trace.origin(states[index].event).cpu,
                                                      states.times(trace.events, index));
    }
    if (!activation.isByInterrupt || activation.firstState == 0)
        return;
    const EventId waking = states[activation.firstState].event;
    const EventId sleep = states[activation.firstState - 1].event;
    const Timestamp woken = activation.times.start;
    const std::uint32_t cpu = trace.origin(waking).cpu;
    if (const auto timer = timerBehind(trace, probe, activation.thread, sleep, waking)) {
        activation.times.start = timer->due;
        activation.hasDueTime = true;
    } else if (expected && *expected < woken && *expected >= trace.events.time(sleep) && cpu != noCpu) {
        // It may have chosen to sleep longer, unless handlers had its timer's CPU all that while.
        constexpr Duration jitter = 200'000;
        const TimeRange overdue{*expected, woken};
        if (overdue.length() > jitter && interruptTimeOf(trace, cpu, overdue) * 10 >= overdue.length() * 8)
            activation.times.start = *expected;
    }
    activation.late = woken - activation.times.start;
    activation.isSound = activation.isSound && !trace.scheduleGaps.overlaps(activation.times);
}

} // namespace wakeline
