#include "model/tables/rows.h"

#include "model/base/memory_guard.h"

namespace wakeline {

Rows Rows::of(std::vector<ColumnInfo> columns, std::size_t count, const Clock& clock, const FillRow& fill) {
    const auto makeReader = [fill] {
        return [fill, row = std::make_shared<TableRow>(),
                filled = std::size_t{0}](std::size_t index, std::size_t column) mutable {
            if (std::exchange(filled, index) != index || row->cells.empty()) {
                row->clear();
                fill(index, *row);
            }
            return row->cells[column];
        };
    };
    return {std::move(columns), count, clock, makeReader};
}

std::size_t Rows::placeOf(std::size_t index) const {
    return order ? static_cast<std::size_t>(std::ranges::find(*order, index) - order->begin()) : index;
}

Rows Rows::scaled() const {
    constexpr std::size_t firstRows = 64;
    constexpr std::size_t otherRows = 128;
    if (count == 0 || std::ranges::none_of(columns, &ColumnInfo::holdsDurations))
        return *this;
    // The last is that of the columns which share a scale.
    std::vector<Duration> largest(columns.size() + 1);
    const auto largestOf = [&](std::size_t column) -> Duration& {
        return columns[column].type == ColumnInfo::Duration ? largest[column] : largest.back();
    };
    const CellReader read = makeReader();
    for (std::size_t place = 0; place < count; place += place < firstRows ? 1 : 1 + count / otherRows) {
        for (std::size_t column = 0; column < columns.size(); ++column) {
            if (columns[column].holdsDurations())
                largestOf(column) =
                    std::max(largestOf(column), std::abs(read(indexAt(place), column).integer));
        }
    }
    Rows rows = *this;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (columns[column].holdsDurations())
            rows.columns[column].scale = DurationScale::upTo(largestOf(column));
    }
    return rows;
}

Rows Rows::exact() const {
    Rows rows = *this;
    for (ColumnInfo& column : rows.columns) {
        if (column.scale && column.type == ColumnInfo::Duration)
            column.scale = column.scale->exact();
    }
    return rows;
}

RowsCursor::RowsCursor(Rows rows)
    : TableCursor(rows.columns), rows_(std::move(rows)),
      read_(rows_.count != 0 ? rows_.makeReader() : nullptr) {}

void RowsCursor::moveTo(std::size_t place) {
    index_ = rows_.indexAt(place);
    nextPlace_ = place + 1;
}

bool RowsCursor::next() {
    if (nextPlace_ >= rows_.count)
        return false;
    moveTo(nextPlace_);
    return true;
}

const TableRow& RowsCursor::row() {
    row_.clear();
    for (std::size_t column = 0; column < columns().size(); ++column)
        row_.addCopy(cell(column));
    return row_;
}

StoredRows storeRows(TableCursor& cursor, const Clock& clock, std::size_t mostCells) {
    Rows rows{cursor.columns(), 0, clock};
    const std::size_t width = rows.columns.size();
    for (ColumnInfo& column : rows.columns)
        column.type = column.type == ColumnInfo::Any ? ColumnInfo::Number : column.type;
    std::deque<OwnedCell> cells;
    bool hasRow = false;
    for (; (hasRow = cursor.next()) && cells.size() + width <= mostCells; ++rows.count) {
        watchMemory();
        for (std::size_t column = 0; column < width; ++column) {
            if (cells.emplace_back(cursor.cell(column)).cell().type == Cell::Type::Text)
                rows.columns[column].type = ColumnInfo::Text;
        }
    }
    rows.makeReader = [kept = share(std::move(cells)), width] {
        return [kept, width](std::size_t index, std::size_t column) {
            return (*kept)[index * width + column].cell();
        };
    };
    return {std::move(rows), hasRow};
}

} // namespace wakeline
