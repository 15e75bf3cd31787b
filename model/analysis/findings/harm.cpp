#include "model/analysis/findings/harm.h"

#include "model/analysis/findings/scene.h"

#include <cmath>

namespace wakeline {
namespace {

constexpr Duration millisecond = 1'000'000;
/// Nice 10.
constexpr int firstBatchPriority = 130;

class HarmJudge {
public:
    HarmJudge(const Trace& trace, const Rhythm& rhythm)
        : trace_(trace), rhythm_(rhythm), isRealTime_(isRealTime(rhythm.priority)) {
        // With fewer, nothing can be called usual.
        knowsUsual_ = rhythm.cycles >= (isRealTime_ ? 8 : 30);
        leastStall_ = isRealTime_ ? std::max(2 * millisecond, 10 * rhythm.length)
                                  : std::max(10 * millisecond, 20 * rhythm.length);
        if (!knowsUsual_)
            leastStall_ = 10 * millisecond;
    }

    /// A quick look at an activation that is not refined yet.
    [[nodiscard]] bool isSuspect(const Activation& activation, std::optional<Timestamp> expected) const {
        const Duration overdue =
            expected && activation.isByInterrupt ? activation.times.start - *expected : 0;
        const Duration length = activation.times.length() + std::max<Duration>(0, overdue);
        if (rhythm_.period && length > *rhythm_.period)
            return true;
        if (isRealTime_)
            return length >= leastStall_ || (!rhythm_.period && followsLongHandler(activation));
        return knowsUsual_ && !rhythm_.period && activation.stall() >= leastStall_;
    }

    [[nodiscard]] std::optional<Harm> judge(const Activation& activation) const {
        const Duration length = activation.times.length();
        const Duration stall = activation.stall();
        Harm harm{activation, isStarved(activation) ? Symptom::Starved : Symptom::Stall};
        if (rhythm_.period && length > *rhythm_.period) {
            harm.missedPeriods = length / *rhythm_.period;
            harm.symptom = harm.symptom == Symptom::Starved ? harm.symptom : Symptom::MissedPeriods;
            // A fair thread must expect to wait out another's turn, and may well have chosen to work on.
            const bool isHeldUp =
                stall >= 4 * millisecond && stall >= std::min(length - *rhythm_.period, length / 2);
            return isRealTime_ || isHeldUp ? std::optional(harm) : std::nullopt;
        }
        if (stall < leastStall_ || (rhythm_.period && stall < *rhythm_.period / 4))
            return std::nullopt;
        // A deadline thread that yields between its cycles never sleeps, and looks like one long wait.
        if (!knowsUsual_)
            return isRealTime_ && rhythm_.priority >= 0 &&
                           activation.waiting >= std::max(leastStall_, 3 * activation.running)
                       ? std::optional(harm)
                       : std::nullopt;
        // Work is late if more has come meanwhile. A fair thread that is seldom idle is a share of the load
        // itself.
        const bool isLate = isRealTime_
                                ? stall >= rhythm_.interval
                                : stall >= 2 * rhythm_.interval && stall >= 20 * rhythm_.longishLength &&
                                      3 * rhythm_.longishLength <= rhythm_.interval;
        harm.needsDefect = !isLate && harm.symptom != Symptom::Starved;
        return isRealTime_ || stall >= rhythm_.interval ? std::optional(harm) : std::nullopt;
    }

private:
    [[nodiscard]] bool isStarved(const Activation& activation) const {
        const Lane& states = trace_.threads[activation.thread].states;
        return StateTag(states[activation.lastState].tag).isStarved() &&
               states.times(trace_.events, activation.lastState - 1).length() * 2 >= activation.stall();
    }

    /// Without a period, that is the only sign of a late timer which costs no reading.
    [[nodiscard]] bool followsLongHandler(const Activation& activation) const {
        if (!activation.isByInterrupt || !trace_.hasInterrupts)
            return false;
        const std::uint32_t cpu =
            trace_.origin(trace_.threads[activation.thread].states[activation.firstState].event).cpu;
        const TimeRange before{activation.times.start - millisecond, activation.times.start};
        return cpu != noCpu && interruptTimeOf(trace_, cpu, before) >= millisecond / 10 * 9;
    }

