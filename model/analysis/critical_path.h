#pragma once

#include "model/base/job.h"
#include "model/trace/rows.h"

#include <vector>

namespace wakeline {

/// What a stretch of one thread's time depended on. Where the thread slept until another woke it, the path
/// runs through that other thread, and so on. A sleep that an interrupt ended, or that lost events, stays on
/// the path.
struct CriticalPath {
    struct Segment {
        TimeRange times;
        ThreadId thread = 0;
        Phase phase = Phase::Unknown;
        /// Of the thread's state, unless the phase is unknown.
        std::uint32_t index = 0;

        [[nodiscard]] bool isWait() const { return phase == Phase::Woken || phase == Phase::Preempted; }
    };

    /// One thread's share of the path.
    struct Link {
        ThreadId thread = 0;
        /// The fewest wakeups between it and the first thread.
        unsigned distance = 0;
        Duration running = 0;
        Duration waiting = 0;
        /// Or in a state that is not known.
        Duration blocked = 0;
        /// Its longest state on the path.
        std::optional<IntervalRef> longest = {};
        /// The longest binder call in which the thread before it on the path was waiting for it.
        std::optional<IntervalRef> call = {};

        [[nodiscard]] Duration total() const { return running + waiting + blocked; }
    };

    /// In time order, without holes or overlap.
    std::vector<Segment> segments;
    /// Nearest first, then longest.
    std::vector<Link> links;
    /// The path grew too long, and covers only the first part of the range.
    bool isCutShort = false;
};

CriticalPath criticalPath(const Trace& trace, ThreadId thread, TimeRange range, const Job& job);

/// The wait that followed this sleep, if it is one.
std::optional<Wait> waitAfterSleep(const Trace& trace, ThreadId thread, std::size_t index);

} // namespace wakeline
