#include "model/analysis/findings/causes.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// Stronger threads hold the victim's CPU. Among fair threads that takes several steps of niceness, and is no
/// explanation while another CPU idles.
std::optional<Diagnosis> recognizeHigherPriority(const Scene& scene) {
    constexpr int niceSteps = 5;
    if (scene.stall != Scene::Stall::Waiting)
        return std::nullopt;
    const TimeShare* holder = scene.dominant([&](const TimeShare& share) {
        return share.priority &&
               *share.priority <= scene.priority - (isRealTime(*share.priority) ? 1 : niceSteps);
    });
    if (holder == nullptr || !holder->priority)
        return std::nullopt;
    const std::vector<std::uint32_t> idle = scene.wantsBlame || !isRealTime(*holder->priority)
                                                ? scene.idleCpus(80)
                                                : std::vector<std::uint32_t>();
    if (!isRealTime(*holder->priority) && !idle.empty())
        return std::nullopt;
    Diagnosis diagnosis{.cpu = holder->cpu};
    diagnosis.blame(scene, holder->thread);
    diagnosis.reason = fmt::format("{} ({}) held {}{}", diagnosis.culpritName,
                                   labelOfPriority(*holder->priority), labelOfCpu(holder->cpu),
                                   idle.empty() ? "" : ", while " + labelOfCpus(idle) + " sat idle");
    diagnosis.cure =
        fmt::format("Raise its priority above that of {}, or {}.", diagnosis.culpritName,
                    idle.empty() ? "break up that thread's work" : "let one of them use another CPU");
    return diagnosis;
}

} // namespace

const StallCause higherPriorityCause{"higher-priority", "higher priority", false, recognizeHigherPriority};

} // namespace wakeline
