#pragma once

#include "model/analysis/latency.h"

#include <string>

namespace wakeline {

/// Whether the chosen waits keep to a limit. A gate passes only what it saw.
struct Verdict {
    enum class Outcome : std::uint8_t { Passes, Fails, CannotJudge };

    Outcome outcome = Outcome::Passes;
    /// Sentences; empty if it passes. Where it can, it names options that choose what can be judged.
    std::string reason = {};
};

Verdict judgeWaits(const Trace& trace, const WaitQuery& query, Duration limit, Job& job);

} // namespace wakeline
