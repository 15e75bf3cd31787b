#pragma once

struct sqlite3;

namespace wakeline {

/// Adds `median`, `percentile`, `regexp_extract` and the operator `REGEXP`. Returns SQLite's result code.
int addSqlFunctions(sqlite3* database);

} // namespace wakeline
