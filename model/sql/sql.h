#pragma once

#include "model/export/export.h"
#include "model/tables/event_catalog.h"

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
    TimeRange window = {};
    /// Narrows the tables that it can apply to, and leaves the others whole.
    std::string filter = {};
    /// Only for CSV.
    bool verbatim = false;
};

/// Takes a sentence on what is no error but may be a mistake.
using WarningSink = std::function<void(std::string_view)>;

struct SqlReceiver {
    /// Called once, before any row.
    std::function<void(const std::vector<std::string>&)> columns;
    /// The cells are valid during the call. Returns false to end the query.
    std::function<bool(std::span<const Cell>)> row;
    /// If set, it is called before `columns`.
    WarningSink warning = {};
};

/// Returns the number of rows that it gave. Throws SqlError, FilterError, Error or Cancelled.
std::uint64_t runSql(const EventCatalog& catalog, const SqlRequest& request, const SqlReceiver& receiver,
                     Job& job);
/// The same, to CSV.
std::uint64_t exportSql(const EventCatalog& catalog, const SqlRequest& request, const ByteSink& sink,
                        Job& job, const WarningSink& warning = {});

struct SqlTable {
    std::string name;
    Table table = Table::Events;
    /// Empty for the export tables.
    std::string eventName;
};

/// The export tables, and then one for each event name.
std::vector<SqlTable> sqlTables(const EventCatalog& catalog);
std::vector<ColumnInfo> sqlColumns(const EventCatalog& catalog, const SqlTable& table);

} // namespace wakeline
