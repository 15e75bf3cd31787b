#include "model/analysis/breakdown_text.h"

#include "model/analysis/binder.h"
#include "model/base/text.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

std::string cutShort(std::string_view name) {
    constexpr std::size_t longest = 90;
    if (name.size() <= longest)
        return std::string(name);
    std::size_t end = longest;
    while (end > 0 && (name[end] & 0xc0) == 0x80) // in the middle of a character
        --end;
    return std::string(name.substr(0, end)) + "…";
}

/// What follows "slept 5 ms".
std::string placeOfSleep(const Trace& trace, const Breakdown::Part& part) {
    using enum Breakdown::Kind;
    if (part.kind == Binder)
        return "in binder calls to " + part.name;
    if (part.kind == Lock)
        return part.thread == noThread
                   ? "on a lock"
                   : fmt::format("on a lock that {} held", labelOfThread(trace, part.thread));
    if (part.kind == Io)
        return "for I/O";
    if (part.kind == Uninterruptible)
        return part.name.empty() ? "uninterruptibly" : "uninterruptibly in " + part.name;
    return (part.name.empty() ? "outside any span" : fmt::format("in the span “{}”", cutShort(part.name))) +
           (part.thread == noThread ? ""
                                    : fmt::format(" until {} woke it", labelOfThread(trace, part.thread)));
}

std::string sayLargestSleeps(const Trace& trace, const Breakdown& breakdown) {
    std::vector<std::string> clauses;
    for (const Breakdown::Part& part : breakdown.parts) {
        if (!part.isSleep())
            continue;
        if (part.duration == breakdown.asleep())
            return " " + placeOfSleep(trace, part);
        if (part.duration >= breakdown.times.length() / 10 && clauses.size() < 3)
            clauses.push_back(inMilliseconds(trace.clock(), part.duration) + " " + placeOfSleep(trace, part));
    }
    return clauses.empty() ? "" : ", of which " + listInWords(clauses, "and");
}

} // namespace

std::string inMilliseconds(const Clock& clock, Duration duration) {
    if (!clock.countsNanoseconds || duration < 1'000'000 || duration >= 10'000'000'000)
        return clock.roundedDuration(duration);
    const Duration tenths = (duration + 50'000) / 100'000;
    return fmt::format("{}.{} ms", tenths / 10, tenths % 10);
}

std::string_view kindName(Breakdown::Kind kind) {
    constexpr std::array<std::string_view, 9> names{
        "running", "waiting", "binder", "lock", "io", "uninterruptible", "sleep", "afterwards", "unknown"};
    return names[static_cast<std::size_t>(kind)];
}

std::string labelOfPart(const Trace& trace, const Breakdown& breakdown, const Breakdown::Part& part) {
    using enum Breakdown::Kind;
    if (part.isSleep())
        return (part.kind == Binder ? "" : "asleep ") + placeOfSleep(trace, part);
    if (part.kind == Running)
        return breakdown.legs.size() == 1 ? "running" : "running on " + labelOfThread(trace, part.thread);
    if (part.kind == Waiting && part.thread != noThread)
        return "waiting behind " + labelOfThread(trace, part.thread);
    if (part.kind == Waiting)
        return part.name.empty() ? "waiting for a CPU" : "waiting behind the interrupt " + part.name;
    return part.kind == Afterwards ? "after its threads were done" : part.name;
}

std::string labelOfSpan(const Trace& trace, IntervalRef span) {
    return cutShort(spanAt(trace, span).name);
}

std::string sayWhereTimeWent(const Trace& trace, const Breakdown& breakdown) {
    using enum Breakdown::Kind;
    const auto length = [&](Duration duration) { return inMilliseconds(trace.clock(), duration); };
    const Duration tenth = breakdown.times.length() / 10;
    std::vector<std::string> clauses;
    if (const Duration running = breakdown.total(Running); running > 0)
        clauses.push_back("ran " + length(running));
    if (const Breakdown::Part* largest = breakdown.largest(Waiting)) {
        clauses.push_back(fmt::format("waited {} for a CPU", length(breakdown.total(Waiting))));
        if (largest->thread != noThread && largest->duration >= tenth)
            clauses.back() += fmt::format(" ({} behind {})", length(largest->duration),
                                          labelOfThread(trace, largest->thread));
    }
    if (breakdown.asleep() > 0)
        clauses.push_back("slept " + length(breakdown.asleep()) + sayLargestSleeps(trace, breakdown));
    if (clauses.empty())
        return "left no record of running or sleeping";
    std::string text = listInWords(clauses, "and");
    for (const Breakdown::Part& part : breakdown.parts) {
        if ((part.kind == Afterwards && part.duration >= tenth) ||
            (part.kind == Unknown && part.duration >= tenth / 10))
            text += fmt::format("; {} {} {}", length(part.duration),
                                part.name == Breakdown::unrecorded ? "were" : "passed",
                                labelOfPart(trace, breakdown, part));
    }
    return text;
}

std::string sayWhatCallWaitedFor(const Trace& trace, const CallExplanation& explanation) {
    const Interval call = intervalOf(trace, explanation.call);
    const std::string server = nameOfProcessOf(trace, peerOf(trace, explanation.call));
    const std::string length = inMilliseconds(trace.clock(), call.times.length());
    const SpanEndTag::Outcome outcome = outcomeOf(trace, explanation.call);
    if (outcome == SpanEndTag::Outcome::Failed)
        return fmt::format(
            "The call to {} failed after {}: the server was dead or frozen, or had no room for it.", server,
            length);
    std::string text =
        call.complete ? fmt::format("The call to {} took {}.", server, length)
        : trace.scheduleGaps.overlaps(call.times)
            ? fmt::format("Events are missing during the call to {}, so its length may be wrong.", server)
            : fmt::format("No reply from {} was seen: the call failed, or its end was not recorded.", server);
    if (!explanation.service)
        return outcome == SpanEndTag::Outcome::Unserved ? text + " No thread was seen to take it." : text;
    const Interval service = intervalOf(trace, *explanation.service);
    const std::string thread = labelOfThread(trace, service.thread, service.startEvent);
    if (const Duration queued = service.times.start - call.times.start; queued > call.times.length() / 10)
        text += fmt::format(" It was {} before {} took it, and that thread",
                            inMilliseconds(trace.clock(), queued), thread);
    else
        text += fmt::format(" Its server {}", thread);
    return fmt::format("{} {}.", text, sayWhereTimeWent(trace, explanation.breakdown));
}

} // namespace wakeline
