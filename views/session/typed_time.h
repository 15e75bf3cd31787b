#pragma once

#include "views/session/session.h"

namespace wakeline {

/// What the search box's text means as a time, or as a range `A to B` or `A..B`. Each is a TIME of the
/// command line. A short whole number is more likely a tid, and a long one may count nanoseconds, as CSV
/// does.
std::optional<TimeRange> typedTimes(const Trace& trace, std::string_view text);

/// Selects a range and fits it. For a moment, it zooms in there and selects the nearest event. The times must
/// touch the trace.
void goToTimes(Session& session, TimeRange times);

} // namespace wakeline
