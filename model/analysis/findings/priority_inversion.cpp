#include "model/analysis/findings/causes.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// The victim sleeps until a weaker thread wakes it, and that one is kept from its CPU by a third which is
/// weaker than the victim too.
std::optional<Diagnosis> recognizePriorityInversion(const Scene& scene) {
    if (scene.stall != Scene::Stall::Asleep && scene.stall != Scene::Stall::Uninterruptible)
        return std::nullopt;
    const Trace& trace = scene.trace;
    const auto isWeaker = [&](std::optional<int> priority) { return priority > scene.priority; };
    CpuAccount account(trace, scene.probe, scene.job);
    const CriticalPath::Segment* longest = nullptr;
    for (const CriticalPath::Segment& segment : scene.path()) {
        if (!segment.isWait() || !isWeaker(priorityAt(trace, segment.thread,
                                                      scene.eventsOf({segment.thread, segment.index}).last)))
            continue;
        account.addWait({segment.thread, segment.index}, segment.times);
        longest = longest == nullptr || segment.times.length() > longest->times.length() ? &segment : longest;
    }
    std::vector<TimeShare> shares = account.shares();
    std::erase_if(shares, [&](const TimeShare& share) {
        return share.cause != TimeShare::Cause::Throttled && !isWeaker(share.priority);
    });
    Duration inverted = 0;
    for (const TimeShare& share : shares)
        inverted += share.duration;
    if (longest == nullptr || shares.empty() || inverted < scene.length / 2)
        return std::nullopt;

    const TimeShare& middle = shares.front();
    const std::string holder = scene.nameOf(longest->thread);
    const std::optional<EventId> futex = scene.futexCall();
    Diagnosis diagnosis{.bystanders = {longest->thread}, .cpu = middle.cpu};
    diagnosis.blame(scene, middle.thread != noThread ? middle.thread : longest->thread);
    const std::string obstacle = middle.thread != noThread ? diagnosis.culpritName : "throttling";
    diagnosis.reason = futex ? fmt::format("{} held the lock, and {} kept it off {}", holder, obstacle,
                                           labelOfCpu(middle.cpu))
                             : fmt::format("it was waiting for {}, which {} kept off {}", holder, obstacle,
                                           labelOfCpu(middle.cpu));
    diagnosis.cure =
        futex ? "Use a priority-inheriting mutex."
              : fmt::format(
                    "If that is a lock, use a priority-inheriting mutex. If not, raise the priority of {}.",
                    holder);
    if (!futex && !scene.probe.mayHave("sys_enter_futex") && scene.stall == Scene::Stall::Asleep)
        diagnosis.lack = Lack::Futexes;
    diagnosis.cite(futex);
    diagnosis.cite(scene.eventsOf({longest->thread, longest->index}).first);
    diagnosis.cite(scene.eventsOf({longest->thread, longest->index}).last);
    return diagnosis;
}

} // namespace

const StallCause priorityInversionCause{"priority-inversion", "priority inversion", true,
                                        recognizePriorityInversion};

} // namespace wakeline
