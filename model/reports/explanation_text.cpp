#include "model/analysis/explanation.h"
#include "model/base/text.h"
#include "model/source/advice.h"
#include "model/trace/gap_text.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

#include <algorithm>

namespace wakeline {
namespace {

using Cause = Explanation::Cause;
using Part = Explanation::Part;

std::string clauseOf(const Trace& trace, const Part& part) {
    const std::string length = trace.clock().roundedDuration(part.duration);
    const std::string cpu = labelOfCpu(part.cpu);
    if (part.cause == Cause::Unknown)
        return fmt::format("{} are unexplained ({})", length, part.name);
    if (part.cause != Cause::Idle)
        return fmt::format("{} held {} for {}", labelOfPart(trace, part), cpu, length);
    return part.name.empty() ? fmt::format("{} was idle for {}", cpu, length)
                             : fmt::format("{} was idle for {}, leaving {}", cpu, length, part.name);
}

std::string summaryOf(const Trace& trace, const Explanation& explanation) {
    constexpr std::size_t mostClauses = 3;
    const Wait& wait = explanation.wait;
    const std::string_view bound = wait.bound == Bound::AtLeast  ? "at least "
                                   : wait.bound == Bound::AtMost ? "at most "
                                                                 : "";
    std::string text = fmt::format(
        "{} waited {}{} after {}", labelOfThread(trace, wait.thread, wait.startEvent), bound,
        trace.clock().roundedDuration(wait.times.length()), wait.waker ? "its wakeup" : "it was preempted");
    std::vector<std::string> clauses;
    for (const Part& part : explanation.parts) {
        if (clauses.empty() || (clauses.size() < mostClauses && part.duration >= wait.times.length() / 10))
            clauses.push_back(clauseOf(trace, part));
    }
    if (!clauses.empty())
        text.append(": ").append(listInWords(clauses, "and"));
    if (wait.bound == Bound::AtLeast)
        return text.append(". It was still waiting when the trace ended.");
    return text.append(wait.bound != Bound::None ? "."
                                                 : ". The wait is incomplete, so its length may be wrong.");
}

std::string idleElsewhereOf(const Explanation& explanation) {
    // In the order of the words below. An idle CPU still takes its timer interrupts.
    std::array<std::vector<std::uint32_t>, 3> groups;
    const Duration length = explanation.wait.times.length();
    for (const auto& [cpu, idle] : explanation.idleCpus)
        groups[idle == length ? 0 : idle > length / 2 ? 1 : 2].push_back(cpu);
    constexpr std::array words{"throughout", "for most of it", "for part of it"};
    std::vector<std::string> clauses;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        if (!groups[group].empty())
            clauses.push_back(fmt::format("{} {}{}", labelOfCpus(groups[group]),
                                          clauses.empty() ? "sat idle " : "", words[group]));
    }
    return clauses.empty() ? "" : fmt::format("Meanwhile {}.", fmt::join(clauses, "; "));
}

std::vector<std::string> caveatsOf(const Trace& trace, const Explanation& explanation) {
    const Wait& wait = explanation.wait;
    const Step& start =
        trace.threads[wait.thread]
            .states[trace.threads[wait.thread].states.intervalAt(wait.startEvent).value_or(0)];
    const auto hasTrack = [&](SpanKind kind) {
        return std::ranges::find(trace.spanTracks, kind, &SpanTrack::kind) != trace.spanTracks.end();
    };
    std::vector<std::string> caveats;
    const auto advise = [&](std::string_view words, Lack lack) {
        caveats.push_back(fmt::format("{}: {}.", words, adviceOn(lack, trace.info())));
    };
    const auto gap = std::ranges::find_if(trace.gaps, [&](const Gap& one) {
        return one.times.start < wait.times.end && one.times.end > wait.times.start;
    });
    if (gap != trace.gaps.end() && !wait.complete)
        caveats.push_back(fmt::format("{} {} {}",
                                      wait.bound == Bound::AtMost
                                          ? "The thread may have run unseen on another CPU during this wait."
                                          : "Events are missing during this wait, so it is not ranked.",
                                      evidenceOf(trace, *gap), cureOf(trace, *gap)));
    else if (wait.bound == Bound::None)
        caveats.emplace_back("The end of this wait was not recorded, so it is not ranked.");
    if (explanation.stays.back().cpu == noCpu)
        advise("The trace does not show when it came to the CPU where it ran", Lack::Queues);
    else if (wait.waker && StateTag(start.tag).targetCpu() == noCpu && trace.migrations.empty() &&
             trace.cpus.size() > 1)
        advise("It is taken to have been queued where it ran, which the trace does not show", Lack::Queues);
    if (!hasTrack(SpanKind::Irq) || !hasTrack(SpanKind::Softirq)) {
        const std::string_view which = hasTrack(SpanKind::Irq)       ? "soft "
                                       : hasTrack(SpanKind::Softirq) ? "hard "
                                                                     : "";
        advise(fmt::format("No {}interrupts were recorded, so their time counts to whatever they interrupted",
                           which),
               Lack::Interrupts);
    } else if (wait.waker && wait.waker->context == Context::Irq && !interruptOf(trace, *wait.waker)) {
        advise("The interrupt that woke it has no recorded entry and exit, so its time counts to whatever it "
               "interrupted. On x86 they can be recorded",
               Lack::InterruptVectors);
    }
    if (std::ranges::any_of(explanation.parts, [&](const Part& part) {
            return part.cause == Cause::Idle && trace.cpus[part.cpu].idle.events.empty();
        }))
        advise("The trace does not show which idle state the CPU was leaving", Lack::IdleStates);
    if (wait.waker && wait.waker->context == Context::Unknown)
        caveats.emplace_back("The wakeup has no interrupt flags, so the waker may be only the thread that an "
                             "interrupt found on the CPU.");
    return caveats;
}

} // namespace

