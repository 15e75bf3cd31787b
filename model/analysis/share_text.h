#pragma once

#include "model/analysis/cpu_account.h"

// The shares of a wait in words, for explanations and findings alike.

namespace wakeline {

/// "hog 154 (real-time 90)", or "softirq TIMER"
std::string labelOfShare(const Trace& trace, const TimeShare& share);
/// "hog 154 (real-time 90) held CPU 1 for 6.73 ms"
std::string clauseOfShare(const Trace& trace, const TimeShare& share);

} // namespace wakeline
