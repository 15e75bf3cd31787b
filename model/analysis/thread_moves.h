#pragma once

#include "model/analysis/track_choice.h"
#include "model/base/job.h"

namespace wakeline {

// Who wakes a thread, and where it goes.

/// The wakeups of one thread by one other, or by one handler.
struct WakerTotals {
    ThreadId thread = 0;
    /// `noThread` for an interrupt, and where the trace does not say.
    ThreadId waker = noThread;
    Context context = Context::Unknown;
    /// Empty unless the handler's entry and exit were recorded.
    std::string_view handler = {};
    std::int64_t count = 0;
    /// Of the complete waits that followed.
    Duration waited = 0;
    std::optional<Duration> max = {};
    /// The longest of those or, with none, the first wait.
    std::uint32_t longestState = 0;
};
/// Of the waits that start in the range. The most frequent come first.
std::vector<WakerTotals> wakerTotals(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                     Job& job);
/// "player", "softirq TIMER" or "an interrupt"
std::string nameOfWaker(const Trace& trace, const WakerTotals& totals);

/// In time order. In a trace with no `sched_migrate_task`, a run on another CPU than the one before counts.
std::vector<Migration> migrationsWithin(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                        Job& job);

} // namespace wakeline
