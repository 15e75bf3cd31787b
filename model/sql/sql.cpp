#include "model/sql/sql.h"

#include "model/base/memory_guard.h"
#include "model/base/text.h"
#include "model/sql/functions.h"
#include "model/sql/mistakes.h"

#include <sqlite3.h>
#include <unistd.h>

#include <deque>

namespace wakeline {
namespace {

constexpr const char* onlyReading = "Only a query that reads, such as SELECT, can be run.";

/// What this lets through must still pass sqlite3_stmt_readonly(), which counts these few as reading.
int authorizeSql(void* /*data*/, int action, const char* /*first*/, const char* second,
                 const char* /*schema*/, const char* /*trigger*/) {
    if (action == SQLITE_FUNCTION) {
        const bool loadsCode =
            sqlite3_stricmp(second, "load_extension") == 0 || sqlite3_stricmp(second, "fts3_tokenizer") == 0;
        return loadsCode ? SQLITE_DENY : SQLITE_OK;
    }
    const bool isDenied = action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_PRAGMA ||
                          action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT;
    return isDenied ? SQLITE_DENY : SQLITE_OK;
}

Cell cellOfResult(sqlite3_value* value) {
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return Cell::ofInteger(sqlite3_value_int64(value));
    case SQLITE_FLOAT: return Cell::ofReal(sqlite3_value_double(value));
    default: break;
    }
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
    if (text == nullptr && sqlite3_value_bytes(value) != 0)
        throw std::bad_alloc();
    return Cell::ofText({text, static_cast<std::size_t>(sqlite3_value_bytes(value))});
}

/// An empty database in memory that offers a trace's tables, for one query.
class TraceDatabase {
public:
    using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

    explicit TraceDatabase(SqlScope scope) : scope_(std::move(scope)) {
        sqlite3* database = nullptr;
        const int status =
            sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
        database_.reset(database);
        check(status);
        confine();
        check(addSqlFunctions(database));
        // Only those that the query may name, because SQLite is quadratic in what it is offered.
        std::set<std::string> named;
        for (const QueryWords::Word& word : scope_.words.all())
            named.insert(caseFolded(word.text));
        for (SqlTable& table : sqlTables(scope_.catalogs)) {
            if (named.contains(caseFolded(table.name)))
                check(offerTable(database, tables_.emplace_back(OfferedTable{scope_, std::move(table)})));
        }
    }

    SqlScope& scope() { return scope_; }

    Statement prepareOnlyStatement(const std::string& query) {
        if (const std::size_t nul = query.find('\0'); nul != std::string::npos)
            throw SqlError("A query cannot hold a NUL character.", nul);
        const char* rest = query.c_str();
        Statement statement = prepareNext(query, rest);
        if (!statement)
            throw SqlError("The query is empty.");
        if (sqlite3_stmt_readonly(statement.get()) == 0 || sqlite3_column_count(statement.get()) == 0)
            throw SqlError(onlyReading);
        const auto end = static_cast<std::size_t>(rest - query.c_str());
        if (prepareNext(query, rest))
            throw SqlError("Only one statement can be run at a time.", end);
        return statement;
    }

