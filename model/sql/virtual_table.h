#pragma once

#include "model/sql/query_words.h"
#include "model/sql/sql.h"

struct sqlite3;

namespace wakeline {

struct OfferedTable;

/// What the tables of one query share.
struct SqlScope {
    Catalogs catalogs;
    SqlRequest request;
    Job& job;
    QueryWords words{request.query};
    /// In the order in which SQLite comes to them, which starts with the outermost FROM.
    std::vector<const OfferedTable*> used = {};
    /// The one that the filter applies to.
    const OfferedTable* narrowed = nullptr;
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

/// A table that a query may name. It costs little until one does.
struct OfferedTable {
    SqlScope& scope;
    SqlTable table;
    /// As SQL names them. Empty unless the query uses the table.
    std::vector<ColumnInfo> columns = {};

    [[nodiscard]] MachineRows rows(bool isFiltered) const;
};

/// `offered` must outlive the database. Returns SQLite's result code.
int offerTable(sqlite3* database, OfferedTable& offered);

} // namespace wakeline
