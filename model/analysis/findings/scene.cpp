#include "model/analysis/findings/scene.h"

#include "model/base/text.h"
#include "model/trace/labels.h"

#include <algorithm>

namespace wakeline {

std::string timesInWords(std::size_t count) {
    return count == 1 ? "once" : count == 2 ? "twice" : counted(count, "time");
}

Scene::Scene(const Trace& trace, EventProbe& probe, const Job& job, const Activation& activation,
             const Rhythm& rhythm, bool wantsBlame)
    : trace(trace), probe(probe), job(job), activation(activation), rhythm(rhythm), wantsBlame(wantsBlame),
      priority(rhythm.priority) {
    // In the order of Stall. Work that is as long as ever explains nothing.
    const std::array parts{activation.late,
                           activation.waiting,
                           activation.asleep,
                           activation.uninterruptible,
                           activation.interrupted,
                           activation.stall() * 4 < activation.times.length()
                               ? activation.running - activation.interrupted - rhythm.running
                               : 0};
    stall = static_cast<Stall>(std::ranges::max_element(parts) - parts.begin());
    findStates();
    accountForStates();
}

void Scene::findStates() {
    constexpr std::size_t mostStates = 32;
    const Lane& lane = trace.threads[activation.thread].states;
    std::vector<std::pair<Duration, std::uint32_t>> found;
    for (std::uint32_t index = activation.firstState; index < activation.lastState; ++index) {
        const Phase phase = StateTag(lane[index].tag).phase();
        const bool isOfKind = stall == Stall::Late      ? index == activation.firstState
                              : stall == Stall::Waiting ? lane[index].tag.activity() == Activity::Waiting
                              : stall == Stall::Asleep  ? phase == Phase::Sleeping
                              : stall == Stall::Uninterruptible ? phase == Phase::Stalled
                                                                : phase == Phase::Running;
        if (isOfKind)
            found.emplace_back(lane.times(trace.events, index).length(), index);
    }
    std::ranges::stable_sort(found, std::greater(), [](const auto& entry) { return entry.first; });
    for (const auto& [duration, index] : found) {
        if (duration < found.front().first / 10 || states.size() == mostStates)
            break;
        states.push_back({activation.thread, index});
        length += duration;
    }
    const StateRef first = states.at(0);
    cpu = stall == Stall::Waiting ? likelyCpuOf(trace, first) : trace.origin(lane[first.index].event).cpu;
}

void Scene::accountForStates() {
    CpuAccount account(trace, probe, job);
    if (stall == Stall::Late) {
        length = activation.late;
        account.addCpu(cpu, {activation.times.start, activation.wokenAt()});
    }
    for (const StateRef state : states) {
        if (stall == Stall::Waiting)
            account.addWait(state);
        else if (stall == Stall::Interrupted || (stall == Stall::OwnWork && trace.machine.host != nullptr))
            account.addCpu(trace.origin(eventsOf(state).first).cpu, timesOf(state));
    }
    shares = account.shares();
    if (stall == Stall::OwnWork) // a guest takes the time that its host withheld for work of its own
        std::erase_if(shares, [](const TimeShare& share) { return share.cause != TimeShare::Cause::Host; });
    if (stall == Stall::Interrupted) {
        std::erase_if(shares, [](const TimeShare& share) { return !share.isInterrupt(); });
        length = activation.interrupted;
    }
}

EventRange Scene::eventsOf(StateRef state) const {
    const Lane& lane = trace.threads[state.thread].states;
    return {lane[state.index].event, lane[state.index + 1].event};
}

TimeRange Scene::extent() const {
    if (stall == Stall::Late)
        return {activation.times.start, activation.wokenAt()};
    const auto [first, last] = std::ranges::minmax(states, {}, &StateRef::index);
    return {timesOf(first).start, timesOf(last).end};
}

std::string Scene::nameOf(ThreadId thread) const {
    return nameOfThread(trace, thread, eventsOf(states.front()).last);
}

std::vector<std::uint32_t> Scene::idleCpus(int percent) const {
    std::vector<std::uint32_t> idle;
    for (std::uint32_t other = 0; other < trace.cpus.size(); ++other) {
        Duration sum = 0;
        for (const StateRef state : states)
            sum += other == cpu ? 0 : idleTimeOf(trace, other, timesOf(state));
        if (sum > 0 && sum >= length / 100 * percent)
            idle.push_back(other);
    }
    return idle;
}

const std::vector<CriticalPath::Segment>& Scene::path() const {
    if (!path_) {
        path_.emplace();
        for (const StateRef state : states)
            std::ranges::copy(criticalPath(trace, state.thread, timesOf(state), job).segments,
                              std::back_inserter(*path_));
    }
    return *path_;
}

std::optional<EventId> Scene::futexCall() const {
    constexpr Duration wayToSleep = 500'000;
    const StateRef sleep = states.front();
    const EventRange events{trace.events.firstFrom(timesOf(sleep).start - wayToSleep), eventsOf(sleep).first};
    const Tid tid = trace.threads[sleep.thread].tid;
    const auto call = probe.lastIn(events, {.name = "sys_enter_futex", .tid = tid});
    return call && !probe.lastIn({*call, events.last}, {.name = "sys_exit_futex", .tid = tid}) ? call
                                                                                               : std::nullopt;
}

std::optional<int> priorityAt(const Trace& trace, ThreadId thread, EventId event) {
    constexpr std::size_t farthest = 8;
    const Lane& states = trace.threads[thread].states;
    const std::optional<std::size_t> at = states.intervalAt(event);
    for (std::size_t back = 0; at && back <= std::min(*at, farthest); ++back) {
        const StateTag state(states[*at - back].tag);
        if (state.phase() == Phase::Running && state.priority() != unknownPriority)
            return state.priority();
    }
    return std::nullopt;
}

} // namespace wakeline
