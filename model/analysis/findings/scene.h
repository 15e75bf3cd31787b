#pragma once

#include "model/analysis/activations.h"
#include "model/analysis/cpu_account.h"
#include "model/analysis/critical_path.h"
#include "model/source/facts.h"

namespace wakeline {

/// The kernel's numbers: a lower priority is stronger.
constexpr bool isRealTime(int priority) {
    return priority < firstNormalPriority;
}

/// "once", "twice", "3 times"
std::string timesInWords(std::size_t count);

/// What is known of one stalled activation, for the causes to look at.
class Scene {
public:
    /// Where most of the stall was spent.
    enum class Stall : std::uint8_t { Late, Waiting, Asleep, Uninterruptible, Interrupted, OwnWork };

    /// With `wantsBlame`, causes also do the costly work of finding a culprit and evidence.
    Scene(const Trace& trace, EventProbe& probe, const Job& job, const Activation& activation,
          const Rhythm& rhythm, bool wantsBlame);

    const Trace& trace;
    EventProbe& probe;
    const Job& job;
    const Activation& activation;
    const Rhythm& rhythm;
    const bool wantsBlame;
    /// The victim's.
    const int priority;

    Stall stall = Stall::Waiting;
    /// The states of that kind which are worth a look, longest first, and their sum. For a timer that was
    /// late, it is the wait that followed.
    std::vector<StateRef> states;
    Duration length = 0;
    /// The CPU of the first of them.
    std::uint32_t cpu = noCpu;
    /// What the victim's CPU did meanwhile, longest first. Empty for sleeps.
    std::vector<TimeShare> shares;

    [[nodiscard]] TimeRange timesOf(StateRef state) const {
        return trace.threads[state.thread].states.times(trace.events, state.index);
    }
    /// The events that start and end a state.
    [[nodiscard]] EventRange eventsOf(StateRef state) const;
    /// From the first of the stalls to the last.
    [[nodiscard]] TimeRange extent() const;
    [[nodiscard]] std::string nameOf(ThreadId thread) const;

    /// The largest share that passes, if all that pass together are at least `percent` of the stall.
    template <typename Condition>
    [[nodiscard]] const TimeShare* dominant(Condition passes, int percent = 50) const {
        Duration sum = 0;
        for (const TimeShare& share : shares)
            sum += passes(share) ? share.duration : 0;
        const auto first = std::ranges::find_if(shares, passes);
        return first != shares.end() && sum >= length / 100 * percent ? &*first : nullptr;
    }

    /// The other CPUs that were idle for at least `percent` of the stall.
    [[nodiscard]] std::vector<std::uint32_t> idleCpus(int percent) const;
    /// What the sleeps depended on.
    [[nodiscard]] const std::vector<CriticalPath::Segment>& path() const;
    /// The call to futex with which the longest sleep began, if it was recorded.
    [[nodiscard]] std::optional<EventId> futexCall() const;

private:
    void findStates();
    void accountForStates();

    mutable std::optional<std::vector<CriticalPath::Segment>> path_;
};

/// The priority at which a thread ran at that event, or last ran before it.
std::optional<int> priorityAt(const Trace& trace, ThreadId thread, EventId event);

} // namespace wakeline
