#include "model/base/text.h"
#include "model/sql/sql.h"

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
    for (const Table table : allTables())
        add(std::string(nameOf(table)), table, {});
    for (const EventCatalog::Name& entry : catalog.names()) {
        if (!entry.name.empty())
            add(entry.name, Table::Events, entry.name);
    }
    return tables;
}

} // namespace wakeline
