#pragma once

#include "model/analysis/latency.h"

#include <string>

namespace wakeline {

/// The waits of two traces side by side. Threads are matched by their last name, and those that share one are
/// taken together, because tids differ from run to run.
struct Comparison {
    struct Row {
        std::string name;
        WaitStatistics before = {};
        WaitStatistics after = {};

        [[nodiscard]] bool isMatched() const { return before.count != 0 && after.count != 0; }
    };

    Row all;
    /// By the growth of p99, then of the maximum. Names that only one trace has come last.
    std::vector<Row> rows;
};

/// `trace` itself or, if its waits start at sched_waking and those of `other` cannot, a reading of it in
/// which they start at sched_wakeup. The two can lie tens of microseconds apart.
std::shared_ptr<const Trace> alignedWith(const std::shared_ptr<const Trace>& trace, const Trace& other,
                                         WaitKind kind, Job& job);

/// Throws Error if the clocks cannot be compared, or if the waits start at different events.
Comparison compare(const Trace& before, const WaitQuery& beforeQuery, const Trace& after,
                   const WaitQuery& afterQuery, Job& job);

/// The threads whose last name is `name`.
std::set<ThreadId> threadsNamed(const Trace& trace, std::string_view name);

} // namespace wakeline
