#include "model/analysis/findings/finding_text.h"

#include "model/analysis/breakdown_text.h"
#include "model/analysis/latency.h"
#include "model/base/text.h"
#include "model/source/android_names.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

std::string harmOfApp(const Trace& trace, const Finding& finding) {
    const AppWork& work = *finding.worstEpisode().work;
    const std::string length = inMilliseconds(trace.clock(), work.breakdown.times.length());
    if (finding.symptom() == Symptom::Jank) {
        const Duration late = finding.worstEpisode().times.start - work.breakdown.times.start;
        std::string text =
            fmt::format("janked in {} of {}, {}taking {}", groupedNumber(finding.episodes.size()),
                        counted(static_cast<std::uint64_t>(finding.periods), "frame"),
                        finding.episodes.size() == 1 ? "" : "the worst ",
                        inMilliseconds(trace.clock(), finding.worstEpisode().times.length()));
        if (late > work.breakdown.times.length() / 20)
            text += fmt::format(" after it began {} late", inMilliseconds(trace.clock(), late));
        return work.expected
                   ? fmt::format("{}, with {} allowed", text, inMilliseconds(trace.clock(), *work.expected))
                   : text;
    }
    if (laneOf(trace, work.span.lane).isDoubtful(work.span.index))
        return fmt::format("began to start, and no end was seen in {}", length);
    return fmt::format("took {} {}{}", length,
                       finding.kindOfStart.empty() ? "to start"
                                                   : fmt::format("for a {} start", finding.kindOfStart),
                       finding.isOrdinary ? "" : ", which is too long");
}

bool lacksPeriodOfFrames(const Trace& trace) {
    return std::ranges::count(trace.spanTracks, markedFramesTitle, &SpanTrack::title) != 0 &&
           std::ranges::count(trace.counters, vsyncCounter, &Counter::name) == 0;
}

} // namespace

std::string nameOfVictim(const Trace& trace, const Finding& finding) {
    return finding.app.empty() ? nameOfThread(trace, finding.thread) : finding.app;
}

std::string_view symptomName(Symptom symptom) {
    constexpr std::array<std::string_view, 5> names{"missed-periods", "stall", "starved", "app-start",
                                                    "jank"};
    return names[static_cast<std::size_t>(symptom)];
}

std::string harmOf(const Trace& trace, const Finding& finding) {
    if (finding.worstEpisode().work)
        return harmOfApp(trace, finding);
    const Clock& clock = trace.clock();
    const std::string worst = clock.roundedDuration(finding.worstEpisode().times.length());
    if (finding.symptom() == Symptom::Starved)
        return fmt::format("had waited {} when the trace ended", worst);
    if (finding.symptom() == Symptom::MissedPeriods)
        return fmt::format("missed {} of {}, {}by {}",
                           groupedNumber(static_cast<std::uint64_t>(finding.missedPeriods)),
                           counted(static_cast<std::uint64_t>(finding.periods), "period"),
                           finding.episodes.size() == 1 ? "" : "the worst ", worst);
    const std::size_t count = finding.episodes.size();
    std::string text = count == 1 ? "stalled for " + worst
                                  : fmt::format("stalled {}, the worst for {}", timesInWords(count), worst);
    if (finding.rhythm.cycles >= 8)
        text += fmt::format(", where a cycle usually takes {}", clock.roundedDuration(finding.rhythm.length));
    return text;
}

std::string titleOfCause(const Finding& finding) {
    std::string title =
        fmt::format("{}{}", finding.diagnosis.isSure ? "" : "probably ", finding.cause->title);
    title.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(title.front())));
    return title;
}

std::string summaryOf(const Trace& trace, const Finding& finding) {
    return fmt::format("{} {}. {}: {}.", nameOfVictim(trace, finding), harmOf(trace, finding),
                       titleOfCause(finding), finding.diagnosis.reason);
}

std::string adviceOf(const Trace& trace, const Finding& finding) {
    const Diagnosis& diagnosis = finding.diagnosis;
    if (!diagnosis.lack)
        return diagnosis.cure;
    return std::string(
        trimmed(fmt::format("{} To {}, {}.", diagnosis.cure, diagnosis.isSure ? "see more" : "be sure",
                            adviceOn(*diagnosis.lack, trace.info()))));
}

std::vector<std::string> linesOfChanges(const Trace& before, const Trace& after,
                                        const FindingChanges& changes) {
    std::vector<std::string> lines;
    for (const auto& [rank, finding] : changes.added)
        lines.push_back("New finding: " + summaryOf(after, finding));
    // In a gap, it may be there still.
    const bool isSeenWhole = after.scheduleGaps.within({}).empty() && whyNoWaits(after, {}).empty();
    for (const auto& [rank, finding] : changes.gone)
        lines.push_back((isSeenWhole ? "Gone: " : "Gone, or not recorded: ") + summaryOf(before, finding));
    if (lines.empty())
        lines.emplace_back("No finding is new, and none is gone.");
    return lines;
}

std::string headlineOfNoFinding(const Trace& trace) {
    const Duration unknown = trace.scheduleGaps.timeWithin(trace.loadedTimes());
    if (!trace.clock().countsNanoseconds || !whyNoWaits(trace, {}).empty() ||
        unknown > trace.loadedTimes().length() / 2)
        return "This recording cannot show whether anything is wrong.";
    return unknown > 0 ? "Nothing is wrong in what was recorded."
                       : "Nothing is wrong: no thread missed a period or stalled far beyond its usual.";
}

std::string sayChecked(const Findings& findings) {
    const std::string frames =
        findings.frames == 0 ? "" : fmt::format("Checked {} for jank. ", counted(findings.frames, "frame"));
    if (findings.activations == 0)
        return frames + "No cycle of a thread could be checked.";
    return fmt::format(
        "{}Checked {} of {} ({} periodic, {} real-time) for missed periods and unusual stalls.", frames,
        counted(findings.activations, "cycle"), counted(findings.threads, "thread"),
        groupedNumber(findings.periodicThreads), groupedNumber(findings.realTimeThreads));
}

std::vector<std::string> limitsOfFindings(const Trace& trace) {
    std::vector<std::string> limits;
    if (!trace.clock().countsNanoseconds)
        return {"The clock counts ticks, not time, so no stall can be judged."};
    if (std::string reason = whyNoWaits(trace, {}); !reason.empty())
        limits.push_back(std::move(reason));
    if (lacksPeriodOfFrames(trace))
        limits.push_back(fmt::format("Frames cannot be judged without the counter VSYNC-app: {}.",
                                     adviceOn(Lack::AppMarkers, trace.info())));
    if (!trace.hasSwitches)
        return limits;
    if (const Duration unknown = trace.scheduleGaps.timeWithin(trace.loadedTimes()); unknown > 0)
        limits.push_back(
            fmt::format("Events are missing for {} of {}, and nothing is concluded from that time.",
                        trace.clock().roundedDuration(unknown),
                        trace.clock().roundedDuration(trace.loadedTimes().length())));
    if (!trace.hasInterrupts)
        limits.push_back(fmt::format("Time lost to interrupts cannot be seen: {}.",
                                     adviceOn(Lack::Interrupts, trace.info())));
    if (!EventProbe(trace).mayHave("hrtimer_expire_entry"))
        limits.push_back(fmt::format("Most timers that fire late cannot be seen: {}.",
                                     adviceOn(Lack::Timers, trace.info())));
    return limits;
}

} // namespace wakeline
