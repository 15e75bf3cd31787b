#pragma once

#include "model/sql/sql.h"

struct sqlite3;

namespace wakeline {

/// What the tables of one query share.
struct SqlScope {
    const EventCatalog& catalog;
    SqlRequest request;
    Job& job;
    /// What a callback threw. It must not unwind through SQLite.
    std::exception_ptr failure = {};

    /// Runs a callback's work, and returns SQLite's result code.
    template <typename Work>
    int keepingFailure(Work work) noexcept {
        try {
            work();
            return 0;
        } catch (...) {
            failure = std::current_exception();
            return 1;
        }
    }
};

/// A table that a query may name. It costs nothing until one does.
struct OfferedTable {
    SqlScope& scope;
    SqlTable table;
    /// The request's filter applies to it.
    bool isNarrowed = false;
    /// As SQL names them. Empty unless the query uses the table.
    std::vector<ColumnInfo> columns = {};
};

/// `offered` must outlive the database. Returns SQLite's result code.
int offerTable(sqlite3* database, OfferedTable& offered);

} // namespace wakeline
