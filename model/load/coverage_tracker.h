#pragma once

#include "model/load/survey.h"
#include "model/trace/trace.h"

#include <optional>
#include <span>
#include <vector>

namespace wakeline {

/// An event's place in time and in the table.
struct Moment {
    Timestamp time = 0;
    EventId event = 0;
};

/// From a CPU's first event to its last, in the buffer that gives its schedule.
struct Presence {
    std::optional<Moment> first;
    Timestamp last = -timeLimit;
};

/// Works out when each CPU was not being recorded (docs/semantics.md).
///
/// A silent CPU is idle or unrecorded, and its own events cannot say which. Recorders lose a CPU's head (the
/// buffer wrapped), its tail (it filled) or all of it, so those are the stretches that a contradiction among
/// the other events turns into gaps.
class CoverageTracker {
public:
    CoverageTracker(Trace& trace, const Providers& providers) : trace_(trace), providers_(providers) {}

    /// A gap whose place is known. It accounts for the contradictions since its start.
    void addGap(const Gap& gap);
    /// The CPU's thread is unknown for a stretch, though no event is missing there.
    void addUnknownOccupant(std::uint32_t cpu, TimeRange times) {
        unknownOccupants_.emplace_back(cpu, times);
    }
    /// Events are missing, on any CPU.
    void addContradiction(const Evidence& evidence);
    /// Events are missing only if the CPU that it names was silent.
    void addSuspicion(const Evidence& evidence);
    /// Takes back a recent NeverWoken: the wakeup came after all, from a CPU whose clock is ahead.
    void excuse(ThreadId thread, Timestamp since);

    /// To be called for the first switches and wakeups.
    void sawScheduling(Timestamp time) { schedulingStart_ = std::min(schedulingStart_, time); }
    /// To be called for the last switch of each CPU.
    void sawLastSwitch(Timestamp time) { schedulingEnd_ = std::max(schedulingEnd_, time); }
    /// False while perf, which writes records of tasks well before that, has yet to turn its events on.
    [[nodiscard]] bool hasStarted() const { return stagger() == 0 || schedulingStart_ != timeLimit; }
    /// Whether a gap may end at the first event of this CPU, which comes now.
    [[nodiscard]] bool doubtsHead(Origin origin) const;

    /// Adds the gaps at heads and tails, and indexes them all. The threads must have their names.
    void finish(std::span<const Presence> cpus, EventId eventCount);

private:
    struct Suspicions {
        std::optional<Evidence> first;
        std::optional<Evidence> last;
    };

    /// perf starts and stops its CPUs in turn. What is missing within this time of either end is no loss.
    [[nodiscard]] Duration stagger() const;
    [[nodiscard]] const CountedLoss* countedLoss(CountedLoss::Kind kind, Origin origin, bool hasEvents) const;
    [[nodiscard]] std::optional<Evidence> evidenceAgainstHead(std::uint32_t cpu, Timestamp firstEvent) const;
    [[nodiscard]] std::optional<Evidence> evidenceAgainstTail(std::uint32_t cpu, Timestamp lastEvent) const;
    void addSilences(std::uint32_t cpu, const Presence& presence, TimeRange covered, EventId eventCount);
    void addGapsOfCut(EventId eventCount);
    void indexGaps();
    void reportGaps();

    Trace& trace_;
    const Providers& providers_;
    Timestamp schedulingStart_ = timeLimit;
    Timestamp schedulingEnd_ = -timeLimit;
    /// In time order, and thinned where they crowd.
    std::vector<Evidence> contradictions_;
    /// By the CPU that they name.
    std::vector<Suspicions> suspicions_;
    std::vector<std::pair<std::uint32_t, TimeRange>> unknownOccupants_;
};

} // namespace wakeline