    void check(int status, std::optional<std::size_t> offset = {}) const {
        if (scope_.failure)
            std::rethrow_exception(scope_.failure);
        scope_.job.throwIfCancelled();
        if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
            return;
        if (status == SQLITE_NOMEM)
            throw std::bad_alloc();
        if (status == SQLITE_AUTH)
            throw SqlError(onlyReading);
        throw SqlError(withHint(sqlite3_errmsg(database_.get()), offset, scope_), offset);
    }

private:
    void confine() {
        constexpr int stepsBetweenChecks = 1000;
        sqlite3* const database = database_.get();
        // Sorts stay in memory, so that no query writes a file. One that runs away must fail by itself.
        check(sqlite3_exec(database, "PRAGMA temp_store = MEMORY", nullptr, nullptr, nullptr));
        // The limit stops a few large allocations, and the guard many small ones.
        const auto halfOfMachine =
            static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2);
        const std::uint64_t limit = std::min(halfOfMachine, availableMemory().value_or(halfOfMachine));
        sqlite3_hard_heap_limit64(sqlite3_memory_used() + static_cast<sqlite3_int64>(limit));
        sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
        check(sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr));
        check(sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr));
        // Or a misspelt name in double quotes would be taken for a text.
        check(sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr));
        std::array<const char*, 3> keptModules{"json_each", "json_tree", nullptr};
        check(sqlite3_drop_modules(database, keptModules.data()));
        check(sqlite3_set_authorizer(database, authorizeSql, nullptr));
        const auto mustStop = [](void* data) {
            SqlScope& scope = *static_cast<SqlScope*>(data);
            return scope.job.isCancelled() ? 1 : scope.keepingFailure(watchMemory);
        };
        sqlite3_progress_handler(database, stepsBetweenChecks, mustStop, &scope_);
    }

    /// Null if only comments and semicolons are left.
    Statement prepareNext(const std::string& query, const char*& rest) {
        sqlite3_stmt* statement = nullptr;
        while (statement == nullptr && *rest != '\0') {
            const auto start = static_cast<std::size_t>(rest - query.c_str());
            if (const int status = sqlite3_prepare_v2(database_.get(), rest, -1, &statement, &rest);
                status != SQLITE_OK) {
                const int offset = sqlite3_error_offset(database_.get());
                check(status,
                      offset < 0 ? std::nullopt : std::optional(start + static_cast<std::size_t>(offset)));
            }
        }
        return {statement, sqlite3_finalize};
    }

    SqlScope scope_;
    std::deque<OfferedTable> tables_;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
};

std::vector<ColumnInfo> columnsOfResult(sqlite3_stmt* statement) {
    std::vector<ColumnInfo> columns;
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const char* name = sqlite3_column_name(statement, column);
        columns.push_back({name != nullptr ? name : "", ColumnInfo::Any});
    }
    return columns;
}

class QueryCursor final : public TableCursor {
public:
    QueryCursor(std::unique_ptr<TraceDatabase> database, TraceDatabase::Statement statement)
        : TableCursor(columnsOfResult(statement.get())), database_(std::move(database)),
          statement_(std::move(statement)) {}

    void seek(const RowSeek& /*seek*/) override {
        sqlite3_reset(statement_.get());
        rowsGiven_ = 0;
    }
    bool next() override {
        const int status = sqlite3_step(statement_.get());
        database_->check(status);
        row_.clear();
        for (std::size_t column = 0; status == SQLITE_ROW && column < columns().size(); ++column)
            row_.add(cellOfResult(sqlite3_column_value(statement_.get(), static_cast<int>(column))));
        ++rowsGiven_;
        return status == SQLITE_ROW;
    }
    const TableRow& row() override { return row_; }
    [[nodiscard]] std::int64_t rowId() const override { return rowsGiven_; }

private:
    std::unique_ptr<TraceDatabase> database_;
    TraceDatabase::Statement statement_;
    std::int64_t rowsGiven_ = 0;
    TableRow row_;
};

} // namespace

// SQL ignores the case of names, so two that differ only in that must be told apart.
std::vector<SqlTable> sqlTables(const Catalogs& catalogs) {
    std::vector<SqlTable> tables;
    std::set<std::string> taken{"json_each", "json_tree", "sqlite_master", "sqlite_schema"};
    const auto add = [&](std::string name, Table table, const std::string& eventName) {
        while (!taken.insert(caseFolded(name)).second)
            name.insert(0, "event_");
        tables.push_back({std::move(name), table, eventName});
    };
    for (const Table table : allTables())
        add(std::string(nameOf(table)), table, {});
    for (const std::string& name : catalogs.names()) {
        if (!name.empty())
            add(name, Table::Events, name);
    }
    return tables;
}

SqlQuery openQuery(const Catalogs& catalogs, const SqlRequest& request, Job& job) {
    auto database = std::make_unique<TraceDatabase>(SqlScope{catalogs, request, job});
    TraceDatabase::Statement statement = database->prepareOnlyStatement(request.query);
    SqlScope& scope = database->scope();
    refuseTextsForNumbers(scope);
    SqlQuery query;
    scope.narrowed = trimmed(request.filter).empty() ? nullptr : chooseNarrowedTable(scope, query.warnings);
    query.narrowedTable = scope.narrowed != nullptr ? scope.narrowed->table.name : "";
    query.cursor = std::make_unique<QueryCursor>(std::move(database), std::move(statement));
    return query;
}

} // namespace wakeline
