#pragma once

#include "model/tables/table.h"

namespace wakeline {

void fillSampleRow(const Trace& trace, const StackSet& samples, const StackSet::Entry& sample, TableRow& row);

} // namespace wakeline
