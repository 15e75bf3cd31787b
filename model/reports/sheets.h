#pragma once

#include "model/reports/results.h"
#include "model/reports/sheet.h"

namespace wakeline {

// OLD: goes, with sheet.h and csv_stream.h, when the window uses Rows.
inline Sheet sheetOf(const Rows& rows) {
    using enum Sheet::Column::Format;
    constexpr std::array formats{Number, Count, Time, Duration, Rounded, Change, Number, Share, Text, Text};
    Sheet sheet{{},
                rows.count,
                [rows](std::size_t row, std::size_t column) {
                    const Rows::CellReader read = rows.makeReader();
                    const Cell cell = read(row, column);
                    return cell.isEmpty()                     ? Sheet::Cell()
                           : cell.type == Cell::Type::Integer ? Sheet::Cell(cell.integer)
                           : cell.type == Cell::Type::Real    ? Sheet::Cell(cell.real())
                                                              : Sheet::Cell(cell.toString());
                },
                rows.clock};
    for (const ColumnInfo& column : rows.columns)
        sheet.columns.push_back({column.title, column.name, formats[column.type], column.width});
    return sheet;
}
Sheet waitsSheet(const auto&... a) {
    return sheetOf(waitRows(a...));
}
Sheet latencySheet(const auto&... a) {
    return sheetOf(latencyRows(a...));
}
Sheet comparisonSheet(const auto&... a) {
    return sheetOf(comparisonRows(a...));
}
Sheet threadUsageSheet(const auto&... a) {
    return sheetOf(threadUsageRows(a...));
}
Sheet processUsageSheet(const auto&... a) {
    return sheetOf(processUsageRows(a...));
}
Sheet stateUsageSheet(const auto&... a) {
    return sheetOf(stateUsageRows(a...));
}
Sheet spanUsageSheet(const auto&... a) {
    return sheetOf(spanUsageRows(a...));
}

} // namespace wakeline
