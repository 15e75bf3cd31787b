#pragma once

#include "model/analysis/breakdown.h"

// Breakdowns in words. Findings hold them, so they cannot wait for the reports.

namespace wakeline {

/// "156.5 ms". The figures of one sentence share a unit, unless that would leave one with no digit.
std::string inMilliseconds(const Clock& clock, Duration duration);

/// As JSON spells it.
std::string_view kindName(Breakdown::Kind kind);
/// "in binder calls to system_server"
std::string labelOfPart(const Trace& trace, const Breakdown& breakdown, const Breakdown::Part& part);
/// A span's name, cut if it is very long.
std::string labelOfSpan(const Trace& trace, IntervalRef span);

/// "ran 13.6 ms, waited 2.4 ms for a CPU and slept 140.5 ms, of which 100.2 ms in the span “sleep”"
std::string sayWhereTimeWent(const Trace& trace, const Breakdown& breakdown);
/// Who served the call and what that thread did, or what became of the call, in sentences.
std::string sayWhatCallWaitedFor(const Trace& trace, const CallExplanation& explanation);

} // namespace wakeline
