#include "model/load/coverage_tracker.h"

#include "model/base/text.h"
#include "model/trace/gap_text.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

std::string describeLosses(std::size_t gaps, std::uint64_t lost, bool allCounted) {
    if (lost == 0)
        return fmt::format("The file does not say how many, in {}.", counted(gaps, "gap"));
    return fmt::format("Missing: {}{} in {}.", allCounted ? "" : "more than ", counted(lost, "event"),
                       counted(gaps, "gap"));
}

} // namespace

void CoverageTracker::addGap(const Gap& gap) {
    trace_.gaps.push_back(gap);
    while (providers_.shapesTimeline(gap.origin) && !contradictions_.empty() &&
           contradictions_.back().times.end >= gap.times.start)
        contradictions_.pop_back();
}

Duration CoverageTracker::stagger() const {
    constexpr Duration perCpu = 250'000;
    const SourceInfo& info = trace_.info();
    return info.recorder == Recorder::Perf ? perCpu * (info.cpuCount + 4) : 0;
}

void CoverageTracker::addContradiction(const Evidence& evidence) {
    if (evidence.times.end < schedulingStart_ + stagger())
        return;
    constexpr Duration crowded = 1'000'000;
    const std::size_t count = contradictions_.size();
    if (count >= 2 && evidence.times.end - contradictions_[count - 2].times.end < crowded)
        contradictions_.pop_back();
    contradictions_.push_back(evidence);
    addSuspicion(evidence);
}

void CoverageTracker::addSuspicion(const Evidence& evidence) {
    if (evidence.cpu == noCpu || evidence.times.end < schedulingStart_ + stagger())
        return;
    suspicions_.resize(std::max<std::size_t>(suspicions_.size(), evidence.cpu + 1));
    Suspicions& suspicions = suspicions_[evidence.cpu];
    if (!suspicions.first)
        suspicions.first = evidence;
    if (!suspicions.last || suspicions.last->times.end <= evidence.times.end)
        suspicions.last = evidence;
}

void CoverageTracker::excuse(ThreadId thread, Timestamp since) {
    for (std::size_t at = contradictions_.size(); at-- > 0 && contradictions_[at].times.end >= since;) {
        if (contradictions_[at].thread == thread && contradictions_[at].sign == Evidence::Sign::NeverWoken)
            contradictions_.erase(contradictions_.begin() + static_cast<std::ptrdiff_t>(at));
    }
}

bool CoverageTracker::doubtsHead(Origin origin) const {
    return !contradictions_.empty() || countedLoss(CountedLoss::Kind::Overwritten, origin, true) != nullptr;
}

const CountedLoss* CoverageTracker::countedLoss(CountedLoss::Kind kind, Origin origin, bool hasEvents) const {
    for (const CountedLoss& loss : trace_.info().countedLosses) {
        // A figure for all CPUs says nothing of one that may be offline.
        const bool concernsCpu = loss.origin.cpu == origin.cpu || (loss.origin.cpu == noCpu && hasEvents);
        if (loss.kind == kind && concernsCpu && providers_.shapesTimeline({origin.cpu, loss.origin.buffer}))
            return &loss;
    }
    return nullptr;
}

std::optional<Evidence> CoverageTracker::evidenceAgainstHead(std::uint32_t cpu, Timestamp firstEvent) const {
    if (const std::optional<Evidence>& own = suspicions_[cpu].first) {
        const bool wasQueuedThere = own->sign == Evidence::Sign::WokenTwice;
        if ((wasQueuedThere ? own->times.start : own->times.end) < firstEvent)
            return own;
    }
    if (!contradictions_.empty() && contradictions_.front().times.end < firstEvent)
        return contradictions_.front();
    return std::nullopt;
}

std::optional<Evidence> CoverageTracker::evidenceAgainstTail(std::uint32_t cpu, Timestamp lastEvent) const {
    for (const std::optional<Evidence>& own : {suspicions_[cpu].first, suspicions_[cpu].last}) {
        if (own && own->times.end > lastEvent)
            return own;
    }
    const auto next = std::ranges::upper_bound(contradictions_, lastEvent, {},
                                               [](const Evidence& one) { return one.times.end; });
    return next == contradictions_.end() ? std::nullopt : std::optional(*next);
}

/// `covered` is what lies between the gaps that the CPU has at its head and tail already.
void CoverageTracker::addSilences(std::uint32_t cpu, const Presence& presence, TimeRange covered,
                                  EventId eventCount) {
    using enum CountedLoss::Kind;
    const Origin origin{cpu, providers_.bufferOf(FactGroup::Switches, cpu)};
    const bool hasEvents = presence.first.has_value();
    const auto add = [&](TimeRange times, EventId next, CountedLoss::Kind kind,
                         std::optional<Evidence> found) {
        const CountedLoss* loss = countedLoss(kind, origin, hasEvents);
        const auto sign = kind == Overwritten ? Evidence::Sign::Overwritten : Evidence::Sign::Dropped;
        if (loss != nullptr)
            trace_.gaps.push_back(
                {times, origin, next, loss->origin.cpu == cpu ? loss->lost : unknownLoss, {sign}});
        else if (found && trace_.hasSwitches && !trace_.info().cutNotes) // the whole trace knew better
            trace_.gaps.push_back({times, origin, next, unknownLoss, *found});
    };
    if (hasEvents && presence.first->time > covered.start)
        add({trace_.times.start, presence.first->time}, presence.first->event, Overwritten,
            evidenceAgainstHead(cpu, presence.first->time));
    if (const Timestamp last = std::max(presence.last, trace_.times.start); last < covered.end)
        add({last, trace_.times.end}, eventCount, Dropped, evidenceAgainstTail(cpu, presence.last));
}

