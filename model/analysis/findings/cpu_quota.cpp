#include "model/analysis/findings/causes.h"
#include "model/analysis/timers.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// How long after the group's timer a throttled thread is back on an idle CPU.
constexpr Duration releaseTime = 300'000;

bool isThrottled(const TimeShare& share) {
    return share.cause == TimeShare::Cause::Throttled;
}

/// The fair threads that were throttled until the victim's wait ended, which are in its group.
std::vector<StateRef> releasedTogether(const Scene& scene) {
    const Trace& trace = scene.trace;
    const Timestamp release = scene.timesOf(scene.states.front()).end;
    const EventId before = trace.events.firstFrom(release - releaseTime);
    std::vector<StateRef> waits;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        const Lane& states = trace.threads[thread].states;
        const std::optional<std::size_t> index = states.intervalAt(before == 0 ? 0 : before - 1);
        if (!index || states[*index].tag.activity() != Activity::Waiting ||
            isRealTime(priorityAt(trace, thread, before).value_or(firstNormalPriority)))
            continue;
        const StateRef wait{thread, static_cast<std::uint32_t>(*index)};
        CpuAccount account(trace, scene.probe, scene.job);
        account.addWait(wait, {-timeLimit, release});
        if (std::ranges::any_of(account.shares(), isThrottled))
            waits.push_back(wait);
    }
    return waits;
}

/// The one that ran most in the kernel's usual period, before it was throttled.
ThreadId greediestOf(const Scene& scene, const std::vector<StateRef>& waits) {
    constexpr Duration usualPeriod = 100'000'000;
    const Timestamp release = scene.timesOf(scene.states.front()).end;
    const TimeRange period{std::min(release - usualPeriod, scene.activation.times.start - usualPeriod / 10),
                           release};
    const auto ran = [&](ThreadId thread) {
        return knownTotals(scene.trace, LaneRef::states(thread), period).busy;
    };
    ThreadId greediest = scene.activation.thread;
    // A process is in one group, whether or not its threads were still runnable.
    std::vector<ThreadId> group = scene.trace.processes[scene.trace.threads[greediest].process].threads;
    for (const StateRef wait : waits)
        group.push_back(wait.thread);
    for (const ThreadId thread : group)
        greediest = ran(thread) > ran(greediest) ? thread : greediest;
    return greediest;
}

/// A fair thread is runnable, and its own CPU would rather idle.
std::optional<Diagnosis> recognizeCpuQuota(const Scene& scene) {
    constexpr Duration longerThanASlice = 4'000'000;
    if (isRealTime(scene.priority) || scene.stall != Scene::Stall::Waiting)
        return std::nullopt;
    const auto couldHaveRun = [&](const TimeShare& share) {
        return share.cause == TimeShare::Cause::Idle || isThrottled(share) || share.priority > scene.priority;
    };
    const TimeRange wait = scene.timesOf(scene.states.front());
    const bool wasThrottled = scene.dominant(isThrottled, 25) != nullptr;
    if (!wasThrottled && (wait.length() < longerThanASlice || scene.dominant(couldHaveRun) == nullptr))
        return std::nullopt;
    const auto timer =
        lastExpiryOf(scene.trace, scene.probe, "sched_cfs_period_timer", {wait.end - releaseTime, wait.end});
    const bool isIdle = scene.dominant([](const TimeShare& share) {
        return share.cause == TimeShare::Cause::Idle;
    }) != nullptr;
    const std::vector<StateRef> group = scene.wantsBlame || (isIdle && !wasThrottled && !timer)
                                            ? releasedTogether(scene)
                                            : std::vector<StateRef>();
    if (!wasThrottled && !timer && (!isIdle || group.empty()))
        return std::nullopt;

    Diagnosis diagnosis{.cure = "Raise the cgroup's cpu.max, or move the heavy work to a group of its own.",
                        .isSure = timer.has_value()};
    if (!timer && !scene.probe.mayHave("hrtimer_expire_entry"))
        diagnosis.lack = Lack::Timers;
    diagnosis.cite(timer);
    diagnosis.blame(scene, greediestOf(scene, group));
    diagnosis.reason =
        fmt::format("{} used up their cgroup's time, and it was kept from {} until the next period",
                    diagnosis.culpritName, labelOfCpu(scene.cpu));
    if (diagnosis.culprit == scene.activation.thread)
        diagnosis.reason =
            fmt::format("its cgroup's time was used up, and it was kept from {} until the next period",
                        labelOfCpu(scene.cpu));
    return diagnosis;
}

} // namespace

const StallCause cpuQuotaCause{"cpu-quota", "CPU quota", true, recognizeCpuQuota};

} // namespace wakeline
