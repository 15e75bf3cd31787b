#pragma once

#include "model/trace/trace.h"

namespace wakeline {

/// Labelled lines about a trace, for people. Counts and times are those of the events in `range`.
std::vector<std::pair<std::string, std::string>> overviewOf(const Trace& trace, TimeRange range);

} // namespace wakeline
