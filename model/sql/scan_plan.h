#pragma once

#include "model/tables/cursor.h"

struct sqlite3_index_info;
struct sqlite3_value;

// Turns a query's constraints into a RowSeek. SQLite checks every row again, so a seek may let too many
// through.

namespace wakeline {

/// Chooses the constraints to use, and says what the scan costs. Returns a letter for each, and one for the
/// direction. Each machine numbers its own events, so only with one are rows also in the order of `index`.
std::string planScan(sqlite3_index_info& info, std::span<const ColumnInfo> columns, bool isInTimeOrder,
                     bool isOneMachine, double rows);

/// `values` are those of the constraints that planScan() chose. Absent if no row can meet them.
std::optional<RowSeek> seekOfPlan(std::string_view plan, std::span<sqlite3_value*> values);

} // namespace wakeline
