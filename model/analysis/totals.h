#pragma once

#include "model/base/job.h"
#include "model/trace/trace.h"

#include <map>

namespace wakeline {

/// Who used a range of time. Only the part of each interval that lies inside it counts.
struct RangeTotals {
    struct ThreadTotals {
        ThreadId thread = 0;
        Duration running = 0;
        Duration waiting = 0;
    };

    TimeRange range;
    EventId events = 0;
    /// By CPU number.
    std::vector<Duration> cpuBusy;
    /// How long each CPU was being recorded. Time in a gap counts to no thread and to no load.
    std::vector<Duration> cpuKnown;
    /// The threads that ran or waited, busiest first.
    std::vector<ThreadTotals> threads;
    /// Events are missing in the range, so some of its time is unknown.
    bool overlapsGap = false;
};

RangeTotals totalsWithin(const Trace& trace, TimeRange range, Job& job);

/// How many events there are of each type that occurs, and of each name, which several types may share.
std::map<TypeId, std::uint64_t> countEventTypes(const Trace& trace, EventRange events, Job& job);
std::map<std::string, std::uint64_t> countEventNames(const Trace& trace, EventRange events, Job& job);

/// How many threads, the idle task aside, exist at some point of the range.
std::size_t countThreads(const Trace& trace, EventRange events);

/// A figure from 0 to 1 for each of `buckets` equal parts of the trace: the load of all CPUs or, when there
/// is no schedule, the number of events relative to the fullest part.
std::vector<float> activityProfile(const Trace& trace, std::size_t buckets, Job& job);

} // namespace wakeline
