#pragma once

#include "model/load/schedule_tracker.h"
#include "model/load/span_tracker.h"
#include "model/load/survey.h"
#include "model/load/thread_tracker.h"
#include "model/load/track_builder.h"

#include <span>

namespace wakeline {

/// The serial stage of a load: sees every event in time order, records gaps, and hands each fact to the
/// tracker that it concerns.
class FactDispatcher {
public:
    FactDispatcher(Trace& trace, const Survey* survey);

    void dispatch(EventId firstEvent, std::span<const DecodedEvent* const> events);
    /// Events already past at which a step may yet be put. It may hold `noEvent`.
    [[nodiscard]] std::vector<EventId> pendingEvents() const;
    /// A loss that no event follows. Call it, and then finish(), after the last event.
    void addFinalLoss(OriginId origin, LossCount lost);
    void finish();

private:
    struct OriginState {
        Origin origin;
        /// One bit for each FactKind that this origin's buffer provides.
        std::uint64_t providedKinds = 0;
        /// Every fact counts, and the CPU has had its first switch: events need no further questions.
        bool isRoutine = false;
        Timestamp lastTime = -timeLimit;
        /// The origin that this one continues, if there is one.
        const OriginState* previous = nullptr;
    };

    /// Returns whether the event's fact counts.
    bool examine(const DecodedEvent& event, OriginState& origin, ThreadId emitter, EventId id);
    void handleRareFact(const Fact& fact, ThreadId emitter, std::uint32_t cpu, EventId event);
    void handleMarker(const Fact& fact, ThreadId emitter, EventId event);
    void migrate(const Fact& fact, EventId event);
    void addGap(const OriginState& origin, Timestamp end, EventId nextEvent, LossCount lost);
    void retire(ThreadId thread, EventId event);
    void indexGaps();
    [[nodiscard]] bool provides(std::uint32_t buffer, FactGroup group) const;
    [[nodiscard]] bool shapesTimeline(std::uint32_t buffer) const;

    Trace& trace_;
    ThreadTracker threads_;
    ScheduleTracker schedule_;
    SpanTracker spans_;
    TrackBuilder tracks_;
    std::array<std::uint32_t, factGroupCount> providers_{};
    std::vector<OriginState> origins_;

    EventId eventCount_ = 0;
    std::uint64_t ignoredFacts_ = 0;
    std::uint64_t factsWithNoCpu_ = 0;
};

} // namespace wakeline
