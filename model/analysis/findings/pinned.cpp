#include "model/analysis/findings/causes.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// Whether the thread ran on that CPU in the runs around the stall. A thread starts before it sets its
/// affinity, so a very few do not count.
bool usesCpu(const Scene& scene, std::uint32_t cpu) {
    constexpr std::size_t reach = 1000;
    const Lane& states = scene.trace.threads[scene.activation.thread].states;
    const std::size_t middle = scene.activation.firstState;
    std::size_t runs = 0;
    std::size_t there = 0;
    for (std::size_t index = middle - std::min(middle, reach);
         index < std::min(states.size(), middle + reach); ++index) {
        if (states[index].tag.activity() == Activity::Busy) {
            ++runs;
            there += scene.trace.origin(states[index].event).cpu == cpu ? 1 : 0;
        }
    }
    return there > std::max<std::size_t>(2, runs / 20) || there * 2 >= runs;
}

/// The victim waits behind other threads while CPUs that it never uses are idle. Affinity is not in a trace,
/// so this is never sure.
std::optional<Diagnosis> recognizePinned(const Scene& scene) {
    const TimeShare* holder =
        scene.dominant([](const TimeShare& share) { return share.cause == TimeShare::Cause::Thread; });
    if (scene.stall != Scene::Stall::Waiting || holder == nullptr)
        return std::nullopt;
    std::vector<std::uint32_t> idle = scene.idleCpus(80);
    std::erase_if(idle, [&](std::uint32_t cpu) { return usesCpu(scene, cpu); });
    if (idle.empty())
        return std::nullopt;
    Diagnosis diagnosis{.isSure = false, .cpu = holder->cpu};
    diagnosis.blame(scene, holder->thread);
    diagnosis.reason = fmt::format("it waited behind {} on {} while {}, which it does not use, sat idle",
                                   diagnosis.culpritName, labelOfCpu(holder->cpu), labelOfCpus(idle));
    diagnosis.cure = fmt::format("Check its affinity and cpuset, and let it or {} use another CPU.",
                                 diagnosis.culpritName);
    return diagnosis;
}

} // namespace

const StallCause pinnedCause{"pinned", "pinning", false, recognizePinned};

} // namespace wakeline
