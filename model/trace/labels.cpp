#include "model/trace/labels.h"

#include "model/base/text.h"

#include <fmt/format.h>

namespace wakeline {

std::string nameOfThread(const Trace& trace, ThreadId thread, EventId event) {
    const std::string_view name = trace.threadName(thread, event);
    return std::string(name.empty() ? "<...>" : name);
}

std::string labelOfThread(const Trace& trace, ThreadId thread, EventId event) {
    const std::string name = nameOfThread(trace, thread, event);
    return thread == noThread ? name : fmt::format("{} {}", name, trace.threads[thread].tid);
}

std::string nameOfProcess(const Trace& trace, const Process& process) {
    return process.name.empty() ? nameOfThread(trace, process.leader) : process.name;
}

std::string shortNameOfProcess(const Trace& trace, const Process& process) {
    const std::string name = nameOfProcess(trace, process);
    return name.starts_with('/') && !name.ends_with('/') ? name.substr(name.rfind('/') + 1) : name;
}

std::string nameOfProcessOf(const Trace& trace, ThreadId thread) {
    return thread == noThread ? "an unknown process"
                              : shortNameOfProcess(trace, trace.processes[trace.threads[thread].process]);
}

std::string labelOfCpu(std::uint32_t cpu) {
    return cpu == noCpu ? "an unknown CPU" : fmt::format("CPU {}", cpu);
}

std::string labelOfCpus(const std::vector<std::uint32_t>& cpus) {
    constexpr std::size_t mostNamed = 12;
    std::vector<std::string> numbers;
    for (std::size_t at = 0; at < std::min(cpus.size(), mostNamed); ++at)
        numbers.push_back(std::to_string(cpus[at]));
    if (cpus.size() > mostNamed)
        numbers.push_back(counted(cpus.size() - mostNamed, "other"));
    return fmt::format("{} {}", cpus.size() == 1 ? "CPU" : "CPUs", listInWords(numbers, "and"));
}

std::string labelOfPriority(int priority) {
    constexpr int niceZero = 120;
    if (priority < 0)
        return "deadline";
    return priority < firstNormalPriority ? fmt::format("real-time {}", firstNormalPriority - 1 - priority)
                                          : fmt::format("nice {}", priority - niceZero);
}

std::optional<IntervalRef> interruptOf(const Trace& trace, const Waker& waker) {
    const std::uint32_t cpu = trace.origin(waker.event).cpu;
    if (cpu == noCpu || (waker.context != Context::Irq && waker.context != Context::Softirq))
        return std::nullopt;
    std::optional<IntervalRef> innermost;
    for (const std::uint32_t index : trace.cpus[cpu].spanTracks) {
        const SpanTrack& track = trace.spanTracks[index];
        const bool matches =
            track.kind == (waker.context == Context::Irq ? SpanKind::Irq : SpanKind::Softirq);
        for (std::uint32_t depth = 0; matches && depth < track.lanes.size(); ++depth) {
            const auto at = track.lanes[depth].intervalAt(waker.event);
            if (at && track.lanes[depth][*at].tag.activity() == Activity::Busy)
                innermost = {LaneRef::ofTrack(trace, index, depth), *at};
        }
    }
    return innermost;
}

std::string labelOfWaker(const Trace& trace, const Waker& waker) {
    std::string who = labelOfThread(trace, waker.thread, waker.event);
    if (const auto handler = interruptOf(trace, waker))
        who = fmt::format("{} {}", contextName(waker.context), spanAt(trace, *handler).name);
    else if (waker.context == Context::Irq || waker.context == Context::Softirq)
        who = waker.context == Context::Irq ? "an interrupt" : "a softirq";
    else if (waker.thread == noThread)
        who = "an unknown thread";
    return fmt::format("{} on {}", who, labelOfCpu(trace.origin(waker.event).cpu));
}

std::string labelOfBlockedReason(const Trace& trace, const BlockedReason& reason) {
    std::string label(trace.strings.names[reason.function]);
    if (label.starts_with("0x"))
        label = trace.info().recorder == Recorder::Perfetto
                    ? "a function with no symbol: record with symbolize_ksyms in ftrace_config"
                    : label + ", which has no symbol in the file";
    return reason.isForIo ? label + (contains(label, ":") ? ". It was for I/O" : ", for I/O") : label;
}

std::string_view signOfBound(Bound bound) {
    return bound == Bound::AtLeast ? "≥ " : bound == Bound::AtMost ? "≤ " : "";
}

std::string_view nameOfPhase(Phase phase) {
    switch (phase) {
    case Phase::Running: return "Running";
    case Phase::Woken: return "Waiting";
    case Phase::Preempted: return "Preempted";
    case Phase::Sleeping: return "Sleeping";
    case Phase::Stalled: return "Uninterruptible";
    case Phase::Dead: return "Exited";
    case Phase::Unknown: break;
    }
    return "Unknown";
}

} // namespace wakeline
