#include "model/analysis/findings/causes.h"
#include "model/base/text.h"
#include "model/trace/labels.h"
#include "model/trace/stack_text.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// Whether a sleep was for I/O, if its stack or the kernel's reason says.
std::optional<bool> isForIo(const Scene& scene, StateRef sleep, Diagnosis& diagnosis) {
    if (const BlockedReason* reason = blockedReasonOf(scene.trace, sleep.thread, sleep.index)) {
        diagnosis.cite(reason->event);
        return reason->isForIo;
    }
    const SleepSite site = SleepSite::of(scene.probe.stacks().ofSwitch(scene.eventsOf(sleep).first));
    // A wait for the journal, or for a driver's completion, is one for I/O that does not say so.
    return site.isForIo.value_or(false) ? std::optional(true) : std::nullopt;
}

/// The other thread that asked most of the disks shortly before. Its requests may all have ended, and have
/// left a queue or a spent budget behind.
std::optional<ThreadId> heaviestDiskUser(const Scene& scene) {
    constexpr Duration recently = 250'000'000;
    constexpr int mostRead = 2000;
    const TimeRange sleep = scene.timesOf(scene.states.front());
    EventRange events = scene.trace.events.within({sleep.start - recently, sleep.end});
    // A request may be issued by a worker, but it is queued by its owner.
    const std::string_view name =
        scene.probe.lastIn(events, {"block_bio_queue"}) ? "block_bio_queue" : "block_rq_issue";
    std::map<ThreadId, std::int64_t> sectors{{scene.activation.thread, 0}};
    for (int read = 0; read < mostRead; ++read) {
        const auto request = scene.probe.lastIn(events, {name});
        if (!request)
            break;
        events.last = *request;
        sectors[scene.trace.emitter(*request)] +=
            scene.probe.number(*request, "nr_sector").value_or(0) & 0xffffffff;
    }
    const ThreadId heaviest =
        std::ranges::max_element(sectors, {}, [](const auto& entry) { return entry.second; })->first;
    const bool isAnother =
        heaviest != scene.activation.thread && heaviest != noThread && heaviest != idleThread;
    return isAnother && sectors[heaviest] > 4 * sectors[scene.activation.thread] ? std::optional(heaviest)
                                                                                 : std::nullopt;
}

/// Whether the sleep was mostly spent waiting for a device: no thread was at work on it, and no timer ended
/// it.
bool endsWithADevice(const Scene& scene) {
    Duration atWork = 0;
    const CriticalPath::Segment* longest = nullptr;
    for (const CriticalPath::Segment& segment : scene.path()) {
        if (segment.phase == Phase::Running || segment.isWait())
            atWork += segment.times.length();
        else if (longest == nullptr || segment.times.length() > longest->times.length())
            longest = &segment;
    }
    const auto wait = longest != nullptr && longest->phase != Phase::Unknown
                          ? waitAfterSleep(scene.trace, longest->thread, longest->index)
                          : std::nullopt;
    if (atWork > scene.length / 2 || !wait || !wait->waker ||
        (wait->waker->context != Context::Irq && wait->waker->context != Context::Softirq))
        return false;
    const auto handler = interruptOf(scene.trace, *wait->waker);
    return !handler || !contains(caseFolded(spanAt(scene.trace, *handler).name), "timer");
}

std::optional<Diagnosis> recognizeIo(const Scene& scene) {
    if (scene.stall != Scene::Stall::Uninterruptible)
        return std::nullopt;
    Diagnosis diagnosis;
    const StateRef sleep = scene.states.front();
    const std::optional<bool> isStated = isForIo(scene, sleep, diagnosis);
    if (!(isStated ? *isStated : endsWithADevice(scene)))
        return std::nullopt;
    const Timestamp end = scene.timesOf(sleep).end;
    const auto completion =
        scene.probe.lastIn(scene.trace.events.within({end - 1'000'000, end}), {"block_rq_complete"});
    diagnosis.cite(completion);
    diagnosis.isSure = isStated || completion;
    if (!scene.probe.mayHave("block_rq_complete"))
        diagnosis.lack = Lack::Disks;
    diagnosis.reason = diagnosis.isSure ? "it slept until the disk answered"
                                        : "it slept uninterruptibly until a device answered";
    diagnosis.cure = "Move the I/O out of this thread's cycle.";
    if (const auto heaviest = scene.wantsBlame ? heaviestDiskUser(scene) : std::nullopt) {
        diagnosis.blame(scene, *heaviest);
        diagnosis.reason += fmt::format(", just after {} had loaded it", diagnosis.culpritName);
        diagnosis.cure =
            fmt::format("Limit the I/O of {} (io.max, ionice), or move the I/O out of this thread's cycle.",
                        diagnosis.culpritName);
    }
    return diagnosis;
}

} // namespace

const StallCause ioCause{"io", "I/O", false, recognizeIo};

} // namespace wakeline
