#pragma once

#include "model/analysis/event_probe.h"
#include "model/base/job.h"
#include "model/trace/rows.h"

#include <vector>

namespace wakeline {

/// One cycle of a thread: from its timer's due time, or its waking, to its next sleep for more work. A sleep
/// on a lock or for I/O lies inside it.
struct Activation {
    TimeRange times{0, 0};
    ThreadId thread = 0;
    /// Its states are those from the first up to, but not including, the last.
    std::uint32_t firstState = 0;
    std::uint32_t lastState = 0;

    // These five add up to its length.
    /// From the timer's due time to the waking.
    Duration late = 0;
    Duration waiting = 0;
    /// On another thread.
    Duration asleep = 0;
    Duration uninterruptible = 0;
    Duration running = 0;
    /// How much of `running` interrupts took.
    Duration interrupted = 0;

    std::int16_t priority = unknownPriority;
    bool hasStart = false;
    bool hasEnd = false;
    /// Nothing is missing between its ends.
    bool isSound = true;
    /// It began with an interrupt, such as a timer's.
    bool isByInterrupt = false;
    /// `late` comes from the timer's events. If not, it is 0 or was inferred from the period.
    bool hasDueTime = false;

    [[nodiscard]] bool isComplete() const { return hasStart && hasEnd && isSound; }
    [[nodiscard]] Timestamp wokenAt() const { return times.start + late; }
    /// The time in which it wanted to get on with its work, and could not.
    [[nodiscard]] Duration stall() const { return times.length() - running + interrupted; }
};

/// What is usual for a thread.
struct Rhythm {
    /// Absent unless its activations start at regular times.
    std::optional<Duration> period;
    /// Medians over its complete activations, of which there are `cycles`.
    Duration interval = 0;
    Duration length = 0;
    Duration running = 0;
    /// Nine in ten are no longer.
    Duration longishLength = 0;
    int priority = 120;
    std::size_t cycles = 0;
};

/// Replaces `out` with the thread's activations, in order. It reads nothing from the file, so `late` and
/// `interrupted` are left for refine().
void findActivations(const Trace& trace, ThreadId thread, std::vector<Activation>& out);

Rhythm rhythmOf(std::span<const Activation> activations);

/// Takes interrupts out of an activation's running time, and starts it when its timer was due. `expected` is
/// when the period says that it should have started, which serves where no timer events do.
void refine(const Trace& trace, EventProbe& probe, Activation& activation, std::optional<Timestamp> expected);

/// When the activation after `previous` is due, if the thread has a period.
std::optional<Timestamp> expectedAfter(const Activation& previous, const Rhythm& rhythm);

} // namespace wakeline
