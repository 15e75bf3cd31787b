#pragma once

#include "model/trace/trace.h"

namespace wakeline {

/// Labelled facts about a trace, for people. Counts and times are those of the events in `window`.
std::vector<std::pair<std::string, std::string>> overviewOf(const Trace& trace, TimeRange window);

} // namespace wakeline
