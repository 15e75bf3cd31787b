#include "model/analysis/findings/findings.h"

#include "model/analysis/findings/app_findings.h"
#include "model/trace/labels.h"
#include "model/trace/stack_text.h"

#include <algorithm>

namespace wakeline {
namespace {

void nameFunction(const SleepSite& site, Diagnosis& diagnosis) {
    if (site.function == nullptr)
        return;
    diagnosis.reason += ". It was blocked " + site.phrase();
    if (diagnosis.lack == Lack::Stacks)
        diagnosis.lack.reset();
}

/// One worker's share of the threads.
class Examiner {
public:
    Examiner(const Trace& trace, TimeRange range, const Job& job)
        : trace_(trace), range_(range), job_(job), probe_(trace) {}

    void examine(ThreadId thread) {
        findActivations(trace_, thread, activations_);
        const auto touches = [&](const Activation& one) { return one.isSound && one.times.touches(range_); };
        const auto count = std::ranges::count_if(activations_, touches);
        if (count == 0)
            return;
        const Rhythm rhythm = rhythmOf(activations_);
        ++result.threads;
        result.periodicThreads += rhythm.period ? 1 : 0;
        result.realTimeThreads += isRealTime(rhythm.priority) ? 1 : 0;
        result.activations += static_cast<std::uint64_t>(count);

        std::vector<Finding> findings;
        for (const Harm& harm : harmsOf(trace_, probe_, activations_, rhythm, range_))
            add(harm, rhythm, findings);
        for (Finding& finding : findings) {
            if (!isWorthTelling(finding))
                continue;
            if (Finding whole = completed(std::move(finding)); !isUsualWaitForDevice(whole))
                result.ranked.push_back(std::move(whole));
        }
    }

    Findings result;

private:
    void add(const Harm& harm, const Rhythm& rhythm, std::vector<Finding>& findings) {
        job_.throwIfCancelled();
        const Scene scene(trace_, probe_, job_, harm.activation, rhythm, false);
        const StallCause* cause = *std::ranges::find_if(
            stallCauses, [&](const StallCause* one) { return one->recognize(scene).has_value(); });
        // Of a fair thread, it takes a period or a cause to know that a long cycle was not meant.
        const bool maySleepOnPurpose =
            scene.stall == Scene::Stall::Asleep || scene.stall == Scene::Stall::Uninterruptible;
        const bool isGuess =
            cause == &unknownCause && !isRealTime(rhythm.priority) && (!rhythm.period || maySleepOnPurpose);
        if ((harm.needsDefect && !cause->isDefect) || isGuess)
            return;
        auto finding = std::ranges::find(findings, cause, &Finding::cause);
        if (finding == findings.end())
            finding = findings.insert(finding, {harm.activation.thread, rhythm, cause});
        if (!finding->episodes.empty() && scene.length > worstLengths_[cause])
            finding->worst = finding->episodes.size();
        if (finding->worst == finding->episodes.size())
            worstLengths_[cause] = scene.length;
        finding->episodes.push_back({harm, scene.extent(), scene.states.front()});
        finding->missedPeriods += harm.missedPeriods;
        finding->weight += weightOf(harm, rhythm) * (cause == &unknownCause ? 0.25 : 1);
    }

    /// A fair thread is promised nothing for any one cycle, and one that runs softirqs keeps only the tick's.
    [[nodiscard]] bool isWorthTelling(const Finding& finding) const {
        if (isRealTime(finding.rhythm.priority))
            return true;
        const bool isChance = finding.cause == &overloadCause
                                  ? finding.episodes.size() == 1 && finding.missedPeriods < 2
                                  : !finding.cause->isDefect && finding.missedPeriods == 1;
        return !isChance && !runsSoftirqs();
    }

    /// A driver's thread may wait for its device in a fair share of its cycles, as a display's does for the
    /// next frame.
    [[nodiscard]] bool isUsualWaitForDevice(const Finding& finding) const {
        if (finding.cause != &ioCause || finding.diagnosis.isSure || finding.missedPeriods != 0)
            return false;
        const Duration worst = finding.worstEpisode().harm.activation.uninterruptible;
        const auto alike = std::ranges::count_if(
            activations_, [&](const Activation& one) { return one.uninterruptible >= worst / 10; });
        return alike >= 8 && alike * 5 >= std::ssize(activations_);
    }

    [[nodiscard]] bool runsSoftirqs() const {
        constexpr std::size_t samples = 16;
        const Lane& states = trace_.threads[activations_.front().thread].states;
        int balance = 0;
        for (std::size_t at = 0; at < activations_.size(); at += activations_.size() / samples + 1) {
            const std::size_t run = activations_[at].lastState - 1;
            if (states[run].tag.activity() != Activity::Busy)
                continue;
            const TimeRange times = states.times(trace_.events, run);
            balance +=
                interruptTimeOf(trace_, trace_.origin(states[run].event).cpu, times) * 5 > times.length()
                    ? 1
                    : -1;
        }
        return balance > 0;
    }

