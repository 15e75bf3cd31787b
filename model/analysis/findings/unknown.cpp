#include "model/analysis/findings/causes.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// Says where the time went, and no more.
std::optional<Diagnosis> describeUnknown(const Scene& scene) {
    using enum Scene::Stall;
    const Clock& clock = scene.trace.clock();
    const std::string cpu = labelOfCpu(scene.cpu);
    const bool wasIdle = scene.dominant([](const TimeShare& share) {
        return share.cause == TimeShare::Cause::Idle;
    }) != nullptr;
    Diagnosis diagnosis;
    if (wasIdle) {
        diagnosis.reason = fmt::format("{} was idle, and slow to {}", cpu,
                                       scene.stall == Late ? "run its timer" : "take it");
        diagnosis.cure =
            "Look at deep idle states and firmware interrupts or, in a virtual machine, at the host.";
    } else if (scene.stall == OwnWork) {
        diagnosis.reason =
            fmt::format("it ran for {}, where {} is usual", clock.roundedDuration(scene.activation.running),
                        clock.roundedDuration(scene.rhythm.running));
        diagnosis.cure =
            "Profile the thread, and look at the CPU's frequency or, in a virtual machine, at the host.";
    } else if (scene.stall == Asleep || scene.stall == Uninterruptible) {
        diagnosis.reason = "it slept in the middle of its work";
        diagnosis.lack = Lack::Stacks;
    } else {
        const TimeShare* largest = scene.shares.empty() ? nullptr : &scene.shares.front();
        const bool isBehindThread = largest != nullptr && largest->cause == TimeShare::Cause::Thread;
        diagnosis.reason = scene.stall == Late ? "its timer was late on " + cpu : "it waited for " + cpu;
        if (largest != nullptr && largest->cause == TimeShare::Cause::Unknown)
            diagnosis.reason = "it waited for a CPU, and the trace does not show which";
        if (isBehindThread) {
            diagnosis.reason += fmt::format(", which {} held for {}", largest->name,
                                            clock.roundedDuration(largest->duration));
            diagnosis.bystanders.push_back(largest->thread);
        }
        if (scene.trace.migrations.empty() && scene.trace.cpus.size() > 1)
            diagnosis.lack = Lack::Queues;
    }
    if (!diagnosis.lack && !scene.trace.hasInterrupts)
        diagnosis.lack = Lack::Interrupts;
    return diagnosis;
}

} // namespace

const StallCause unknownCause{"unknown", "cause unknown", false, describeUnknown};

} // namespace wakeline
