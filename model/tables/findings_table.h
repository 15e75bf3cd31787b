#pragma once

#include "model/analysis/findings/findings.h"
#include "model/tables/table.h"

namespace wakeline {

/// For those who have the findings already. Ranks start at 1.
void fillFindingRow(const Trace& trace, const Finding& finding, std::size_t rank, TableRow& row);

} // namespace wakeline
