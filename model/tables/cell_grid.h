#pragma once

#include "model/base/string_table.h"
#include "model/tables/rows.h"

namespace wakeline {

/// Some columns of all rows, read in one pass on the job's threads and kept at 9 bytes a cell.
class CellGrid {
public:
    /// Throws std::bad_alloc if memory is short.
    CellGrid(const Rows& rows, std::span<const std::size_t> columns, Job& job);

    /// By index, and by place in `columns`. A text's `integer` is its number in texts().
    [[nodiscard]] Cell at(std::size_t row, std::size_t column) const {
        const std::size_t index = row * width_ + column;
        const bool isText = types_[index] == Cell::Type::Text;
        return {types_[index], values_[index],
                isText ? texts_[static_cast<NameId>(values_[index])] : std::string_view()};
    }
    [[nodiscard]] const StringTable& texts() const { return texts_; }

private:
    std::size_t width_;
    std::vector<Cell::Type> types_;
    std::vector<std::int64_t> values_;
    StringTable texts_;
};

} // namespace wakeline
