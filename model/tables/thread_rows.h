#pragma once

#include "model/tables/row_cursor.h"

namespace wakeline {

/// RowCursor::open() for Table::Threads.
std::unique_ptr<RowCursor> openThreadRows(const Trace& trace, TimeRange window, Job& job);

} // namespace wakeline
