#include "model/analysis/findings/causes.h"
#include "model/analysis/timers.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// Nothing but another deadline thread keeps a deadline thread waiting, unless its runtime is used up.
std::optional<Diagnosis> recognizeDeadlineOverrun(const Scene& scene) {
    const auto isWeaker = [](const TimeShare& share) {
        return share.cause == TimeShare::Cause::Throttled || share.cause == TimeShare::Cause::Idle ||
               share.priority.value_or(-1) >= 0;
    };
    if (scene.priority >= 0 || scene.stall != Scene::Stall::Waiting || scene.dominant(isWeaker) == nullptr)
        return std::nullopt;
    const Lane& states = scene.trace.threads[scene.activation.thread].states;
    const auto throttles = std::ranges::count_if(scene.states, [&](StateRef wait) {
        return StateTag(states[wait.index].tag).phase() == Phase::Preempted;
    });
    if (throttles == 0)
        return std::nullopt;
    const Clock& clock = scene.trace.clock();
    Diagnosis diagnosis{
        fmt::format("it needed {} where {} is usual, and was stopped {} when its runtime was used up",
                    clock.roundedDuration(scene.activation.running),
                    clock.roundedDuration(scene.rhythm.running),
                    timesInWords(static_cast<std::size_t>(throttles))),
        "Give it a longer runtime, or let it reclaim unused time with SCHED_FLAG_RECLAIM."};
    const Timestamp end = scene.timesOf(scene.states.front()).end;
    if (scene.wantsBlame)
        diagnosis.cite(lastExpiryOf(scene.trace, scene.probe, "dl_task_timer", {end - 200'000, end}));
    return diagnosis;
}

} // namespace

const StallCause deadlineOverrunCause{"deadline-overrun", "deadline overrun", true, recognizeDeadlineOverrun};

} // namespace wakeline