    const Trace& trace_;
    const Rhythm& rhythm_;
    bool isRealTime_;
    bool knowsUsual_;
    Duration leastStall_;
};

/// A thread is not itself yet in its first activation, nor any more in its last, nor while it lacks the
/// priority that it usually has or inherits.
bool isOutOfCharacter(const Trace& trace, const Activation& activation, const Rhythm& rhythm) {
    const Thread& thread = trace.threads[activation.thread];
    for (std::size_t index = activation.firstState;
         isRealTime(rhythm.priority) && index < activation.lastState; ++index) {
        const StateTag state(thread.states[index].tag);
        if (state.phase() == Phase::Running && state.priority() != unknownPriority &&
            !isRealTime(state.priority()))
            return true;
    }
    const Step& end = thread.states[activation.lastState];
    return (thread.wasBorn && activation.firstState == 0 && activation.hasEnd) ||
           end.event > thread.exitEvent || StateTag(end.tag).phase() == Phase::Dead;
}

/// The kernel's thread that moves others between CPUs has the top priority, and does nothing that is urgent.
/// It hardly ever runs, or else the threads that it preempts go on elsewhere.
bool isStopper(const Trace& trace, std::span<const Activation> activations, const Rhythm& rhythm) {
    if (rhythm.priority != 0 || rhythm.period || trace.threads[activations.front().thread].wasBorn)
        return false;
    if (rhythm.cycles == 1 || rhythm.cycles == 2)
        return true;
    constexpr std::size_t samples = 32;
    std::size_t preempted = 0;
    std::size_t moved = 0;
    for (const Activation& one : activations.first(std::min(samples, activations.size()))) {
        const Step& run = trace.threads[one.thread].states[one.lastState - 1];
        const ThreadId before = run.tag.activity() == Activity::Busy ? trace.emitter(run.event) : noThread;
        if (before == noThread || before == idleThread)
            continue;
        const Lane& states = trace.threads[before].states;
        std::size_t next = states.intervalAt(run.event).value_or(states.size());
        while (next < states.size() && states[next].tag.activity() != Activity::Busy)
            ++next;
        ++preempted;
        moved += next < states.size() && trace.origin(states[next].event).cpu != trace.origin(run.event).cpu
                     ? 1
                     : 0;
    }
    return moved != 0 && moved * 3 >= preempted;
}

} // namespace

bool mayBeHarmed(const Trace& trace, ThreadId thread) {
    constexpr std::size_t samples = 24;
    const Lane& states = trace.threads[thread].states;
    bool isBatch = false;
    bool isWorker = false;
    for (std::size_t index = states.size() - std::min(states.size(), (states.size() + samples) / 2), seen = 0;
         index < states.size() && seen < samples; ++index, ++seen) {
        const StateTag state(states[index].tag);
        if (state.phase() == Phase::Running && state.priority() != unknownPriority) {
            if (isRealTime(state.priority()))
                return true;
            isBatch = state.priority() >= firstBatchPriority;
        } else if (state.phase() == Phase::Sleeping) {
            const std::string_view letters = trace.strings.states[state.letters()];
            isWorker = isWorker || letters == "I" || letters.ends_with('N');
        }
    }
    return !states.empty() && !isBatch && !isWorker;
}

std::vector<Harm> harmsOf(const Trace& trace, EventProbe& probe, std::span<const Activation> activations,
                          const Rhythm& rhythm, TimeRange range) {
    std::vector<Harm> harms;
    if (rhythm.priority >= firstBatchPriority || isStopper(trace, activations, rhythm))
        return harms;
    const HarmJudge judge(trace, rhythm);
    for (const Activation& found : activations) {
        std::optional<Timestamp> due;
        if (rhythm.period && &found != activations.data())
            due = expectedAfter(*std::prev(&found), rhythm);
        if (!found.isSound || !judge.isSuspect(found, due) || isOutOfCharacter(trace, found, rhythm))
            continue;
        Activation activation = found;
        refine(trace, probe, activation, due);
        if (!activation.isSound || !activation.times.touches(range) ||
            !suspendsDuring(trace, probe, activation.times).empty())
            continue;
        if (const std::optional<Harm> harm = judge.judge(activation))
            harms.push_back(*harm);
    }
    return harms;
}

double weightOf(const Harm& harm, const Rhythm& rhythm) {
    constexpr int niceZero = 120;
    const int priority = rhythm.priority;
    const double care = isRealTime(priority) ? 12 - priority / 25.0 : std::pow(1.07, niceZero - priority);
    const double stall = static_cast<double>(harm.activation.stall()) / millisecond;
    if (harm.missedPeriods != 0)
        return 4 * care * std::sqrt(static_cast<double>(harm.missedPeriods) * std::max(stall, 0.1));
    return care * std::sqrt(stall) * (harm.needsDefect ? 1 : 2);
}

} // namespace wakeline
