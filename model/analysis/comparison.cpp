#include "model/analysis/comparison.h"

#include "model/trace/labels.h"

#include <algorithm>
#include <map>

namespace wakeline {

Comparison compare(const Trace& before, const WaitQuery& beforeQuery, const Trace& after,
                   const WaitQuery& afterQuery, Job& job) {
    if (before.clock().countsNanoseconds != after.clock().countsNanoseconds)
        throw Error("Cannot compare " + before.path + " with " + after.path +
                    ": the clock of one counts ticks, not time.");
    Comparison comparison;
    std::map<std::string, Comparison::Row> rows;
    const auto measure = [&](const Trace& trace, const WaitQuery& query,
                             WaitStatistics Comparison::Row::*side) {
        std::map<std::string, std::vector<Duration>> lengthsOfName;
        for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
            job.throwIfCancelled();
            job.setProgress(thread, trace.threads.size());
            collectWaits(trace, query, thread, lengthsOfName[nameOfThread(trace, thread)]);
        }
        std::vector<Duration> all;
        for (auto& [name, lengths] : lengthsOfName) {
            if (!lengths.empty())
                rows.try_emplace(name, Comparison::Row{name}).first->second.*side =
                    WaitStatistics::of(lengths);
            all.insert(all.end(), lengths.begin(), lengths.end());
        }
        comparison.all.*side = WaitStatistics::of(all);
    };
    inStage(job, 0.5, [&] { measure(before, beforeQuery, &Comparison::Row::before); });
    measure(after, afterQuery, &Comparison::Row::after);
    for (auto& [name, row] : rows)
        comparison.rows.push_back(std::move(row));
    std::ranges::stable_sort(comparison.rows, std::greater(), [](const Comparison::Row& row) {
        return std::tuple(row.isMatched(), row.after.p99 - row.before.p99, row.after.max - row.before.max);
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
