#pragma once

#include "model/analysis/activations.h"

// Which stalls matter. The longest waits seldom do: harm shows in a thread's own behaviour.

namespace wakeline {

enum class Symptom : std::uint8_t {
    MissedPeriods,
    /// Far above what is usual for the thread.
    Stall,
    /// It is still waiting when the trace ends.
    Starved,
    /// These two are of an Android app, and show in its markers and frames.
    AppStart,
    Jank
};

/// An activation that went wrong.
struct Harm {
    Activation activation;
    Symptom symptom = Symptom::Stall;
    std::int64_t missedPeriods = 0;
    /// It counts only if its cause is a defect, because no work is known to have been late.
    bool needsDefect = false;
};

/// Whether the thread can be harmed at all: threads that are niced far down have asked to wait, and the
/// kernel's workers take work as it comes.
bool mayBeHarmed(const Trace& trace, ThreadId thread);

/// Those of a thread's activations that touch `range` and went wrong, in order. Nothing that touches a gap
/// does.
std::vector<Harm> harmsOf(const Trace& trace, EventProbe& probe, std::span<const Activation> activations,
                          const Rhythm& rhythm, TimeRange range);

/// How much a harm weighs against those of other threads.
double weightOf(const Harm& harm, const Rhythm& rhythm);

} // namespace wakeline
