#include "model/analysis/findings/causes.h"
#include "model/base/text.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// In the middle of its work the victim sleeps, once or again and again, until other threads that are at work
/// wake it.
std::optional<Diagnosis> recognizeLockContention(const Scene& scene) {
    if (scene.stall != Scene::Stall::Asleep && scene.stall != Scene::Stall::Uninterruptible)
        return std::nullopt;
    std::map<ThreadId, Duration> atWork;
    Duration sum = 0;
    for (const CriticalPath::Segment& segment : scene.path()) {
        if (segment.thread != scene.activation.thread &&
            (segment.phase == Phase::Running || segment.isWait())) {
            atWork[segment.thread] += segment.times.length();
            sum += segment.times.length();
        }
    }
    const std::optional<EventId> futex = scene.futexCall();
    if (atWork.empty() || (sum < scene.length / 2 && !futex))
        return std::nullopt;

    Diagnosis diagnosis{.cure = "Hold the lock for less time, or split it.", .isSure = futex.has_value()};
    if (!futex && !scene.probe.mayHave("sys_enter_futex") && scene.stall == Scene::Stall::Asleep)
        diagnosis.lack = Lack::Futexes;
    diagnosis.cite(futex);
    std::vector<std::pair<ThreadId, Duration>> holders(atWork.begin(), atWork.end());
    std::ranges::stable_sort(holders, std::greater(), [](const auto& holder) { return holder.second; });
    constexpr std::size_t mostNamed = 4;
    std::vector<std::string> names;
    for (const auto& [thread, time] : holders) {
        if (time >= sum / 20 && names.size() < mostNamed) {
            names.push_back(scene.nameOf(thread));
            diagnosis.bystanders.push_back(thread);
        }
    }
    if (holders.front().second >= sum / 10 * 8)
        diagnosis.blame(scene, holders.front().first);
    const std::string times = scene.states.size() == 1 ? "" : " " + timesInWords(scene.states.size());
    const std::string who = names.empty() ? "many threads" : listInWords(names, "and");
    diagnosis.reason = futex
                           ? fmt::format("it slept{} while {} held the lock{}", times, who,
                                         names.size() == 1 ? "" : " in turn")
                           : fmt::format("it slept{} in the middle of its work, waiting for {}", times, who);
    return diagnosis;
}

} // namespace

const StallCause lockContentionCause{"lock-contention", "lock contention", false, recognizeLockContention};

} // namespace wakeline
