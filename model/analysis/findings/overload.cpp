#include "model/analysis/findings/causes.h"
#include "model/base/text.h"
#include <set>

#include <fmt/format.h>

namespace wakeline {
namespace {

/// Threads that are no stronger hold the victim's CPU, and no other CPU is free.
std::optional<Diagnosis> recognizeOverload(const Scene& scene) {
    const auto isThread = [](const TimeShare& share) { return share.cause == TimeShare::Cause::Thread; };
    // A real-time thread does not share with weaker ones, however many they are.
    const auto isRival = [&](const TimeShare& share) {
        return isThread(share) && (!isRealTime(scene.priority) || share.priority <= scene.priority);
    };
    if (scene.stall != Scene::Stall::Waiting || scene.dominant(isRival, 70) == nullptr ||
        !scene.idleCpus(50).empty())
        return std::nullopt;
    constexpr std::size_t mostShown = 3;
    Diagnosis diagnosis{
        .cure = isRealTime(scene.priority)
                    ? "Raise its priority, or run less at once."
                    : "Run less at once, or give this thread more weight or a real-time priority."};
    std::set<ThreadId> rivals;
    for (const TimeShare& share : scene.shares) {
        if (isThread(share) && rivals.insert(share.thread).second && rivals.size() <= mostShown)
            diagnosis.bystanders.push_back(share.thread);
    }
    const std::string first = scene.nameOf(diagnosis.bystanders.front());
    diagnosis.reason = fmt::format(
        "no CPU was idle, and it waited behind {}",
        rivals.size() == 1 ? first : first + " and " + counted(rivals.size() - 1, "other thread"));
    return diagnosis;
}

} // namespace

const StallCause overloadCause{"overload", "overload", false, recognizeOverload};

} // namespace wakeline