void CoverageTracker::addGapsOfCut(EventId eventCount) {
    const std::optional<CutNotes>& notes = trace_.info().cutNotes;
    if (!notes)
        return;
    for (const auto& [cpu, times, nextEvent] : notes->gaps) {
        if (cpu < trace_.cpus.size() && times.start < times.end && times.touches(trace_.times))
            trace_.gaps.push_back({times.clampedTo(trace_.times),
                                   {cpu, providers_.bufferOf(FactGroup::Switches, cpu)},
                                   std::min(nextEvent, eventCount)});
    }
}

void CoverageTracker::finish(std::span<const Presence> cpus, EventId eventCount) {
    std::ranges::stable_sort(contradictions_, {}, [](const Evidence& one) { return one.times.end; });
    const auto isAtTheEnd = [&](const Evidence& one) {
        return stagger() != 0 && one.times.end > schedulingEnd_ - stagger();
    };
    std::erase_if(contradictions_, isAtTheEnd);
    for (Suspicions& suspicions : suspicions_) {
        for (std::optional<Evidence>* one : {&suspicions.first, &suspicions.last}) {
            if (*one && isAtTheEnd(**one))
                one->reset();
        }
    }
    // Events may name a CPU that the file does not list.
    if (trace_.hasSwitches && suspicions_.size() > trace_.cpus.size())
        trace_.cpus.resize(suspicions_.size());
    suspicions_.resize(trace_.cpus.size());

    std::vector<TimeRange> covered(trace_.cpus.size(), trace_.times);
    for (Gap& gap : trace_.gaps) {
        gap.times.start = std::max(gap.times.start, trace_.times.start);
        if (gap.origin.cpu == noCpu || !providers_.provides(gap.origin, FactGroup::Switches))
            continue;
        TimeRange& times = covered[gap.origin.cpu];
        times = {gap.times.start == trace_.times.start ? std::max(times.start, gap.times.end) : times.start,
                 gap.nextEvent == eventCount ? std::min(times.end, gap.times.start) : times.end};
    }
    for (std::uint32_t cpu = 0; cpu < trace_.cpus.size(); ++cpu)
        addSilences(cpu, cpu < cpus.size() ? cpus[cpu] : Presence(), covered[cpu], eventCount);
    addGapsOfCut(eventCount);
    std::ranges::stable_sort(trace_.gaps, {}, &Gap::nextEvent);
    indexGaps();
    reportGaps();
}

void CoverageTracker::indexGaps() {
    std::vector<TimeRange> ofAll;
    std::vector<std::vector<TimeRange>> ofCpu(trace_.cpus.size());
    for (const Gap& gap : trace_.gaps) {
        if (providers_.shapesTimeline(gap.origin))
            ofAll.push_back(gap.times);
        if (gap.origin.cpu != noCpu && providers_.provides(gap.origin, FactGroup::Switches))
            ofCpu[gap.origin.cpu].push_back(gap.times);
    }
    for (const auto& [cpu, times] : unknownOccupants_)
        ofCpu[cpu].push_back(times);
    trace_.scheduleGaps = GapSet(std::move(ofAll));
    for (std::size_t cpu = 0; cpu < ofCpu.size(); ++cpu)
        trace_.cpus[cpu].gaps = GapSet(std::move(ofCpu[cpu]));
}

void CoverageTracker::reportGaps() {
    std::size_t marked = 0;
    std::uint64_t lost = 0;
    bool allCounted = true;
    std::size_t inferred = 0;
    std::size_t mismatches = 0;
    const Gap* longestInferred = nullptr;
    const Gap* aMismatch = nullptr;
    for (const Gap& gap : trace_.gaps) {
        if (gap.evidence.sign == Evidence::Sign::Marked) {
            ++marked;
            allCounted = allCounted && gap.lost != unknownLoss;
            lost += gap.lost == unknownLoss ? 0 : gap.lost;
        } else if (gap.evidence.sign == Evidence::Sign::SwitchMismatch) {
            ++mismatches;
            aMismatch = &gap;
        } else if (++inferred == 1 || gap.times.length() > longestInferred->times.length()) {
            longestInferred = &gap;
        }
    }
    Diagnostics& diagnostics = trace_.diagnostics;
    diagnostics.add(Problem::LostEvents, marked, describeLosses(marked, lost, allCounted));
    if (aMismatch != nullptr)
        diagnostics.add(Problem::SwitchMismatch, mismatches, cureOf(trace_, *aMismatch));
    if (longestInferred != nullptr)
        diagnostics.add(Problem::InferredGaps, inferred,
                        evidenceOf(trace_, *longestInferred) + " " + cureOf(trace_, *longestInferred));
    const auto isUnexplained = [&](const Evidence& one) {
        return trace_.scheduleGaps.within(one.times).empty();
    };
    if (trace_.hasSwitches)
        diagnostics.add(Problem::Contradictions,
                        static_cast<std::uint64_t>(std::ranges::count_if(contradictions_, isUnexplained)));
}

} // namespace wakeline
