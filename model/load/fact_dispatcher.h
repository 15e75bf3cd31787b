#pragma once

#include "model/load/binder_tracker.h"
#include "model/load/frame_tracker.h"
#include "model/load/schedule_tracker.h"
#include "model/load/shifted_states.h"
#include "model/load/thread_tracker.h"

#include <span>

namespace wakeline {

/// How a load reads the facts. A first attempt finds out what the next must do otherwise.
struct Reading {
    const Survey* survey = nullptr;
    bool statesAreShifted = false;
    /// Waits then start at sched_wakeup.
    bool ignoresWakings = false;
};

/// Thrown at the end of a load that must be done again with Reading::statesAreShifted.
class StatesAreShifted : public std::exception {};

/// The serial stage of a load: sees every event in time order, and hands each fact to the tracker that it
/// concerns.
class FactDispatcher {
public:
    FactDispatcher(Trace& trace, const Reading& reading);

    void dispatch(EventId firstEvent, std::span<const DecodedEvent* const> events);
    /// Events already past at which a step may yet be put. It may hold `noEvent`.
    [[nodiscard]] std::vector<EventId> pendingEvents() const;
    /// A loss that no event follows. Call it, and then finish(), after the last event.
    void addFinalLoss(OriginId origin, LossCount lost);
    void finish();

private:
    struct OriginState {
        /// The thread whose events need no further questions: every fact counts, and the CPU is known to be
        /// its.
        const ThreadId* routineEmitter = nullptr;
        Timestamp lastTime = -timeLimit;
        Origin origin;
        /// One bit for each FactKind that this origin's buffer provides.
        std::uint64_t providedKinds = 0;
        bool givesSchedule = false;
        /// The origin that this one continues, if there is one.
        const OriginState* previous = nullptr;
    };

    /// Returns the fact to act on, which is None if it does not count.
    const Fact& examine(const DecodedEvent& event, OriginState& origin, ThreadId emitter, EventId id);
    void handleRareFact(const Fact& fact, ThreadId emitter, Origin origin, Moment now);
    void handleExec(const Fact& fact, Origin origin, Moment now);
    void handleMarker(const Fact& fact, ThreadId emitter, Moment now);
    void migrate(const Fact& fact, Moment now);
    void addMarkedGap(const OriginState& origin, Moment end, LossCount lost);
    void addGap(const Gap& gap);
    [[nodiscard]] Moment endOfSchedule() const;

    Trace& trace_;
    Providers providers_;
    CoverageTracker coverage_;
    ThreadTracker threads_;
    ScheduleTracker schedule_;
    SpanTracker spans_;
    BinderTracker binder_;
    TrackBuilder tracks_;
    FrameTracker frames_;
    std::optional<ShiftedStates> shiftedStates_;
    std::vector<OriginState> origins_;
    std::vector<Presence> presences_;
    /// What examine() returns in place of an event's own.
    Fact substitute_;

    /// The latest run of events that name no CPU.
    EventRange eventsWithNoCpu_;
    EventId eventCount_ = 0;
    std::uint64_t ignoredFacts_ = 0;
    std::uint64_t factsWithNoCpu_ = 0;
};

} // namespace wakeline
