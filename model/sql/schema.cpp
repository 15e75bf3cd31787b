#include "model/base/text.h"
#include "model/sql/sql.h"
#include "model/tables/event_view.h"

namespace wakeline {

// SQL ignores the case of names, so two that differ only in that must be told apart.

std::vector<SqlTable> sqlTables(const EventCatalog& catalog) {
    std::vector<SqlTable> tables;
    std::set<std::string> taken{"json_each", "json_tree", "sqlite_master", "sqlite_schema"};
    const auto add = [&](std::string name, Table table, const std::string& eventName) {
        while (!taken.insert(caseFolded(name)).second)
            name.insert(0, "event_");
        tables.push_back({std::move(name), table, eventName});
    };
    for (std::size_t table = 0; table < tableNames.size(); ++table)
        add(std::string(tableNames[table]), static_cast<Table>(table), {});
    for (const EventCatalog::Name& entry : catalog.names()) {
        if (!entry.name.empty())
            add(entry.name, Table::Events, entry.name);
    }
    return tables;
}

std::vector<ColumnInfo> sqlColumns(const EventCatalog& catalog, const SqlTable& table) {
    if (table.eventName.empty())
        return columnsOf(table.table);
    std::vector<ColumnInfo> columns = EventView(catalog, table.eventName).columns();
    std::set<std::string> taken;
    for (ColumnInfo& column : columns) {
        while (!taken.insert(caseFolded(column.name)).second)
            column.name.insert(0, "field_");
    }
    return columns;
}

} // namespace wakeline
