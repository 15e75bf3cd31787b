#include "model/analysis/findings/causes.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// The system call that the thread was in at that event; empty if none was recorded.
std::string systemCallAt(const Trace& trace, ThreadId thread, EventId event) {
    for (const std::uint32_t index : trace.threads[thread].spanTracks) {
        const SpanTrack& track = trace.spanTracks[index];
        const std::optional<std::size_t> at = track.lanes.front().intervalAt(event);
        if (track.kind == SpanKind::Syscall && at &&
            track.lanes.front()[*at].tag.activity() == Activity::Busy)
            return std::string(trace.strings.names[track.lanes.front()[*at].tag.value()]);
    }
    return {};
}

/// An event that the holder emitted early in its stretch, once the kernel had had time to ask it to yield.
std::optional<EventId> eventOfHolder(const Scene& scene, const Slice& slice, TimeRange held) {
    const EventTable& events = scene.trace.events;
    for (EventId event = events.firstFrom(held.start + held.length() / 20); event < slice.endEvent; ++event) {
        if (events.time(event) > held.end - held.length() / 4)
            break;
        if (scene.trace.origin(event).cpu == slice.cpu)
            return event;
    }
    return std::nullopt;
}

/// One thread keeps the CPU, with no switch, although it should have given way.
std::optional<Diagnosis> recognizeNonPreemptible(const Scene& scene) {
    const Trace& trace = scene.trace;
    const bool isLate = scene.stall == Scene::Stall::Late;
    if ((!isLate && scene.stall != Scene::Stall::Waiting) || scene.cpu >= trace.cpus.size())
        return std::nullopt;
    const TimeRange stall = isLate ? scene.extent() : scene.timesOf(scene.states.front());
    const EventId middle = std::max<EventId>(1, trace.events.firstFrom(stall.start + stall.length() / 2)) - 1;
    const std::optional<std::size_t> index = trace.cpus[scene.cpu].slices.intervalAt(middle);
    const Slice slice = index ? sliceAt(trace, scene.cpu, *index) : Slice();
    const auto isHolder = [&](const TimeShare& share) { return share.thread == slice.thread; };
    if (slice.thread == noThread || slice.thread == idleThread || !slice.priority ||
        slice.times.overlap(stall) < stall.length() / 10 * 8 || scene.dominant(isHolder, 40) == nullptr)
        return std::nullopt;

    // It may have been raised since it was switched in.
    const int priority = std::min<std::int64_t>(
        *slice.priority, scene.probe.number(slice.endEvent, "prev_prio").value_or(*slice.priority));
    const std::optional<EventId> witness = eventOfHolder(scene, slice, slice.times.clampedTo(stall));
    const bool wasAsked = witness && scene.probe.needsRescheduling(*witness).value_or(false);
    const bool wasLeftAlone = witness && !scene.probe.needsRescheduling(*witness).value_or(true);
    const bool isWeaker = isRealTime(scene.priority) && priority > scene.priority;
    // A timer is late behind a thread of any priority, but only one that lets no interrupt in.
    if (isLate ? witness.has_value() : isWeaker ? wasLeftAlone : !wasAsked)
        return std::nullopt;

    Diagnosis diagnosis{.isSure = wasAsked};
    diagnosis.blame(scene, slice.thread);
    diagnosis.cite(witness);
    const std::string call = systemCallAt(trace, slice.thread, middle);
    diagnosis.reason = fmt::format("{} ({}) kept {} {}{}", diagnosis.culpritName, labelOfPriority(priority),
                                   labelOfCpu(scene.cpu),
                                   isLate ? "with interrupts off" : "although it should have been preempted",
                                   call.empty() ? "" : ", in " + call);
    diagnosis.cure = fmt::format(
        "Use a kernel with full preemption (preempt=full, or PREEMPT_RT), or keep {} off that CPU.",
        diagnosis.culpritName);
    if (!witness)
        diagnosis.cure += " In a virtual machine, the host may have stopped that CPU.";
    if (!diagnosis.isSure && !trace.hasInterrupts)
        diagnosis.lack = Lack::Interrupts;
    else if (call.empty())
        diagnosis.lack = Lack::SystemCalls;
    return diagnosis;
}

} // namespace

const StallCause nonPreemptibleCause{"non-preemptible", "a non-preemptible section", true,
                                     recognizeNonPreemptible};

} // namespace wakeline
