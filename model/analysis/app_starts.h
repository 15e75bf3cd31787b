#pragma once

#include "model/trace/rows.h"

namespace wakeline {

/// From the moment when Android's activity manager is asked for an activity until its first frame is drawn.
struct AppStart {
    /// Cold makes the process, warm the activity, and hot only brings it to the front.
    enum class Kind : std::uint8_t { Unknown, Cold, Warm, Hot };

    /// The span that system_server gives it.
    IntervalRef span;
    std::string package;
    /// `noThread` if the trace does not show the app's process.
    ThreadId mainThread = noThread;
    Kind kind = Kind::Unknown;
};

/// Those that touch the range, in order.
std::vector<AppStart> appStartsDuring(const Trace& trace, TimeRange range);

} // namespace wakeline
