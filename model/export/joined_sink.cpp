#include "model/export/joined_sink.h"

namespace wakeline {

const ColumnInfo* JoinedSink::findExtraColumn(std::span<const ColumnInfo> columns) const {
    const auto extra =
        std::ranges::find_if(columns, [&](const ColumnInfo& one) { return !findColumn(columns_, one.name); });
    return hasBegun() && extra != columns.end() ? &*extra : nullptr;
}

void JoinedSink::begin(std::span<const ColumnInfo> columns) {
    if (!hasBegun()) {
        columns_.assign(columns.begin(), columns.end());
        std::vector<ColumnInfo> all = columns_;
        for (ColumnInfo& column : all) // the next trace may declare a field in another way
            column.kind = FieldKind::Unknown;
        all.push_back({labelColumn_, ColumnInfo::Text});
        whole_.begin(all);
    }
    places_.clear();
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const bool isInPlace = at < columns_.size() && columns_[at].name == columns[at].name;
        places_.push_back(isInPlace ? at : findColumn(columns_, columns[at].name).value_or(columns_.size()));
    }
    cells_.assign(columns_.size() + 1, Cell());
}

void JoinedSink::add(std::span<const Cell> cells) {
    for (std::size_t at = 0; at < places_.size(); ++at)
        cells_[places_[at]] = cells[at];
    cells_.back() = Cell::ofText(label_);
    whole_.add(cells_);
}

} // namespace wakeline
