#pragma once

#include "model/analysis/findings/findings.h"

namespace wakeline {

/// Puts Android's app starts and janky frames before the other findings.
void addAppFindings(const Trace& trace, const FindingQuery& query, const Job& job, Findings& findings);

/// Whether the trace has frames or an app start. It is quick.
bool showsApps(const Trace& trace);

} // namespace wakeline
