#include "model/analysis/findings/causes.h"
#include "model/analysis/timers.h"
#include "model/base/text.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// Handlers cover most of the stall: before the timer's turn came, during the wait, or while the victim ran.
std::optional<Diagnosis> recognizeInterrupts(const Scene& scene) {
    const TimeShare* handler = scene.dominant([](const TimeShare& share) { return share.isInterrupt(); });
    if (handler == nullptr)
        return std::nullopt;
    const bool isSoft = handler->cause == TimeShare::Cause::Softirq;
    Diagnosis diagnosis{.culpritName = handler->name, .cpu = handler->cpu};
    diagnosis.reason =
        fmt::format("{} {} held {} for {}{}", causeName(handler->cause), handler->name,
                    labelOfCpu(handler->cpu), scene.trace.clock().roundedDuration(handler->duration),
                    scene.stall == Scene::Stall::Late ? " after its timer was due" : "");
    diagnosis.cure = isSoft ? "Steer that work to other CPUs (interrupt affinity, RPS), or move the thread."
                            : "Move the interrupt or the thread to another CPU, or shorten the handler.";
    diagnosis.isSure = scene.stall != Scene::Stall::Late || scene.activation.hasDueTime;
    if (!diagnosis.isSure)
        diagnosis.lack = Lack::Timers;
    constexpr std::size_t crowd = 20;
    const auto [function, timers] =
        scene.wantsBlame ? commonestTimer(scene.trace, scene.probe, handler->cpu, scene.extent())
                         : std::pair<std::string, std::size_t>();
    if (timers >= crowd && std::cmp_greater(timers, scene.length / 100'000)) {
        diagnosis.reason += fmt::format(", running {}, most of them {}", counted(timers, "timer"), function);
        diagnosis.cure = "Spread those timers out in time, or start them on another CPU.";
    }
    return diagnosis;
}

} // namespace

const StallCause interruptsCause{"interrupts", "interrupts", true, recognizeInterrupts};

} // namespace wakeline