std::string labelOfPart(const Trace& trace, const Explanation::Part& part) {
    if (part.cause == Cause::Idle)
        return part.name.empty() ? "idle" : fmt::format("idle, leaving {}", part.name);
    if (part.cause != Cause::Thread)
        return fmt::format("{}{} {}", causeName(part.cause), part.cause == Cause::Unknown ? ":" : "",
                           part.name);
    const std::string label =
        fmt::format("{} {}", part.name.empty() ? "<...>" : part.name, trace.threads[part.thread].tid);
    return part.priority ? fmt::format("{} ({})", label, labelOfPriority(*part.priority)) : label;
}

void putIntoWords(const Trace& trace, Explanation& explanation) {
    explanation.summary = summaryOf(trace, explanation);
    explanation.idleElsewhere = idleElsewhereOf(explanation);
    explanation.caveats = caveatsOf(trace, explanation);
}

std::vector<std::string> explanationLines(const Trace& trace, const Explanation& explanation) {
    const Clock& clock = trace.clock();
    const Wait& wait = explanation.wait;
    std::vector<std::string> lines{
        explanation.summary, "", fmt::format("Trace:     {}", trace.path),
        fmt::format("Start:     {}", clock.timeWithUnit(wait.times.start)),
        fmt::format("Duration:  {}{}", signOfBound(wait.bound), clock.exactDuration(wait.times.length()))};
    if (wait.priority)
        lines.push_back(fmt::format("Priority:  {} ({})", *wait.priority, labelOfPriority(*wait.priority)));
    if (wait.waker)
        lines.push_back(fmt::format("Woken by:  {}", labelOfWaker(trace, *wait.waker)));
    lines.emplace_back();
    for (const Part& part : explanation.parts)
        lines.push_back(
            fmt::format("{:>16} {:5.1f} %  {:<7} {}", clock.exactDuration(part.duration),
                        100 * static_cast<double>(part.duration) / static_cast<double>(wait.times.length()),
                        part.cpu == noCpu ? "" : labelOfCpu(part.cpu), labelOfPart(trace, part)));
    if (!explanation.idleElsewhere.empty() || !explanation.caveats.empty())
        lines.emplace_back();
    if (!explanation.idleElsewhere.empty())
        lines.push_back(explanation.idleElsewhere);
    lines.insert(lines.end(), explanation.caveats.begin(), explanation.caveats.end());
    return lines;
}

} // namespace wakeline
