#include "model/analysis/share_text.h"

#include "model/trace/labels.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

std::string sayWhatHostDid(const Trace& host, const TimeShare& share) {
    if (share.cause == TimeShare::Cause::Thread || share.isInterrupt())
        return fmt::format("ran {} in place of this virtual CPU", labelOfShare(host, share));
    return share.cause == TimeShare::Cause::Throttled ? "throttled this virtual CPU"
                                                      : "kept this virtual CPU waiting";
}

} // namespace

std::string labelOfShare(const Trace& trace, const TimeShare& share) {
    if (share.cause == TimeShare::Cause::Idle)
        return share.name.empty() ? "idle" : fmt::format("idle, leaving {}", share.name);
    if (share.cause == TimeShare::Cause::Throttled || share.cause == TimeShare::Cause::Suspend)
        return share.cause == TimeShare::Cause::Throttled ? "throttled" : "suspended";
    if (share.cause == TimeShare::Cause::Host)
        return "host: " + labelOfShare(*trace.machine.host, *share.onHost);
    if (share.cause != TimeShare::Cause::Thread)
        return fmt::format("{}{} {}", causeName(share.cause),
                           share.cause == TimeShare::Cause::Unknown ? ":" : "", share.name);
    const std::string label =
        fmt::format("{} {}", share.name.empty() ? "<...>" : share.name, trace.threads[share.thread].tid);
    return share.priority ? fmt::format("{} ({})", label, labelOfPriority(*share.priority)) : label;
}

std::string clauseOfShare(const Trace& trace, const TimeShare& share) {
    const std::string length = trace.clock().roundedDuration(share.duration);
    const std::string cpu = labelOfCpu(share.cpu);
    if (share.cause == TimeShare::Cause::Unknown)
        return fmt::format("{} are unexplained ({})", length, share.name);
    if (share.cause == TimeShare::Cause::Throttled)
        return fmt::format("it was throttled for {}, while {} sat idle", length, cpu);
    if (share.cause == TimeShare::Cause::Suspend)
        return fmt::format("the machine was suspended for {}", length);
    if (share.cause == TimeShare::Cause::Host)
        return fmt::format("the host {} for {}", sayWhatHostDid(*trace.machine.host, *share.onHost), length);
    if (share.cause != TimeShare::Cause::Idle)
        return fmt::format("{} held {} for {}", labelOfShare(trace, share), cpu, length);
    return share.name.empty() ? fmt::format("{} was idle for {}", cpu, length)
                              : fmt::format("{} was idle for {}, leaving {}", cpu, length, share.name);
}

} // namespace wakeline
