#pragma once

#include "model/analysis/event_probe.h"
#include "model/trace/rows.h"

// What the hrtimer events say of a stall.

namespace wakeline {

struct TimerExpiry {
    /// On the trace's clock.
    Timestamp due = 0;
    EventId start = 0;
    EventId expiry = 0;
};

/// The timer whose handler emitted `waking`, if its start and expiry were recorded. `sleep` is the switch
/// that took the woken thread off its CPU.
std::optional<TimerExpiry> timerBehind(const Trace& trace, EventProbe& probe, ThreadId thread, EventId sleep,
                                       EventId waking);

/// The last expiry in `times` of a timer whose function has that name.
std::optional<EventId> lastExpiryOf(const Trace& trace, EventProbe& probe, std::string_view function,
                                    TimeRange times);

/// The function of most of the timers that expired on the CPU then, and how many expired in all.
std::pair<std::string, std::size_t> commonestTimer(const Trace& trace, EventProbe& probe, std::uint32_t cpu,
                                                   TimeRange times);

} // namespace wakeline
