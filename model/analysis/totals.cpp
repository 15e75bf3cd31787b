#include "model/analysis/totals.h"
#include "model/trace/event_pieces.h"
#include "model/trace/rows.h"

namespace wakeline {

RangeTotals totalsWithin(const Trace& trace, TimeRange range, Job& job) {
    RangeTotals totals;
    totals.range = range;
    totals.events = trace.events.within(range).size();
    totals.overlapsGap = trace.scheduleGaps.overlaps(range);
    for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu) {
        totals.cpuBusy.push_back(knownTotals(trace, LaneRef::slices(cpu), range).busy);
        totals.cpuKnown.push_back(range.length() - trace.cpus[cpu].gaps.timeWithin(range));
    }
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        job.throwIfCancelled();
        const LaneTotals sum = knownTotals(trace, LaneRef::states(thread), range);
        if (sum.busy > 0 || sum.waiting > 0)
            totals.threads.push_back({thread, sum.busy, sum.waiting});
    }
    std::ranges::stable_sort(totals.threads, std::greater(), [](const RangeTotals::ThreadTotals& thread) {
        return std::pair(thread.running, thread.waiting);
    });
    return totals;
}

std::map<TypeId, std::uint64_t> countEventTypes(const Trace& trace, EventRange events, Job& job) {
    constexpr std::size_t typeLimit = std::size_t{std::numeric_limits<TypeId>::max()} + 1;
    std::vector<std::vector<EventId>> countsOfWorker(job.threads());
    const EventPieces pieces(events);
    parallelFor(job, pieces.count(), [&](std::size_t piece, unsigned worker) {
        std::vector<EventId>& counts = countsOfWorker[worker];
        counts.resize(typeLimit);
        const EventRange range = pieces[piece];
        for (EventId event = range.first; event < range.last; ++event)
            ++counts[trace.events.type(event)];
    });

    std::map<TypeId, std::uint64_t> countOfType;
    for (const std::vector<EventId>& counts : countsOfWorker) {
        for (std::size_t type = 0; type < counts.size(); ++type) {
            if (counts[type] != 0)
                countOfType[static_cast<TypeId>(type)] += counts[type];
        }
    }
    return countOfType;
}

std::map<std::string, std::uint64_t> countEventNames(const Trace& trace, EventRange events, Job& job) {
    std::map<std::string, std::uint64_t> countOfName;
    for (const auto& [type, count] : countEventTypes(trace, events, job))
        countOfName[trace.source->typeName(type)] += count;
    return countOfName;
}

std::size_t countThreads(const Trace& trace, EventRange events) {
    if (events.size() == 0)
        return 0;
    return static_cast<std::size_t>(
        std::count_if(trace.threads.begin() + 1, trace.threads.end(),
                      [&](const Thread& thread) { return thread.existsDuring(events); }));
}

std::vector<float> activityProfile(const Trace& trace, std::size_t buckets, Job& job) {
    const auto edge = [&](std::size_t bucket) {
        const TimeRange all = trace.loadedTimes();
        return all.start + static_cast<Duration>(__int128_t{all.length()} * bucket / buckets);
    };
    std::vector<float> profile(buckets);
    parallelFor(job, buckets, [&](std::size_t bucket, unsigned) {
        const TimeRange times{edge(bucket), edge(bucket + 1)};
        if (!trace.hasSwitches) {
            profile[bucket] = static_cast<float>(trace.events.within(times).size());
        } else if (times.length() > 0) {
            double busy = 0;
            double known = 0;
            for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu) {
                if (trace.cpus[cpu].slices.empty())
                    continue;
                busy += static_cast<double>(knownTotals(trace, LaneRef::slices(cpu), times).busy);
                known += static_cast<double>(times.length() - trace.cpus[cpu].gaps.timeWithin(times));
            }
            profile[bucket] = known > 0 ? static_cast<float>(busy / known) : 0;
        }
    });
    if (!trace.hasSwitches) {
        const float fullest = std::max(1.0F, std::ranges::max(profile));
        for (float& value : profile)
            value /= fullest;
    }
    return profile;
}

} // namespace wakeline
