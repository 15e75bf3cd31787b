#pragma once

#include "model/analysis/frames.h"
#include "model/base/job.h"
#include "model/trace/rows.h"

namespace wakeline {

/// Where the time of a piece of work went, as its own threads saw it. Their spans tell one sleep from
/// another.
struct Breakdown {
    /// The work passes from thread to thread, as a frame does from the UI thread to the render thread.
    struct Leg {
        ThreadId thread = 0;
        TimeRange times;
    };

    /// Those from Binder to Sleep are sleeps. Afterwards is what is left when the last leg has ended.
    enum class Kind : std::uint8_t {
        Running,
        Waiting,
        Binder,
        Lock,
        Io,
        Uninterruptible,
        Sleep,
        Afterwards,
        Unknown
    };

    /// The names of the parts that are Unknown.
    static constexpr const char* unborn = "before the thread existed";
    static constexpr const char* unrecorded = "not recorded";

    struct Part {
        Kind kind = Kind::Unknown;
        /// Who ran, held the CPU or the lock, served the longest call, or ended most of a Sleep.
        ThreadId thread = noThread;
        /// The interrupt, the server's process, the kernel's function, the span slept in, or why it is
        /// unknown.
        std::string name = {};
        Duration duration = 0;
        /// Its longest state, or for Binder its longest call.
        std::optional<IntervalRef> longest = {};

        [[nodiscard]] bool isSleep() const { return kind >= Kind::Binder && kind <= Kind::Sleep; }
        [[nodiscard]] bool isUnborn() const { return kind == Kind::Unknown && name == unborn; }
    };

    struct SpanTime {
        IntervalRef span;
        /// Inside the legs, and less the spans nested in it.
        Duration self = 0;
    };

    TimeRange times;
    std::vector<Leg> legs;
    /// Longest first. They add up to the length of `times` exactly.
    std::vector<Part> parts;
    /// The few with the most time of their own, in that order.
    std::vector<SpanTime> spans;
    /// Nothing says that the legs are where the work was done.
    bool isGuess = false;

    [[nodiscard]] Duration total(Kind kind) const;
    [[nodiscard]] Duration asleep() const;
    /// The largest of its kind; null if there is none.
    [[nodiscard]] const Part* largest(Kind kind) const;
};

/// The legs start with `times`, follow each other, and may end before it does. It reads the trace's file.
Breakdown breakdownOf(const Trace& trace, EventProbe& probe, TimeRange times,
                      std::vector<Breakdown::Leg> legs, const Job& job);
/// Of one of a thread's own spans.
Breakdown breakdownOfSpan(const Trace& trace, EventProbe& probe, IntervalRef span, const Job& job);
/// Of the threads that made a frame, from when it was due. If its spans were not recorded, it is of the main
/// thread, or has no legs.
Breakdown breakdownOfFrame(const Trace& trace, EventProbe& probe, const Frame& frame, const Job& job);

/// What a binder call waited for.
struct CallExplanation {
    IntervalRef call;
    std::optional<IntervalRef> service;
    /// Of the service.
    Breakdown breakdown;
};

CallExplanation explainCall(const Trace& trace, EventProbe& probe, IntervalRef call, const Job& job);

} // namespace wakeline
