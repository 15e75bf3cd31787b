#pragma once

#include "model/analysis/track_choice.h"
#include "model/base/job.h"

// Questions about the spans that binder's synchronous calls leave on their callers and their servers.

namespace wakeline {

/// The thread at the other end of a call or a service. Of a call that nobody took, it is the main thread of
/// the process that was called. `noThread` if the trace does not show it.
ThreadId peerOf(const Trace& trace, IntervalRef span);
SpanEndTag::Outcome outcomeOf(const Trace& trace, IntervalRef span);

/// The service of a call, if it was seen.
std::optional<IntervalRef> serviceOf(const Trace& trace, IntervalRef call);

/// The call in which the thread was waiting just after `event`. One in which it was serving another is none.
std::optional<IntervalRef> binderCallAt(const Trace& trace, ThreadId thread, EventId event);
/// "in a binder call to system_server"
std::string sayInBinderCall(const Trace& trace, IntervalRef call);

/// The calls to one process. Only the part of each that lies inside the range counts.
struct BinderUsage {
    /// `noProcess` for calls whose server the trace does not show.
    std::uint32_t server = noProcess;
    std::int64_t count = 0;
    /// These three are of the complete calls.
    Duration total = 0;
    Duration max = -1;
    IntervalRef longest = {};
    std::int64_t incomplete = 0;
};

/// By total, of the calls that the chosen threads make.
std::vector<BinderUsage> usageByServer(const Trace& trace, TimeRange range, const TrackChoice& callers,
                                       Job& job);

} // namespace wakeline
