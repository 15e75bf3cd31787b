#include "model/sql/virtual_table.h"

#include "model/base/text.h"
#include "model/sql/scan_plan.h"

#include <sqlite3.h>

namespace wakeline {
namespace {

/// A guess, for the order of joins.
double expectedRows(const EventCatalog& catalog, const SqlTable& table) {
    const Trace& trace = catalog.trace();
    if (const EventCatalog::Name* entry = table.eventName.empty() ? nullptr : catalog.find(table.eventName))
        return static_cast<double>(entry->count);
    if (table.table == Table::Threads)
        return static_cast<double>(trace.threads.size());
    return trace.events.size() / (table.table == Table::Events ? 1.0 : 4.0);
}

struct VirtualTable : sqlite3_vtab {
    explicit VirtualTable(const OfferedTable& table) : sqlite3_vtab(), offered(table), scope(table.scope) {}

    const OfferedTable& offered;
    SqlScope& scope;
    /// Made by the first cursor, when it is known which table the filter narrows.
    std::optional<MachineRows> chosen;
    /// A subquery opens its cursor anew for each outer row, and must find its indexes and caches warm.
    std::vector<std::unique_ptr<TableCursor>> idleCursors;
};

struct VirtualCursor : sqlite3_vtab_cursor {
    std::unique_ptr<TableCursor> rows;
    bool hasRow = false;
};

VirtualTable& virtualTableOf(sqlite3_vtab* table) {
    return *static_cast<VirtualTable*>(table);
}
VirtualCursor& virtualCursorOf(sqlite3_vtab_cursor* cursor) {
    return *static_cast<VirtualCursor*>(cursor);
}

/// SQL ignores the case of names, so two that differ only in that must be told apart.
std::vector<ColumnInfo> sqlColumns(std::vector<ColumnInfo> columns) {
    std::set<std::string> taken{std::string(machineColumn)};
    for (ColumnInfo& column : columns) {
        while (column.name != machineColumn && !taken.insert(caseFolded(column.name)).second)
            column.name.insert(0, "field_");
    }
    return columns;
}

/// `SELECT *` gives only the first `shown`.
std::string declarationOf(std::span<const ColumnInfo> columns, std::size_t shown) {
    std::string text;
    for (const ColumnInfo& column : columns) {
        text += text.empty() ? "CREATE TABLE x(\"" : ", \"";
        for (const char c : column.name)
            text.append(c == '"' ? 2 : 1, c == '\0' ? ' ' : c);
        text += column.isNumeric() ? "\" NUMERIC" : column.type == ColumnInfo::Text ? "\" TEXT" : "\"";
        text += &column >= columns.data() + shown ? " HIDDEN" : "";
    }
    return text += ')';
}

int connectTable(sqlite3* database, void* data, int /*count*/, const char* const* /*arguments*/,
                 sqlite3_vtab** out, char** /*error*/) {
    OfferedTable& offered = *static_cast<OfferedTable*>(data);
    return offered.scope.keepingFailure([&] {
        offered.columns = sqlColumns(offered.rows(false).columns());
        offered.scope.used.push_back(&offered);
        const std::size_t shown = findColumn(offered.columns, machineColumn).value_or(0) + 1;
        if (sqlite3_declare_vtab(database, declarationOf(offered.columns, shown).c_str()) != SQLITE_OK)
            throw SqlError(offered.table.name + " cannot be a table: " + sqlite3_errmsg(database));
        *out = new VirtualTable(offered);
    });
}

int disconnectTable(sqlite3_vtab* table) {
    delete &virtualTableOf(table);
    return SQLITE_OK;
}

int chooseIndex(sqlite3_vtab* base, sqlite3_index_info* info) {
    VirtualTable& table = virtualTableOf(base);
    return table.scope.keepingFailure([&] {
        const SqlTable& named = table.offered.table;
        double rows = 0;
        for (const EventCatalog* catalog : table.scope.catalogs)
            rows += expectedRows(*catalog, named);
        const std::string plan =
            planScan(*info, table.offered.columns, definitionOf(named.table).isInTimeOrder,
                     table.scope.catalogs.size() == 1, rows);
        info->idxStr = sqlite3_mprintf("%s", plan.c_str());
        if (info->idxStr == nullptr)
            throw std::bad_alloc();
        info->needToFreeIdxStr = 1;
    });
}

int openCursor(sqlite3_vtab* base, sqlite3_vtab_cursor** out) {
    VirtualTable& table = virtualTableOf(base);
    return table.scope.keepingFailure([&] {
        if (!table.chosen)
            table.chosen.emplace(table.offered.rows(table.scope.narrowed == &table.offered));
        if (table.idleCursors.empty())
            table.idleCursors.push_back(table.chosen->open(table.scope.request.range, table.scope.job));
        *out = new VirtualCursor{{}, std::move(table.idleCursors.back())};
        table.idleCursors.pop_back();
    });
}

int closeCursor(sqlite3_vtab_cursor* base) {
    const std::unique_ptr<VirtualCursor> cursor(&virtualCursorOf(base));
    VirtualTable& table = virtualTableOf(base->pVtab);
    return table.scope.keepingFailure([&] { table.idleCursors.push_back(std::move(cursor->rows)); });
}

int advanceCursor(sqlite3_vtab_cursor* base) {
    VirtualCursor& cursor = virtualCursorOf(base);
    return virtualTableOf(base->pVtab).scope.keepingFailure([&] { cursor.hasRow = cursor.rows->next(); });
}

int startCursor(sqlite3_vtab_cursor* base, int /*number*/, const char* plan, int count,
                sqlite3_value** values) {
    VirtualCursor& cursor = virtualCursorOf(base);
    return virtualTableOf(base->pVtab).scope.keepingFailure([&] {
        const std::optional<RowSeek> seek = seekOfPlan(plan, {values, static_cast<std::size_t>(count)});
        if (seek)
            cursor.rows->seek(*seek);
        cursor.hasRow = seek && cursor.rows->next();
    });
}

int readColumn(sqlite3_vtab_cursor* base, sqlite3_context* result, int column) {
    return virtualTableOf(base->pVtab).scope.keepingFailure([&] {
        const Cell cell = virtualCursorOf(base).rows->cell(static_cast<std::size_t>(column));
        const auto giveText = [&](std::string_view text) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how SQLite defines SQLITE_TRANSIENT
            sqlite3_result_text64(result, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
        };
        switch (cell.type) {
        case Cell::Type::Empty: return sqlite3_result_null(result);
        case Cell::Type::Integer: return sqlite3_result_int64(result, cell.integer);
        case Cell::Type::Real: return sqlite3_result_double(result, cell.real());
        case Cell::Type::Text: return giveText(cell.text);
        case Cell::Type::Unsigned: return giveText(cell.toString()); // a real would lose digits
        }
    });
}

/// With no xCreate, the module's name is a table that needs no CREATE; with no xUpdate, it is read-only.
sqlite3_module makeTableModule() {
    sqlite3_module module{};
    module.xConnect = connectTable;
    module.xDisconnect = disconnectTable;
    module.xBestIndex = chooseIndex;
    module.xOpen = openCursor;
    module.xClose = closeCursor;
    module.xFilter = startCursor;
    module.xNext = advanceCursor;
    module.xColumn = readColumn;
    module.xEof = [](sqlite3_vtab_cursor* cursor) { return virtualCursorOf(cursor).hasRow ? 0 : 1; };
    module.xRowid = [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
        *id = virtualCursorOf(cursor).rows->rowId();
        return SQLITE_OK;
    };
    return module;
}

} // namespace

MachineRows OfferedTable::rows(bool isFiltered) const {
    const auto mayBeCommon = [](const QueryWords::Word& word) {
        return EventCatalog::mayBeCommonField(word.text);
    };
    const RowChoice choice{.table = table.table,
                           .eventName = table.eventName,
                           .filter = isFiltered ? scope.request.filter : "",
                           .scope = scope.request.scope,
                           .withCommonFields = std::ranges::any_of(scope.words.all(), mayBeCommon)};
    return {scope.catalogs, choice, scope.job};
}

int offerTable(sqlite3* database, OfferedTable& offered) {
    static const sqlite3_module module = makeTableModule();
    return sqlite3_create_module(database, offered.table.name.c_str(), &module, &offered);
}

} // namespace wakeline
