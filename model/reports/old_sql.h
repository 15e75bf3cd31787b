#pragma once

#include "model/export/export.h"
#include "model/sql/sql.h"

namespace wakeline {

// OLD: goes when the window uses openQuery().
struct SqlReceiver {
    std::function<void(const std::vector<std::string>&)> columns;
    std::function<bool(std::span<const Cell>)> row;
};
inline void runSql(const EventCatalog& catalog, const SqlRequest& request, const SqlReceiver& receiver,
                   Job& job) {
    const auto cursor = openQuery(catalog, request, job).cursor;
    std::vector<std::string> names;
    for (const ColumnInfo& column : cursor->columns())
        names.push_back(column.name);
    receiver.columns(names);
    while (cursor->next() && receiver.row(cursor->row().cells)) {
    }
}
inline std::uint64_t exportSql(const EventCatalog& catalog, const SqlRequest& request, const ByteSink& bytes,
                               Job& job) {
    CsvSink sink(bytes);
    return writeRows(*openQuery(catalog, request, job).cursor, sink, job);
}

} // namespace wakeline
