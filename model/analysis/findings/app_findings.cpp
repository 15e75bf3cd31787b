#include "model/analysis/findings/app_findings.h"

#include "model/analysis/app_starts.h"
#include "model/analysis/breakdown_text.h"
#include "model/analysis/frames.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

// These follow from a breakdown, and recognize no scene.
const StallCause ownWorkCause{"own-work", "its own work", false, nullptr};
const StallCause cpuWaitCause{"cpu-wait", "waiting for a CPU", false, nullptr};
const StallCause binderCause{"binder", "binder calls", false, nullptr};
const StallCause sleepCause{"sleep", "sleep", false, nullptr};
const StallCause gpuCause{"gpu", "the GPU", false, nullptr};
const StallCause compositorCause{"compositor", "the compositor", false, nullptr};

struct AppCause {
    const StallCause* cause;
    std::string_view cure;
};

/// In the order of Breakdown::Kind.
const std::array<AppCause, 9> causesOfParts{
    {{&ownWorkCause, "Do less in its longest spans, or move that work to another thread."},
     {&cpuWaitCause, "Put off the work of the threads that held its CPU, or lower their priority."},
     {&binderCause, "Make fewer calls, keep their answers, or make them on another thread."},
     {&lockContentionCause, "Hold the lock for less time, or split it."},
     {&ioCause, "Read less, read ahead of time, or read on another thread."},
     {&sleepCause, "Look at what it blocked in: its critical path shows who ended the sleep."},
     {&sleepCause, "Remove the sleep, or hasten the work that it waits for."},
     {&gpuCause, "Draw less, or look at the GPU's frequency and its other users."},
     {&unknownCause, ""}}};

/// The kind that took most of the time. A new process's wait to be made is no one's doing.
Breakdown::Kind dominantKind(const Breakdown& breakdown) {
    std::array<Duration, causesOfParts.size()> totals{};
    for (const Breakdown::Part& part : breakdown.parts)
        totals[static_cast<std::size_t>(part.kind)] += part.isUnborn() ? 0 : part.duration;
    const auto kind = static_cast<Breakdown::Kind>(std::ranges::max_element(totals) - totals.begin());
    // A thread that may have had no part in the work may well have slept.
    return breakdown.parts.empty() || (breakdown.isGuess && kind == Breakdown::Kind::Sleep)
               ? Breakdown::Kind::Unknown
               : kind;
}

const AppCause& causeOfBreakdown(const Breakdown& breakdown) {
    return causesOfParts[static_cast<std::size_t>(dominantKind(breakdown))];
}

Episode episodeOfWork(const Trace& trace, Symptom symptom, ThreadId thread, AppWork work) {
    using enum Breakdown::Kind;
    const Breakdown& breakdown = work.breakdown;
    const Duration uninterruptible = breakdown.total(Io) + breakdown.total(Uninterruptible);
    const Activation cycle{.times = breakdown.times,
                           .thread = thread,
                           .waiting = breakdown.total(Waiting),
                           .asleep = breakdown.asleep() - uninterruptible,
                           .uninterruptible = uninterruptible,
                           .running = breakdown.total(Running)};
    const TimeRange times = intervalOf(trace, work.span).times;
    return {{cycle, symptom, symptom == Symptom::Jank ? 1 : 0},
            times,
            {},
            std::make_shared<const AppWork>(std::move(work))};
}

/// `who` is the subject of the sentence.
Diagnosis diagnosisOfWork(const Trace& trace, const AppWork& work, std::string_view who) {
    using enum Breakdown::Kind;
    const Breakdown& breakdown = work.breakdown;
    const Breakdown::Kind kind = dominantKind(breakdown);
    const Interval span = intervalOf(trace, work.span);
    Diagnosis diagnosis{.reason = fmt::format("{} {}", who, sayWhereTimeWent(trace, breakdown)),
                        .cure = std::string(causeOfBreakdown(breakdown).cure),
                        .isSure = kind == Unknown || (kind != Afterwards && !breakdown.isGuess),
                        .evidence = {span.startEvent, span.endEvent}};
    if ((kind == Running || kind == Unknown) && !breakdown.spans.empty())
        diagnosis.reason +=
            fmt::format("; the span “{}” took {} by itself", labelOfSpan(trace, breakdown.spans[0].span),
                        inMilliseconds(trace.clock(), breakdown.spans[0].self));
    if (!trace.hasSwitches)
        diagnosis.lack = Lack::Switches;
    else if (breakdown.isGuess)
        diagnosis.lack = Lack::AppMarkers;
    else if (kind == Sleep && trace.flows.empty())
        diagnosis.lack = Lack::Binder;
    for (const Breakdown::Leg& leg : breakdown.legs)
        diagnosis.bystanders.push_back(leg.thread);
    const Breakdown::Part* largest = breakdown.largest(kind);
    if (kind != Running && largest != nullptr && largest->thread != noThread &&
        largest->duration >= breakdown.total(kind) / 2) {
        diagnosis.culprit = largest->thread;
        diagnosis.culpritName = kind == Binder ? largest->name : nameOfThread(trace, largest->thread);
    }
    return diagnosis;
}

