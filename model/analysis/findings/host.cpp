#include "model/analysis/findings/causes.h"
#include "model/analysis/share_text.h"

namespace wakeline {
namespace {

/// In a guest, the thread that is the victim's CPU waited on the host for most of the stall.
std::optional<Diagnosis> recognizeHost(const Scene& scene) {
    const TimeShare* share =
        scene.dominant([](const TimeShare& one) { return one.cause == TimeShare::Cause::Host; });
    if (share == nullptr)
        return std::nullopt;
    const TimeShare& onHost = *share->onHost;
    Diagnosis diagnosis{.reason = clauseOfShare(scene.trace, *share), .cpu = share->cpu};
    diagnosis.cure =
        onHost.cause == TimeShare::Cause::Throttled
            ? "On the host, raise the guest's CPU quota."
            : "On the host, give the virtual CPU's thread a CPU of its own, or a higher priority.";
    if (onHost.thread != noThread || onHost.isInterrupt())
        diagnosis.culpritName = onHost.name + " on the host";
    for (const ThreadId thread :
         {hostThreadOf(scene.trace, share->cpu, scene.extent().start), onHost.thread}) {
        if (thread != noThread)
            diagnosis.hostTracks.push_back(LaneRef::states(thread));
    }
    return diagnosis;
}

} // namespace

const StallCause hostCause{"host", "held up by the host", true, recognizeHost};

} // namespace wakeline
