#pragma once

#include "model/analysis/findings/findings.h"

namespace wakeline {

/// The victim, the threads that it waited for, the culprit and the CPU, in the order in which to show them.
std::vector<LaneRef> castOf(const Finding& finding);

/// The episode's critical path, which in each long wait runs through whoever held the CPU.
CriticalPath chainOf(const Trace& trace, const Episode& episode, const Job& job);

} // namespace wakeline
