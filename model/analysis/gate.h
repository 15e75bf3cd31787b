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

/// A sentence on the first of these threads or CPUs that the trace lacks; empty if it has them all.
std::string sayMissingTracks(const Trace& trace, const std::set<Tid>& tids,
                             const std::set<std::uint32_t>& cpus);

/// Sentences on why the lack of a finding would say nothing; empty if it would say that all is well.
std::string whyFindingsMayHide(const Trace& trace, WaitQuery query, const Job& job);

} // namespace wakeline
