#pragma once

#include "model/analysis/explanation.h"
#include "model/analysis/share_text.h"

// Explanations in plain sentences.

namespace wakeline {

std::string summaryOf(const Trace& trace, const Explanation& explanation);
/// Names who ended a sleep, and who delayed them.
std::string summaryOf(const Trace& trace, const StateExplanation& explanation);
/// Empty if no other CPU was idle.
std::string idleElsewhereOf(const Explanation& explanation);
/// What the trace cannot show, and what to record to see it.
std::vector<std::string> caveatsOf(const Trace& trace, const Explanation& explanation);

constexpr std::string_view headingOfSleepStack = "Stack when it went to sleep";
constexpr std::string_view headingOfWakerStack = "Stack of the waker";
std::string_view headingOfStack(const Explanation& explanation);

/// All of it, for a terminal or a bug report.
std::vector<std::string> explanationLines(const Trace& trace, const Explanation& explanation);
std::vector<std::string> explanationLines(const Trace& trace, const StateExplanation& explanation);

} // namespace wakeline
