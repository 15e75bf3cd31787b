#include "model/reports/explanation_text.h"

#include "model/analysis/binder.h"
#include "model/analysis/breakdown_text.h"
#include "model/base/text.h"
#include "model/source/advice.h"
#include "model/trace/gap_text.h"
#include "model/trace/labels.h"
#include "model/trace/stack_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace wakeline {
namespace {

using Cause = TimeShare::Cause;

/// A colon and the largest shares; empty if there are none.
std::string clausesOf(const Trace& trace, const std::vector<TimeShare>& shares) {
    constexpr std::size_t mostClauses = 3;
    Duration whole = 0;
    for (const TimeShare& share : shares)
        whole += share.duration;
    std::vector<std::string> clauses;
    for (const TimeShare& share : shares) {
        if (clauses.empty() || (clauses.size() < mostClauses && share.duration >= whole / 10))
            clauses.push_back(clauseOfShare(trace, share));
    }
    return clauses.empty() ? "" : ": " + listInWords(clauses, "and");
}

std::vector<std::string> headOfLines(const Trace& trace, std::string summary, TimeRange times, Bound bound) {
    const Clock& clock = trace.clock();
    return {std::move(summary), "", fmt::format("Trace:     {}", titleOfTrace(trace)),
            fmt::format("Start:     {}", clock.timeWithUnit(times.start)),
            fmt::format("Duration:  {}{}", signOfBound(bound), clock.exactDuration(times.length()))};
}

void addShareLines(const Trace& trace, const std::vector<TimeShare>& shares, Duration whole,
                   std::vector<std::string>& lines) {
    lines.emplace_back();
    const DurationScale scale = DurationScale::upTo(whole).exact();
    for (const TimeShare& share : shares)
        lines.push_back(
            fmt::format("{:>16} {:5.1f} %  {:<7} {}", trace.clock().scaledDuration(share.duration, scale),
                        100 * static_cast<double>(share.duration) / static_cast<double>(whole),
                        share.cpu == noCpu ? "" : labelOfCpu(share.cpu), labelOfShare(trace, share)));
}

void addStackLines(std::string_view heading, const Stack& stack, std::vector<std::string>& lines) {
    if (stack.empty())
        return;
    lines.insert(lines.end(), {"", fmt::format("{}:", heading)});
    for (auto frame = stack.size(); frame-- > 0;)
        lines.push_back("    " + stack[frame]->name);
    if (std::string missing = sayMissingSymbols(stack); !missing.empty())
        lines.push_back(std::move(missing));
}

} // namespace

std::string_view headingOfStack(const Explanation& explanation) {
    return explanation.wait.waker ? headingOfWakerStack : "Stack when preempted";
}

std::string summaryOf(const Trace& trace, const StateExplanation& explanation) {
    const State& state = explanation.state;
    const Clock& clock = trace.clock();
    const std::string thread = labelOfThread(trace, state.thread, state.startEvent);
    const std::string length = clock.roundedDuration(state.times.length());
    const std::string doubt = state.complete ? "" : " That state is incomplete, so its length may be wrong.";
    if (state.phase == Phase::Running)
        return fmt::format("{} was running, for {}{}.{}", thread, length,
                           clausesOf(trace, explanation.shares), doubt);
    const std::string place = explanation.call ? sayInBinderCall(trace, explanation.call->call)
                                               : SleepSite::of(explanation.stack).phrase();
    std::string text = fmt::format(
        "{} slept {}for {}{}{}.", thread, state.phase == Phase::Stalled ? "uninterruptibly " : "", length,
        place.empty() ? "" : " " + place,
        explanation.waker ? ", until " + labelOfWaker(trace, *explanation.waker) + " woke it" : "");
    if (explanation.call)
        text += " " + sayWhatCallWaitedFor(trace, *explanation.call);
    if (explanation.delay) {
        Duration waited = 0;
        for (const TimeShare& share : explanation.delay->shares)
            waited += share.duration;
        const Wait& wait = explanation.delay->wait;
        text += fmt::format(" For {} of {}, {} was itself waiting for a CPU{}.",
                            clock.roundedDuration(waited), explanation.call ? "the sleep" : "that",
                            labelOfThread(trace, wait.thread, wait.endEvent),
                            clausesOf(trace, explanation.delay->shares));
    }
    return text + doubt;
}

std::string summaryOf(const Trace& trace, const Explanation& explanation) {
    const Wait& wait = explanation.wait;
    const std::string_view bound = wait.bound == Bound::AtLeast  ? "at least "
                                   : wait.bound == Bound::AtMost ? "at most "
                                                                 : "";
    std::string text = fmt::format(
        "{} waited {}{} after {}", labelOfThread(trace, wait.thread, wait.startEvent), bound,
        trace.clock().roundedDuration(wait.times.length()), wait.waker ? "its wakeup" : "it was preempted");
    text += clausesOf(trace, explanation.shares);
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
    const Step& start = trace.threads[wait.thread].states[explanation.state.index];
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
    if (std::ranges::any_of(explanation.shares, [&](const TimeShare& share) {
            return share.cause == Cause::Idle && trace.cpus[share.cpu].idle.events.empty();
        }))
        advise("The trace does not show which idle state the CPU was leaving", Lack::IdleStates);
    if (wait.waker && wait.waker->context == Context::Unknown)
        caveats.emplace_back("The wakeup has no interrupt flags, so the waker may be only the thread that an "
                             "interrupt found on the CPU.");
    return caveats;
}

std::vector<std::string> explanationLines(const Trace& trace, const Explanation& explanation) {
    const Wait& wait = explanation.wait;
    std::vector<std::string> lines =
        headOfLines(trace, summaryOf(trace, explanation), wait.times, wait.bound);
    if (wait.priority)
        lines.push_back(fmt::format("Priority:  {} ({})", *wait.priority, labelOfPriority(*wait.priority)));
    if (wait.waker)
        lines.push_back(fmt::format("Woken by:  {}", labelOfWaker(trace, *wait.waker)));
    addShareLines(trace, explanation.shares, wait.times.length(), lines);
    addStackLines(headingOfStack(explanation), explanation.stack, lines);
    std::vector<std::string> notes = caveatsOf(trace, explanation);
    if (!explanation.idleCpus.empty())
        notes.insert(notes.begin(), idleElsewhereOf(explanation));
    if (!notes.empty())
        lines.emplace_back();
    lines.insert(lines.end(), notes.begin(), notes.end());
    return lines;
}

std::vector<std::string> explanationLines(const Trace& trace, const StateExplanation& explanation) {
    const TimeRange times = explanation.state.times;
    std::vector<std::string> lines = headOfLines(trace, summaryOf(trace, explanation), times, Bound::None);
    if (explanation.waker)
        lines.push_back(fmt::format("Woken by:  {}", labelOfWaker(trace, *explanation.waker)));
    addShareLines(trace, explanation.shares, times.length(), lines);
    addStackLines(headingOfSleepStack, explanation.stack, lines);
    addStackLines(headingOfWakerStack, explanation.wakerStack, lines);
    return lines;
}

} // namespace wakeline
