#include "model/analysis/comparison.h"

#include "model/analysis/activations.h"
#include "model/analysis/span_lengths.h"
#include "model/analysis/totals.h"
#include "model/analysis/track_choice.h"
#include "model/load/loader.h"
#include "model/source/advice.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace wakeline {

namespace {

bool startsEarlier(const Trace& trace, const Trace& other, WaitKind kind) {
    return kind != WaitKind::Preempt && trace.hasWakings && other.hasWakeups && !other.hasWakings;
}

/// Empty if they can be compared.
std::string whyUnlike(const Trace& one, const Trace& other, WaitKind kind) {
    const Clock& clock = one.clock();
    if (!clock.countsNanoseconds && other.clock().countsNanoseconds)
        return "the clock of one counts ticks, not time";
    if (!clock.countsNanoseconds && !other.clock().countsNanoseconds && clock.name != other.clock().name)
        return fmt::format("their clocks, {} and {}, count ticks of different lengths", clock.name,
                           other.clock().name);
    if (clock.name == "counter")
        return "the clock counter counts events, not time";
    if (startsEarlier(one, other, kind))
        return fmt::format(
            "the waits of {} start at sched_waking, and those of {} later, at sched_wakeup. For "
            "the next recording of the latter, {}",
            one.path, other.path, adviceOn(Lack::Wakeups, other.info()));
    return {};
}

void requireComparable(const Trace& before, const Trace& after, WaitKind kind) {
    for (const std::string& reason : {whyUnlike(before, after, kind), whyUnlike(after, before, kind)}) {
        if (!reason.empty())
            throw Error(fmt::format("Cannot compare {} with {}: {}.", before.path, after.path, reason));
    }
}

/// The rows must be in order of their names.
void rankByGrowth(std::vector<Comparison::Row>& rows) {
    std::ranges::stable_sort(rows, std::greater(), [](const Comparison::Row& row) {
        // A thread that starves has no percentiles, and is the worst news.
        const Duration starving =
            row.after.boundOfLongest() == Bound::AtLeast ? row.after.max - row.before.max : 0;
        if (starving <= 0 && !row.isRanked())
            return std::tuple(row.isMatched() ? 1 : 0, Duration{0}, Duration{0});
        const Duration growth = row.isRanked() ? row.after.p99 - row.before.p99 : 0;
        return std::tuple(2, starving > 0 ? std::max(starving, growth) : growth,
                          row.after.longest() - row.before.longest());
    });
}

/// By name and kind.
using NamedLengths = std::map<std::pair<std::string, std::string_view>, std::vector<Duration>>;

NamedLengths lengthsByName(ComparedRange side, Lengths what, Job& job) {
    NamedLengths lengths;
    if (what == Lengths::OfSpans) {
        for (const SpanLengths& spans : lengthsOfSpans(side.trace, side.range, job)) {
            std::vector<Duration>& some = lengths[{std::string(spans.name), spanKindName(spans.kind)}];
            some.insert(some.end(), spans.lengths.begin(), spans.lengths.end());
        }
    }
    std::vector<Activation> activations;
    for (ThreadId thread = 0; what == Lengths::OfActivations && thread < side.trace.threads.size();
         ++thread) {
        job.throwIfCancelled();
        job.setProgress(thread, side.trace.threads.size());
        findActivations(side.trace, thread, activations);
        std::vector<Duration>& some = lengths[{nameOfThread(side.trace, thread), {}}];
        for (const Activation& one : activations) {
            if (one.isComplete() && one.times.touches(side.range))
                some.push_back(one.times.length());
        }
    }
    std::erase_if(lengths, [](const auto& entry) { return entry.second.empty(); });
    return lengths;
}

/// How long a CPU that has slices was recorded, on average.
double meanKnownTime(const Trace& trace, const RangeTotals& totals) {
    double sum = 0;
    double cpus = 0;
    for (std::size_t cpu = 0; cpu < trace.cpus.size(); ++cpu) {
        if (!trace.cpus[cpu].slices.empty()) {
            sum += static_cast<double>(totals.cpuKnown[cpu]);
            ++cpus;
        }
    }
    return cpus > 0 ? sum / cpus : 0;
}

} // namespace

std::shared_ptr<const Trace> alignedWith(const std::shared_ptr<const Trace>& trace, const Trace& other,
                                         WaitKind kind, Job& job) {
    return startsEarlier(*trace, other, kind) && trace->hasBothWakeEvents ? rebuildWithoutWakings(*trace, job)
                                                                          : trace;
}

