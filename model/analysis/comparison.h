#pragma once

#include "model/analysis/latency.h"

#include <string>

namespace wakeline {

/// The waits of two traces side by side. Threads are matched by their last name, and those that share one are
/// taken together, because tids differ from run to run.
struct Comparison {
    struct Row {
        std::string name;
        /// A count of 0 means that no such thread waited in that trace.
        WaitStatistics before = {};
        WaitStatistics after = {};

        [[nodiscard]] bool isMatched() const { return before.count != 0 && after.count != 0; }
    };

    Row all;
    /// By the growth of p99, then of the maximum. Names that only one trace has come last.
    std::vector<Row> rows;
};

Comparison compare(const Trace& before, const WaitQuery& beforeQuery, const Trace& after,
                   const WaitQuery& afterQuery, Job& job);

/// The threads whose last name is `name`.
std::set<ThreadId> threadsNamed(const Trace& trace, std::string_view name);

} // namespace wakeline
