#pragma once

#include "model/analysis/run_queues.h"

#include <string>

namespace wakeline {

/// Why a thread waited: what the CPU that it was queued on did meanwhile.
struct Explanation {
    enum class Cause : std::uint8_t { Thread, Irq, Softirq, Idle, Unknown };

    struct Part {
        Cause cause = Cause::Unknown;
        std::uint32_t cpu = noCpu;
        /// For Thread.
        ThreadId thread = noThread;
        std::optional<int> priority = {};
        /// The thread's or the handler's; for Idle the state being left, and for Unknown the reason.
        std::string name = {};
        Duration duration = 0;
    };

    Wait wait;
    std::vector<Stay> stays;
    /// Longest first. Their durations add up to the wait's exactly.
    std::vector<Part> parts;
    /// How long each of the other CPUs was idle during the wait, if at all.
    std::vector<std::pair<std::uint32_t, Duration>> idleCpus;

    // Plain sentences. All but the summary may be empty.
    std::string summary;
    std::string idleElsewhere;
    /// What the trace cannot show, and what to record to see it.
    std::vector<std::string> caveats;
};

/// `state` must be a wait.
Explanation explain(const Trace& trace, StateRef state, const Job& job);

/// The wait of a thread with that tid which contains the time or, failing that, is nearest to it.
std::optional<StateRef> waitNear(const Trace& trace, Tid tid, Timestamp time);

/// As JSON spells it.
std::string_view causeName(Explanation::Cause cause);
/// "hog 154 (real-time 90)", "softirq TIMER", "idle, leaving state 1"
std::string labelOfPart(const Trace& trace, const Explanation::Part& part);

/// All of it as plain text, for a terminal or a bug report.
std::vector<std::string> explanationLines(const Trace& trace, const Explanation& explanation);

/// Fills in the sentences. explain() calls it.
void putIntoWords(const Trace& trace, Explanation& explanation);

} // namespace wakeline
