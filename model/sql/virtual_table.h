#pragma once

#include "model/sql/table_scan.h"

struct sqlite3;

namespace wakeline {

/// A table that a query may name. It costs nothing until one does.
struct OfferedTable {
    SqlScope& scope;
    SqlTable table;
    /// The query names it.
    bool isUsed = false;
};

/// `offered` must outlive the database. Returns SQLite's result code.
int offerTable(sqlite3* database, OfferedTable& offered);

} // namespace wakeline
