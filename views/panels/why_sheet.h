#pragma once

#include "model/analysis/critical_path.h"
#include "model/analysis/explanation.h"
#include "views/panels/fact_sheet.h"

namespace wakeline {

// The parts of the details that say why. Their links are `part:N` and `link:N`, by index.

void writeExplanation(const Trace& trace, const Explanation& explanation, FactSheet& sheet);
void writeCriticalPath(const Trace& trace, const CriticalPath& path, FactSheet& sheet);

} // namespace wakeline
