#pragma once

#include "model/base/job.h"
#include "model/tables/cursor.h"

#include <memory>

namespace wakeline {

template <typename T>
using Shared = std::shared_ptr<const T>;

template <typename T>
Shared<T> share(T value) {
    return std::make_shared<const T>(std::move(value));
}

/// Adds the cells of the row with that index to an empty row.
using FillRow = std::function<void(std::size_t index, TableRow& row)>;

/// A result whose rows can be read in any order: what the window shows, sorts, copies and exports. Cells are
/// made when they are asked for. A copy is cheap, owns what it reads and may go to any thread.
///
/// A row's *index* is its number in the result, and never changes. Its *place* is where a sort has put it.
struct Rows {
    /// Serves one thread. A cell is valid until the next call.
    using CellReader = std::function<Cell(std::size_t index, std::size_t column)>;

    std::vector<ColumnInfo> columns;
    std::size_t count = 0;
    Clock clock = {};
    std::function<CellReader()> makeReader = {};
    /// The index at each place; null while they are the same.
    Shared<std::vector<std::uint32_t>> order = {};

    /// `fill` must own what it reads, and be safe on any thread.
    static Rows of(std::vector<ColumnInfo> columns, std::size_t count, const Clock& clock,
                   const FillRow& fill);

    [[nodiscard]] std::size_t indexAt(std::size_t place) const { return order ? (*order)[place] : place; }
    [[nodiscard]] std::size_t placeOf(std::size_t index) const;
    /// In the order of one column. Numbers, hexadecimal ones too, come before texts. In either direction,
    /// empty cells come last and ties keep the order of their indexes. Throws std::bad_alloc if memory is
    /// short.
    [[nodiscard]] Rows sorted(std::size_t column, bool isDescending, Job& job) const;
    /// With a scale for each column of durations, which a sample of the rows decides. Rounded columns and
    /// changes are there to be compared with each other, and share one.
    [[nodiscard]] Rows scaled() const;
    /// With the scales that it has, and every digit in the columns that are not rounded by their type.
    [[nodiscard]] Rows exact() const;
};

/// Reads Rows by their places.
class RowsCursor final : public TableCursor {
public:
    explicit RowsCursor(Rows rows);

    void moveTo(std::size_t place);
    /// A cell of the present row, for people.
    std::string text(std::size_t column) {
        const ColumnInfo& info = columns()[column];
        std::string text(info.boundColumn == 0 ? "" : signOfBound(cell(info.boundColumn)));
        return text += info.textOf(cell(column), rows_.clock);
    }

    /// The same with every digit, in the unit that suits it.
    std::string exactText(std::size_t column) {
        const ColumnInfo& info = columns()[column];
        std::string text(info.boundColumn == 0 ? "" : signOfBound(cell(info.boundColumn)));
        return text += info.exactTextOf(cell(column), rows_.clock);
    }

    void seek(const RowSeek& /*seek*/) override { nextPlace_ = 0; }
    bool next() override;
    const TableRow& row() override;
    Cell cell(std::size_t column) override { return read_(index_, column); }
    [[nodiscard]] std::int64_t rowId() const override { return static_cast<std::int64_t>(index_); }
    [[nodiscard]] double progress() const override {
        return static_cast<double>(nextPlace_) / static_cast<double>(rows_.count);
    }

private:
    Rows rows_;
    Rows::CellReader read_;
    std::size_t index_ = 0;
    std::size_t nextPlace_ = 0;
    TableRow row_;
};

struct StoredRows {
    Rows rows;
    /// The cursor had more.
    bool isCutShort = false;
};

/// Keeps a cursor's rows, up to `mostCells`. A column of any type becomes one of texts or of numbers.
StoredRows storeRows(TableCursor& cursor, const Clock& clock, std::size_t mostCells);

} // namespace wakeline