Finding findingOfStart(const Trace& trace, EventProbe& probe, const AppStart& start, const Job& job) {
    constexpr std::array<std::string_view, 4> kinds{"", "cold", "warm", "hot"};
    // From these on, Android's vitals call a start of each kind excessive.
    constexpr std::array<Duration, 4> tooLong{5'000'000'000, 5'000'000'000, 2'000'000'000, 1'500'000'000};
    const Interval span = intervalOf(trace, start.span);
    const bool isSeen = start.mainThread != noThread;
    std::vector<Breakdown::Leg> legs;
    if (isSeen)
        legs.push_back({start.mainThread, span.times});
    Finding finding{isSeen ? start.mainThread : span.thread == noThread ? idleThread : span.thread, {}};
    finding.episodes.push_back(episodeOfWork(trace, Symptom::AppStart, finding.thread,
                                             {start.span, breakdownOf(trace, probe, span.times, legs, job)}));
    const AppWork& work = *finding.episodes.front().work;
    finding.cause = causeOfBreakdown(work.breakdown).cause;
    finding.diagnosis = diagnosisOfWork(trace, work, "its main thread");
    if (!isSeen) {
        finding.diagnosis.reason = "no process of that name is in the trace";
        finding.diagnosis.lack = trace.hasSwitches ? std::nullopt : std::optional(Lack::Switches);
    }
    finding.app = start.package;
    finding.appTracks = {start.span.lane};
    finding.kindOfStart = kinds[static_cast<std::size_t>(start.kind)];
    finding.isOrdinary = span.times.length() < tooLong[static_cast<std::size_t>(start.kind)];
    return finding;
}

/// Groups the janky frames of each process by their cause.
class JankCollector {
public:
    JankCollector(const Trace& trace, EventProbe& probe, const FindingQuery& query, const Job& job)
        : trace_(trace), probe_(probe), query_(query), job_(job) {}

    void add(IntervalRef ref) {
        job_.throwIfCancelled();
        const Span span = spanAt(trace_, ref);
        if (span.thread == noThread || !concerns(trace_.processes[trace_.threads[span.thread].process]))
            return;
        // The layers of a process may share a frame.
        const std::string_view token = tokenOfFrame(span.name);
        ProcessFrames& process = processes_[span.track];
        process.count += token.empty() || process.tokens.insert(token).second ? 1 : 0;
        if (worstJankIn(jankOfFrame(span.name)) < Jank::Downstream)
            return;
        // SurfaceFlinger's word holds whatever the kernel lost, but markers in a gap may pair wrongly.
        const Frame frame = frameAt(trace_, probe_, ref);
        if ((frame.isFromMarkers && !span.complete) ||
            (!token.empty() && !process.jankyTokens.insert(token).second))
            return;
        AppWork work{ref, breakdownOfFrame(trace_, probe_, frame, job_), frame.expected,
                     std::string(frame.jank())};
        const StallCause* cause =
            frame.severity() == Jank::Own ? causeOfBreakdown(work.breakdown).cause : &compositorCause;
        const ThreadId thread =
            work.breakdown.legs.empty() ? span.thread : work.breakdown.legs.front().thread;
        const Duration length = work.breakdown.times.length();
        Finding& finding =
            process.findings.try_emplace(cause->name, Finding{thread, {}, cause}).first->second;
        if (!finding.episodes.empty() && length > finding.worstEpisode().work->breakdown.times.length()) {
            finding.worst = finding.episodes.size();
            finding.thread = thread;
        }
        finding.episodes.push_back(episodeOfWork(trace_, Symptom::Jank, thread, std::move(work)));
        // What the app can cure comes first, and an app before the compositor's own frames.
        finding.weight += static_cast<double>(length) * (cause == &compositorCause ? 0.001 : 1) *
                          (frame.layer.empty() ? 0.001 : 1);
    }

