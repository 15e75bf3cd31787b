#pragma once

#include "model/filter/machine_rows.h"

// SQLite over a trace, read-only and with no copy of its rows. docs/filters-and-sql.md describes the tables.

namespace wakeline {

/// A query that is wrong or not allowed.
class SqlError : public std::runtime_error {
public:
    explicit SqlError(const std::string& message, std::optional<std::size_t> at = {})
        : std::runtime_error(message), offset(at) {}

    /// The byte of the query that is at fault, if SQLite says.
    std::optional<std::size_t> offset;
};

struct SqlRequest {
    /// One statement.
    std::string query;
    /// Narrows every table, as for an export.
    TimeRange range = {};
    /// Narrows one table: the only one of the query that it fits, or else the query's first.
    std::string filter = {};
    SearchScope scope = {};
};

struct SqlQuery {
    /// It runs the query as it goes, and so may throw what openQuery() does.
    std::unique_ptr<TableCursor> cursor;
    /// Sentences on what is no error but may be a mistake.
    std::vector<std::string> warnings;
    /// The table that the filter narrows; empty if there is none.
    std::string narrowedTable;
};

/// The catalogs and the job must outlive the result. Throws SqlError, FilterError, Error, Cancelled or
/// std::bad_alloc.
SqlQuery openQuery(const Catalogs& catalogs, const SqlRequest& request, Job& job);

struct SqlTable {
    std::string name;
    Table table = Table::Events;
    /// Empty for the export tables.
    std::string eventName;
};

/// The export tables, and then one for each event name.
std::vector<SqlTable> sqlTables(const Catalogs& catalogs);

} // namespace wakeline
