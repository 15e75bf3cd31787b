#include "model/analysis/comparison.h"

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

} // namespace

std::shared_ptr<const Trace> alignedWith(const std::shared_ptr<const Trace>& trace, const Trace& other,
                                         WaitKind kind, Job& job) {
    return startsEarlier(*trace, other, kind) && trace->hasBothWakeEvents ? rebuildWithoutWakings(*trace, job)
                                                                          : trace;
}

Comparison compare(const Trace& before, const WaitQuery& beforeQuery, const Trace& after,
                   const WaitQuery& afterQuery, Job& job) {
    for (const std::string& reason :
         {whyUnlike(before, after, beforeQuery.kind), whyUnlike(after, before, afterQuery.kind)}) {
        if (!reason.empty())
            throw Error(fmt::format("Cannot compare {} with {}: {}.", before.path, after.path, reason));
    }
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
    std::ranges::stable_sort(comparison.rows, std::greater(), [](const Comparison::Row& row) {
        // A thread that starves has no percentiles, and is the worst news.
        const Duration starving =
            row.after.boundOfLongest() == Bound::AtLeast ? row.after.max - row.before.max : 0;
        const Duration growth = row.isMatched() ? row.after.p99 - row.before.p99 : 0;
        return std::tuple(row.isMatched() || starving > 0, starving > 0 ? std::max(starving, growth) : growth,
                          row.after.longest() - row.before.longest());
    });
    return comparison;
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