Comparison compare(const Trace& before, const WaitQuery& beforeQuery, const Trace& after,
                   const WaitQuery& afterQuery, Job& job) {
    requireComparable(before, after, beforeQuery.kind);
    Comparison comparison;
    std::map<std::string, Comparison::Row> rows;
    const auto measure = [&](const Trace& trace, const WaitQuery& query,
                             WaitStatistics Comparison::Row::*side) {
        std::map<std::string, WaitSample> sampleOfName;
        for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
            job.throwIfCancelled();
            job.setProgress(thread, trace.threads.size());
            sampleOfName[nameOfThread(trace, thread)].add(trace, query, thread);
        }
        WaitSample all;
        for (auto& [name, sample] : sampleOfName) {
            if (const WaitStatistics waits = sample.statistics(); waits.hasRanked())
                rows.try_emplace(name, Comparison::Row{name}).first->second.*side = waits;
            all.add(sample);
        }
        comparison.all.*side = all.statistics();
    };
    inStage(job, 0.5, [&] { measure(before, beforeQuery, &Comparison::Row::before); });
    measure(after, afterQuery, &Comparison::Row::after);
    for (auto& [name, row] : rows)
        comparison.rows.push_back(std::move(row));
    rankByGrowth(comparison.rows);
    return comparison;
}

Comparison compareLengths(ComparedRange before, ComparedRange after, Lengths what, Job& job) {
    requireComparable(before.trace, after.trace,
                      what == Lengths::OfSpans ? WaitKind::Preempt : WaitKind::Wakeup);
    // With no wakeups, an activation starts only when it runs.
    if (what == Lengths::OfActivations && before.trace.hasWakeups != after.trace.hasWakeups)
        throw Error("Activations cannot be compared, because only one of the traces has wakeups.");
    Comparison comparison;
    std::map<NamedLengths::key_type, Comparison::Row> rows;
    const auto measure = [&](ComparedRange side, WaitStatistics Comparison::Row::*figures) {
        std::vector<Duration> all;
        for (auto& [key, lengths] : lengthsByName(side, what, job)) {
            all.insert(all.end(), lengths.begin(), lengths.end());
            const Comparison::Row blank{.name = key.first, .kind = key.second};
            rows.try_emplace(key, blank).first->second.*figures = WaitStatistics::of(lengths);
        }
        comparison.all.*figures = WaitStatistics::of(all);
    };
    inStage(job, 0.5, [&] { measure(before, &Comparison::Row::before); });
    measure(after, &Comparison::Row::after);
    for (auto& [key, row] : rows)
        comparison.rows.push_back(std::move(row));
    rankByGrowth(comparison.rows);
    return comparison;
}

std::vector<CpuTimeChange> compareCpuTime(ComparedRange before, ComparedRange after, Job& job) {
    requireComparable(before.trace, after.trace, WaitKind::Preempt);
    std::map<std::string, CpuTimeChange> ofName;
    for (const auto& [side, figures] :
         {std::pair(before, &CpuTimeChange::before), {after, &CpuTimeChange::after}}) {
        const std::optional<TimeRange> range = recordedPartOf(side.trace, side.range);
        if (!range || !side.trace.hasSwitches)
            return {};
        const RangeTotals totals = totalsWithin(side.trace, *range, job);
        const double known = meanKnownTime(side.trace, totals);
        for (const RangeTotals::ThreadTotals& thread : totals.threads) {
            if (thread.running == 0 || known <= 0)
                continue;
            const std::string name = nameOfThread(side.trace, thread.thread);
            CpuTimeChange::Side& sum = ofName.try_emplace(name, CpuTimeChange{name}).first->second.*figures;
            addSaturating(sum.running, thread.running);
            sum.share = static_cast<double>(sum.running) / known;
        }
    }
    std::vector<CpuTimeChange> changes;
    changes.reserve(ofName.size());
    for (auto& [name, change] : ofName)
        changes.push_back(std::move(change));
    std::ranges::stable_sort(changes, std::greater(), &CpuTimeChange::growth);
    return changes;
}

WaitHistogram histogramOfLengths(ComparedRange side, Lengths what, const Comparison::Row* row, Job& job) {
    WaitHistogram histogram;
    for (const auto& [key, lengths] : lengthsByName(side, what, job)) {
        if (row != nullptr && (key.first != row->name || key.second != row->kind))
            continue;
        for (const Duration length : lengths)
            ++histogram.counts[WaitHistogram::binOf(length)];
    }
    return histogram;
}

std::set<ThreadId> threadsNamed(const Trace& trace, std::string_view name) {
    std::set<ThreadId> threads;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        if (nameOfThread(trace, thread) == name)
            threads.insert(thread);
    }
    return threads;
}

} // namespace wakeline
