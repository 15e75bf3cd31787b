#include "model/tables/table.h"

namespace wakeline {

// Declares the function that a table's file defines, and calls it.
#define ADD_TABLE(define)                                                                                    \
    extern TableDefinition define();                                                                         \
    tables.push_back(define())

static std::vector<TableDefinition> defineTables() {
    std::vector<TableDefinition> tables;
    // Those that the enumeration names come first, and in its order.
    ADD_TABLE(eventsTable);
    ADD_TABLE(slicesTable);
    ADD_TABLE(waitsTable);
    ADD_TABLE(spansTable);
    ADD_TABLE(statesTable);
    ADD_TABLE(countersTable);
    ADD_TABLE(threadsTable);
    ADD_TABLE(findingsTable);
    ADD_TABLE(samplesTable);
    ADD_TABLE(activationsTable);
    ADD_TABLE(migrationsTable);
    ADD_TABLE(cpuUsageTable);
    ADD_TABLE(stateTotalsTable);
    ADD_TABLE(wakersTable);
    ADD_TABLE(activationTotalsTable);
    ADD_TABLE(frequencyResidencyTable);
    ADD_TABLE(idleResidencyTable);
    ADD_TABLE(counterTotalsTable);
    ADD_TABLE(spanTotalsTable);
    ADD_TABLE(spanLengthsTable);
    ADD_TABLE(flowsTable);
    ADD_TABLE(framesTable);
    ADD_TABLE(binderTotalsTable);
    for (TableDefinition& table : tables)
        table.columns.push_back({std::string(machineColumn), ColumnInfo::Text});
    return tables;
}

const TableDefinition& definitionOf(Table table) {
    static const std::vector<TableDefinition> definitions = defineTables();
    return definitions[static_cast<std::size_t>(table)];
}

const std::vector<Table>& allTables() {
    static const std::vector<Table> tables = [] {
        std::vector<Table> places(defineTables().size());
        for (std::size_t place = 0; place < places.size(); ++place)
            places[place] = static_cast<Table>(place);
        return places;
    }();
    return tables;
}

std::optional<Table> tableCalled(std::string_view name) {
    const auto table = std::ranges::find(allTables(), name, nameOf);
    return table == allTables().end() ? std::nullopt : std::optional(*table);
}

std::string listOfTables() {
    std::string list;
    for (const Table table : allTables())
        list.append(list.empty() ? "" : ", ").append(nameOf(table));
    return list;
}

} // namespace wakeline
