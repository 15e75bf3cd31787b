#pragma once

#include "model/load/coverage_tracker.h"
#include "model/load/track_builder.h"

#include <deque>

namespace wakeline {

/// Makes frames of an app's markers, for traces that lack SurfaceFlinger's timeline. A frame runs from the
/// start of a `Choreographer#doFrame` until that has ended, and so has each `DrawFrame` that began inside it.
/// It is janky if that takes longer than the display's period.
class FrameTracker {
public:
    FrameTracker(Trace& trace, TrackBuilder& tracks);

    /// For every SpanBegin and SpanEnd.
    void marker(const Fact& fact, ThreadId thread, Moment now) {
        if (fact.role() != MarkerRole::None || !watched_.empty()) [[unlikely]]
            follow(fact, thread, now);
    }
    /// For every Counter.
    void counter(const Fact& fact, Timestamp time) {
        if (fact.subjectName == vsyncCounter_) [[unlikely]]
            tick(time);
    }
    void addPendingEvents(std::vector<EventId>& events) const;
    /// Call it before the tracks are finished.
    void finish(Moment last);

private:
    struct Frame {
        Moment start;
        Tid pid = unknownTid;
        NameId marker = noName;
        /// How many of its spans are open.
        int open = 1;
        bool isSeenWhole = true;
    };
    /// A thread's open span of a frame.
    struct Watch {
        /// The frame's first event.
        EventId frame = 0;
        /// How many spans are open inside it.
        std::uint32_t nested = 0;
    };

    void follow(const Fact& fact, ThreadId thread, Moment now);
    void release(ThreadId thread, Moment now, bool isSeen);
    void tick(Timestamp time);
    /// 0 until it is known.
    [[nodiscard]] Duration period() const;

    Trace& trace_;
    TrackBuilder& tracks_;
    NameId vsyncCounter_;
    std::map<EventId, Frame> frames_;
    std::map<ThreadId, Watch> watched_;
    /// By pid: the threads that are inside a doFrame, the latest last.
    std::map<Tid, std::vector<ThreadId>> uiThreads_;
    std::optional<Timestamp> lastTick_;
    std::deque<Duration> recentPeriods_;
};

} // namespace wakeline
