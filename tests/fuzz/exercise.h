#pragma once

#include "model/export/export.h"

namespace wakeline::fuzzing {

/// Aborts unless it holds.
void require(bool holds, std::string_view what);

std::string exported(const Trace& trace, const RowChoice& request, Job& job);

/// Does to a trace what a user would: reads records, exports every table and explains waits.
void exercise(const Trace& trace, Job& job);

/// `part` was loaded for `range`, and must have the rows that `whole` has there.
void comparePart(const Trace& whole, const Trace& part, TimeRange range, Job& job);

} // namespace wakeline::fuzzing
