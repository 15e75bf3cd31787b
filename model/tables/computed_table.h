#pragma once

#include "model/tables/rows.h"
#include "model/tables/table.h"

namespace wakeline {

/// A cursor over `count` rows that are at hand. It indexes them by `tid` when a seek first names one.
std::unique_ptr<TableCursor> openComputedRows(const TableDefinition& table, const Trace& trace,
                                              std::size_t count, FillRow fill);

/// Completes the definition of a table whose rows an analysis gives. `compute(trace, range, job)` returns a
/// vector of those that touch the range, and `fill(trace, element, row)` adds the cells of one.
template <typename Compute, typename Fill>
TableDefinition computedTable(TableDefinition table, Compute compute, Fill fill) {
    table.open = [=](const TableDefinition& self, const Trace& trace, TimeRange range, Job& job) {
        const auto elements = share(compute(trace, range, job));
        return openComputedRows(self, trace, elements->size(),
                                [&trace, elements, fill](std::size_t index, TableRow& row) {
                                    fill(trace, (*elements)[index], row);
                                });
    };
    return table;
}

} // namespace wakeline