    std::vector<Finding> finish(std::uint64_t& frames) {
        std::vector<Finding> all;
        for (auto& [track, process] : processes_) {
            frames += static_cast<std::uint64_t>(process.count);
            for (auto& [name, finding] : process.findings) {
                finding.periods = process.count;
                all.push_back(completed(std::move(finding)));
            }
        }
        std::ranges::stable_sort(all, std::greater(), &Finding::weight);
        return all;
    }

private:
    struct ProcessFrames {
        std::int64_t count = 0;
        std::set<std::string_view> tokens;
        std::set<std::string_view> jankyTokens;
        std::map<std::string_view, Finding> findings;
    };

    [[nodiscard]] bool concerns(const Process& process) const {
        return !query_.threads || std::ranges::any_of(process.threads, [&](ThreadId thread) {
            return query_.threads->contains(thread);
        });
    }

    /// A recording may name no process. A layer is called such as `TX - PACKAGE/ACTIVITY#7`.
    [[nodiscard]] std::string nameOfApp(ThreadId thread, IntervalRef frame) const {
        const Process& process = trace_.processes[trace_.threads[thread].process];
        if (!process.name.empty() || !trace_.threadName(process.leader).empty())
            return nameOfProcessOf(trace_, thread);
        const std::string layer = frameAt(trace_, probe_, frame).layer;
        const std::string name = layer.substr(0, layer.find_first_of("/#"));
        return name.empty() ? "SurfaceFlinger" : name.substr(name.starts_with("TX - ") ? 5 : 0);
    }

    [[nodiscard]] Finding completed(Finding finding) const {
        const AppWork& work = *finding.worstEpisode().work;
        const std::vector<Breakdown::Leg>& legs = work.breakdown.legs;
        finding.app = nameOfApp(finding.thread, work.span);
        finding.missedPeriods = std::ssize(finding.episodes);
        finding.rhythm.period = work.expected;
        finding.diagnosis = diagnosisOfWork(trace_, work,
                                            work.breakdown.isGuess ? "its main thread"
                                            : legs.size() == 1     ? "its thread"
                                                                   : "its threads");
        if (finding.cause == &compositorCause)
            finding.diagnosis = {
                .reason = "SurfaceFlinger blames no deadline of this process, but " + work.jank,
                .cure = "Look at SurfaceFlinger's frame of the same time, and at the display.",
                .bystanders = finding.diagnosis.bystanders,
                .evidence = finding.diagnosis.evidence};
        else if (legs.empty())
            finding.diagnosis.reason = work.jank + ", and no span of that frame was recorded";
        const SpanTrack& actual = *work.span.lane.track;
        for (std::uint32_t index = 0; index < trace_.spanTracks.size(); ++index) {
            if (trace_.spanTracks[index].kind == SpanKind::ExpectedFrame &&
                trace_.spanTracks[index].pid == actual.pid)
                finding.appTracks.push_back(LaneRef::ofTrack(trace_, index, 0));
        }
        finding.appTracks.push_back(work.span.lane);
        return finding;
    }

    const Trace& trace_;
    EventProbe& probe_;
    const FindingQuery& query_;
    const Job& job_;
    /// The tracks lie in one array, so this is their order.
    std::map<const SpanTrack*, ProcessFrames> processes_;
};

} // namespace

void addAppFindings(const Trace& trace, const FindingQuery& query, const Job& job, Findings& findings) {
    EventProbe probe(trace);
    std::vector<Finding> ofApps;
    for (const AppStart& start : appStartsDuring(trace, query.range)) {
        if (!query.threads || query.threads->contains(start.mainThread))
            ofApps.push_back(findingOfStart(trace, probe, start, job));
    }
    JankCollector jank(trace, probe, query, job);
    for (const IntervalRef frame : framesDuring(trace, query.range))
        jank.add(frame);
    std::ranges::move(jank.finish(findings.frames), std::back_inserter(ofApps));
    findings.ranked.insert(findings.ranked.begin(), std::move_iterator(ofApps.begin()),
                           std::move_iterator(ofApps.end()));
}

bool showsApps(const Trace& trace) {
    return std::ranges::any_of(trace.spanTracks, [](const SpanTrack& track) {
        return track.kind == SpanKind::ActualFrame || track.title.starts_with("launching: ");
    });
}

} // namespace wakeline