    Finding completed(Finding finding) {
        const Scene scene(trace_, probe_, job_, finding.worstEpisode().harm.activation, finding.rhythm, true);
        finding.diagnosis = finding.cause->recognize(scene).value_or(Diagnosis());
        Diagnosis& diagnosis = finding.diagnosis;
        const EventRange ends = scene.eventsOf(scene.states.front());
        if (scene.stall == Scene::Stall::Asleep || scene.stall == Scene::Stall::Uninterruptible)
            nameFunction(SleepSite::of(probe_.stacks().ofSwitch(ends.first)), diagnosis);
        diagnosis.evidence.insert(diagnosis.evidence.end(), {ends.first, ends.last});
        std::ranges::sort(diagnosis.evidence);
        diagnosis.evidence.erase(std::unique(diagnosis.evidence.begin(), diagnosis.evidence.end()),
                                 diagnosis.evidence.end());
        diagnosis.cpu = diagnosis.cpu == noCpu ? scene.cpu : diagnosis.cpu;
        finding.periods =
            finding.rhythm.period ? countPeriods(*finding.rhythm.period, finding.missedPeriods) : 0;
        return finding;
    }

    /// The activations that another follows about a period later, or that ran over, and the periods that they
    /// missed.
    [[nodiscard]] std::int64_t countPeriods(Duration period, std::int64_t missed) const {
        std::int64_t periods = 0;
        for (std::size_t at = 0; at < activations_.size(); ++at) {
            const Activation& one = activations_[at];
            const bool isInStep = (at + 1 < activations_.size() &&
                                   activations_[at + 1].times.start - one.times.end < 2 * period) ||
                                  (at > 0 && one.times.start - activations_[at - 1].times.end < 2 * period);
            periods += isInStep && one.times.touches(range_) ? 1 : 0;
        }
        return periods + missed;
    }

    const Trace& trace_;
    TimeRange range_;
    const Job& job_;
    EventProbe probe_;
    std::vector<Activation> activations_;
    std::map<const StallCause*, Duration> worstLengths_;
};

/// A note on a whole trace: its four counts of what was checked, and then the threads that have findings.
constexpr std::string_view noteTopic = "findings";
constexpr std::size_t countsInNote = 4;

Findings examineThreads(const Trace& trace, const FindingQuery& query, Job& job) {
    Findings all;
    std::vector<Examiner> examiners;
    examiners.reserve(job.threads());
    for (unsigned worker = 0; worker < job.threads(); ++worker)
        examiners.emplace_back(trace, query.range, job);
    parallelFor(job, trace.threads.size(), [&](std::size_t index, unsigned worker) {
        const auto thread = static_cast<ThreadId>(index);
        if ((!query.threads || query.threads->contains(thread)) && mayBeHarmed(trace, thread))
            examiners[worker].examine(thread);
        job.setProgress(index, trace.threads.size());
    });
    for (Examiner& examiner : examiners) {
        std::ranges::move(examiner.result.ranked, std::back_inserter(all.ranked));
        all.addChecked(examiner.result);
    }
    return all;
}

/// Nearly all the work goes into threads that turn out to be well, so a note spares it.
Findings examineWithNote(const Trace& trace, const Notes& notes, Job& job) {
    std::vector<std::uint64_t> note = notes.read(noteTopic);
    if (note.size() >= countsInNote) {
        Findings all =
            examineThreads(trace, {{}, std::set<ThreadId>(note.begin() + countsInNote, note.end())}, job);
        std::tie(all.threads, all.periodicThreads, all.realTimeThreads, all.activations) =
            std::tie(note[0], note[1], note[2], note[3]);
        return all;
    }
    Findings all = examineThreads(trace, {}, job);
    note = {all.threads, all.periodicThreads, all.realTimeThreads, all.activations};
    std::ranges::transform(all.ranked, std::back_inserter(note), &Finding::thread);
    notes.write(noteTopic, note);
    return all;
}

std::vector<std::pair<std::size_t, Finding>> onlyIn(const Trace& trace, const Findings& findings,
                                                    const Trace& otherTrace, const Findings& others) {
    // An app that starts in both runs is no news, whatever takes most of its time.
    const auto keyOf = [](const Trace& owner, const Finding& one) {
        return std::tuple(one.app.empty(), one.app.empty() ? nameOfThread(owner, one.thread) : one.app,
                          one.isOrdinary, one.symptom() == Symptom::AppStart ? "" : one.cause->name);
    };
    std::set<std::tuple<bool, std::string, bool, std::string_view>> known;
    for (const Finding& other : others.ranked)
        known.insert(keyOf(otherTrace, other));
    std::vector<std::pair<std::size_t, Finding>> only;
    for (std::size_t at = 0; at < findings.ranked.size(); ++at) {
        if (const Finding& one = findings.ranked[at]; !known.contains(keyOf(trace, one)))
            only.emplace_back(at + 1, one);
    }
    return only;
}

} // namespace

Findings diagnose(const Trace& trace, const FindingQuery& query, Job& job) {
    Findings all;
    if (!trace.clock().countsNanoseconds)
        return all;
    const bool isWhole = !query.threads && query.range.contains(trace.times);
    // A note knows nothing of the host.
    all = isWhole && trace.notes != nullptr && trace.machine.host == nullptr
              ? examineWithNote(trace, *trace.notes, job)
              : examineThreads(trace, query, job);
    std::ranges::sort(all.ranked, {}, [](const Finding& one) {
        return std::tuple(-one.weight, one.thread, one.cause->name);
    });
    addAppFindings(trace, query, job, all);
    return all;
}

FindingChanges compareFindings(const Trace& before, TimeRange beforeRange, const Trace& after,
                               TimeRange afterRange, Job& job) {
    const Findings earlier = inStage(job, 0.5, [&] { return diagnose(before, {beforeRange}, job); });
    const Findings later = diagnose(after, {afterRange}, job);
    return {onlyIn(after, later, before, earlier), onlyIn(before, earlier, after, later)};
}

} // namespace wakeline
