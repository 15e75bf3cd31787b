#pragma once

#include "model/analysis/breakdown.h"
#include "model/analysis/cpu_account.h"
#include "model/analysis/critical_path.h"

namespace wakeline {

/// Why a thread waited: what the CPU that it was queued on did meanwhile.
struct Explanation {
    StateRef state;
    Wait wait;
    std::vector<Stay> stays;
    /// Longest first. Their durations add up to the wait's exactly.
    std::vector<TimeShare> shares;
    /// How long each of the other CPUs was idle during the wait, if at all.
    std::vector<std::pair<std::uint32_t, Duration>> idleCpus;
    /// Of the thread where it was preempted, or else of its waker.
    Stack stack = {};
};

/// `state` must be a wait. These read the trace's file.
Explanation explain(const Trace& trace, StateRef state, const Job& job);

/// Where the time of a sleep or a run went.
struct StateExplanation {
    State state;
    /// Of a sleep, if it was seen.
    std::optional<Waker> waker;
    CriticalPath path;
    /// Longest first, and adding up to the state's length: who ran on the path, and what kept those who
    /// waited from their CPUs.
    std::vector<TimeShare> shares;
    /// The longest wait on the path, if it is a fair share of the sleep, explained as far as it lies inside.
    std::optional<Explanation> delay;
    /// The binder call in which it slept.
    std::optional<CallExplanation> call = {};
    /// Of a sleep: where it began, and where the waker was when it ended.
    Stack stack = {};
    Stack wakerStack = {};
};

StateExplanation explainState(const Trace& trace, StateRef ref, const Job& job);

/// The known state of a thread with that tid which contains the time. Of two that meet there it is the wait,
/// or else the later.
std::optional<StateRef> stateNear(const Trace& trace, Tid tid, Timestamp time);

} // namespace wakeline
