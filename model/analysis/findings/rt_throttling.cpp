#include "model/analysis/findings/causes.h"
#include "model/analysis/timers.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

bool isRealTimeSlice(const Slice& slice) {
    return slice.thread != idleThread && slice.priority && isRealTime(*slice.priority);
}

/// The switch that took a runnable real-time thread off the victim's CPU in favour of the fair or idle thread
/// that is there in the middle of the wait, if that thread is still waiting too.
std::optional<Slice> evictedRealTimeSlice(const Scene& scene) {
    constexpr std::size_t farthest = 256;
    const Trace& trace = scene.trace;
    const TimeRange wait = scene.timesOf(scene.states.front());
    const EventId middle = std::max(scene.eventsOf(scene.states.front()).first + 1,
                                    trace.events.firstFrom(wait.start + wait.length() / 2)) -
                           1;
    const std::optional<std::size_t> at = trace.cpus[scene.cpu].slices.intervalAt(middle);
    for (std::size_t back = 0; at && back <= std::min(*at, farthest); ++back) {
        const Slice slice = sliceAt(trace, scene.cpu, *at - back);
        if (slice.thread == noThread || !isRealTimeSlice(slice))
            continue;
        const Lane& states = trace.threads[slice.thread].states;
        const std::optional<std::size_t> state = states.intervalAt(middle);
        // A thread that held a lock may have been real-time only by inheritance, until that switch.
        const bool isStillRealTime =
            isRealTime(static_cast<int>(scene.probe.number(slice.endEvent, "prev_prio").value_or(0)));
        return back != 0 && state && states[*state].event == slice.endEvent && isStillRealTime &&
                       StateTag(states[*state].tag).phase() == Phase::Preempted
                   ? std::optional(slice)
                   : std::nullopt;
    }
    return std::nullopt;
}

/// The real-time thread that ran most on the CPU in the kernel's usual period, and whether all of them
/// together had it for most of that time.
std::pair<ThreadId, bool> realTimeLoadOf(const Scene& scene) {
    constexpr Duration usualPeriod = 1'000'000'000;
    const Timestamp end = scene.timesOf(scene.states.front()).start;
    const TimeRange period{std::max(end - usualPeriod, scene.trace.loadedTimes().start), end};
    std::map<ThreadId, Duration> ran{{scene.activation.thread, 0}};
    scene.trace.cpus[scene.cpu].slices.forEach(
        scene.trace.events, period, [&](std::size_t index, TimeRange times) {
            if (const Slice slice = sliceAt(scene.trace, scene.cpu, index);
                slice.thread != noThread && isRealTimeSlice(slice))
                ran[slice.thread] += times.overlap(period);
        });
    Duration sum = 0;
    for (const auto& [thread, time] : ran)
        sum += time;
    return {std::ranges::max_element(ran, {}, [](const auto& entry) { return entry.second; })->first,
            sum >= period.length() / 2};
}

/// The CPU is given to fair threads or to idle while real-time threads are runnable on it.
std::optional<Diagnosis> recognizeRtThrottling(const Scene& scene) {
    if (!isRealTime(scene.priority) || scene.stall != Scene::Stall::Waiting ||
        scene.cpu >= scene.trace.cpus.size())
        return std::nullopt;
    const TimeShare* holder = scene.dominant([](const TimeShare& share) {
        return share.cause == TimeShare::Cause::Throttled || share.cause == TimeShare::Cause::Idle ||
               share.priority >= firstNormalPriority;
    });
    const std::optional<Slice> evicted = holder != nullptr ? evictedRealTimeSlice(scene) : std::nullopt;
    const bool idled =
        scene.dominant([](const TimeShare& share) { return share.cause == TimeShare::Cause::Throttled; },
                       25) != nullptr;
    if (holder == nullptr || (!evicted && !idled))
        return std::nullopt;

    const Timestamp end = scene.timesOf(scene.states.front()).end;
    const Timestamp start = evicted ? evicted->times.end : end;
    const auto serverTimer =
        lastExpiryOf(scene.trace, scene.probe, "dl_task_timer", {start - 200'000, start});
    const auto periodTimer =
        lastExpiryOf(scene.trace, scene.probe, "sched_rt_period_timer", {end - 300'000, end});
    const auto [busiest, isHeavy] = realTimeLoadOf(scene);
    if (!isHeavy && !periodTimer && !serverTimer && !(evicted && idled))
        return std::nullopt;
    // With a light load, it takes a budget that was set low.
    Diagnosis diagnosis{.isSure = isHeavy || periodTimer || serverTimer};
    if (!diagnosis.isSure)
        diagnosis.lack = Lack::Timers;
    diagnosis.blame(scene, busiest);
    diagnosis.cite(evicted ? std::optional(evicted->endEvent) : std::nullopt);
    diagnosis.cite(periodTimer ? periodTimer : serverTimer);
    if (holder->thread != noThread)
        diagnosis.bystanders.push_back(holder->thread);
    const std::string cpu = labelOfCpu(scene.cpu);
    if (serverTimer && !periodTimer && holder->thread != noThread) {
        diagnosis.reason =
            fmt::format("{} starved {} on {}, so the fair server ran that ahead of all real-time threads",
                        diagnosis.culpritName, holder->name, cpu);
        diagnosis.cure = fmt::format("Let {} sleep now and then, or keep fair threads off that CPU.",
                                     diagnosis.culpritName);
    } else {
        diagnosis.reason = fmt::format(
            "{} used up the time that real-time threads may have on {}, so all of them were stopped",
            diagnosis.culpritName, cpu);
        diagnosis.cure =
            fmt::format("Let {} sleep now and then, give it a CPU of its own, or raise sched_rt_runtime_us.",
                        diagnosis.culpritName);
    }
    return diagnosis;
}

} // namespace

const StallCause rtThrottlingCause{"rt-throttling", "real-time throttling", true, recognizeRtThrottling};

} // namespace wakeline
