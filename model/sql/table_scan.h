#pragma once

#include "model/sql/sql.h"
#include "model/tables/row_cursor.h"

namespace wakeline {

/// What the tables of one query share.
struct SqlScope {
    const EventCatalog& catalog;
    const SqlRequest& request;
    /// The tables that the request's filter narrows.
    std::vector<Table> filtered;
    Job& job;
    /// What a callback threw. It must not unwind through SQLite.
    std::exception_ptr failure = {};
};

/// Passes over one table's rows, for SQL. Making one may be slow, and seeking is quick.
class TableScan {
public:
    virtual ~TableScan() = default;

    virtual void seek(const RowSeek& seek) = 0;
    /// Returns false at the end.
    virtual bool next() = 0;
    /// Valid until the next call.
    virtual Cell cell(std::size_t column) = 0;
    [[nodiscard]] virtual std::int64_t rowId() const = 0;
};

struct EventIndex;

/// Makes the scans of one table, which share its indexes.
class ScanFactory {
public:
    ScanFactory(SqlScope& scope, SqlTable table) : scope_(scope), table_(std::move(table)) {}

    std::unique_ptr<TableScan> make();

private:
    SqlScope& scope_;
    SqlTable table_;
    std::shared_ptr<EventIndex> index_;
};

} // namespace wakeline
