#pragma once

#include "model/analysis/findings/findings.h"

// Findings in words. The table `findings` holds them, so they cannot wait for the reports.

namespace wakeline {

/// As the table and JSON spell it.
std::string_view symptomName(Symptom symptom);

/// The thread's name, or the app's.
std::string nameOfVictim(const Trace& trace, const Finding& finding);
/// "missed 9 of 300 periods, the worst by 23.8 ms"
std::string harmOf(const Trace& trace, const Finding& finding);
/// "Priority inversion", or "Probably pinning"
std::string titleOfCause(const Finding& finding);
/// The victim's name, the harm, and the cause with its reason, in two sentences.
std::string summaryOf(const Trace& trace, const Finding& finding);
/// The cure, and what to record to learn more.
std::string adviceOf(const Trace& trace, const Finding& finding);

/// A line for each finding that is new or gone, or one to say that there is none.
std::vector<std::string> linesOfChanges(const Trace& before, const Trace& after,
                                        const FindingChanges& changes);

/// It claims no more than the trace shows.
std::string headlineOfNoFinding(const Trace& trace);
/// What was looked at, in a sentence.
std::string sayChecked(const Findings& findings);
/// What this recording cannot show, a sentence each.
std::vector<std::string> limitsOfFindings(const Trace& trace);

} // namespace wakeline
