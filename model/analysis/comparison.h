#pragma once

#include "model/analysis/latency.h"

#include <string>

namespace wakeline {

/// The waits, spans or activations of two traces side by side. Threads are matched by their last name, and
/// those that share one are taken together, because tids differ from run to run.
struct Comparison {
    /// With fewer in either trace, a change may be mere chance.
    static constexpr std::uint64_t fewestToRank = 5;

    struct Row {
        std::string name;
        WaitStatistics before = {};
        WaitStatistics after = {};
        /// Only for spans, and as the tables spell it.
        std::string_view kind = {};

        [[nodiscard]] bool isMatched() const { return before.count != 0 && after.count != 0; }
        [[nodiscard]] bool isRanked() const { return std::min(before.count, after.count) >= fewestToRank; }
    };
    Row all;
    /// By the growth of p99, then of the maximum. Those that are not ranked follow, by name, and last the
    /// names that only one trace has.
    std::vector<Row> rows;
};

/// What else can be compared by its lengths. An activation counts from its waking here, because only one of
/// the traces may say when its timer was due.
enum class Lengths : std::uint8_t { OfSpans, OfActivations };

/// The running time of the threads of one name.
struct CpuTimeChange {
    struct Side {
        Duration running = 0;
        /// Of one CPU, over the time that was recorded. The two traces need not be equally long.
        double share = 0;
    };
    std::string name;
    Side before = {};
    Side after = {};

    [[nodiscard]] double growth() const { return after.share - before.share; }
};

/// One of the two traces, and how much of it counts.
struct ComparedRange {
    const Trace& trace;
    TimeRange range = {};
};

/// `trace` itself or, if its waits start at sched_waking and those of `other` cannot, a reading of it in
/// which they start at sched_wakeup. The two can lie tens of microseconds apart.
std::shared_ptr<const Trace> alignedWith(const std::shared_ptr<const Trace>& trace, const Trace& other,
                                         WaitKind kind, Job& job);

/// Throws Error if the clocks cannot be compared, or if the waits start at different events.
Comparison compare(const Trace& before, const WaitQuery& beforeQuery, const Trace& after,
                   const WaitQuery& afterQuery, Job& job);

/// These two throw Error as compare() does.
Comparison compareLengths(ComparedRange before, ComparedRange after, Lengths what, Job& job);
/// By growth. Empty unless both traces have switches.
std::vector<CpuTimeChange> compareCpuTime(ComparedRange before, ComparedRange after, Job& job);
/// Of one row of compareLengths() in one of the traces or, with null, of all.
WaitHistogram histogramOfLengths(ComparedRange side, Lengths what, const Comparison::Row* row, Job& job);

/// The threads whose last name is `name`.
std::set<ThreadId> threadsNamed(const Trace& trace, std::string_view name);

} // namespace wakeline
