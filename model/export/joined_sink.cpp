#include "model/export/joined_sink.h"

#include "model/tables/table.h"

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
        labelPlace_ = all.size() - (all.back().name == machineColumn ? 1 : 0);
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(labelPlace_), {labelColumn_, ColumnInfo::Text});
        whole_.begin(all);
    }
    places_.clear();
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const bool isInPlace = at < columns_.size() && columns_[at].name == columns[at].name;
        const auto place = isInPlace ? at : findColumn(columns_, columns[at].name);
        places_.push_back(!place ? labelPlace_ : *place + (*place >= labelPlace_ ? 1 : 0));
    }
    cells_.assign(columns_.size() + 1, Cell());
}

void JoinedSink::add(std::span<const Cell> cells) {
    for (std::size_t at = 0; at < places_.size(); ++at)
        cells_[places_[at]] = cells[at];
    cells_[labelPlace_] = Cell::ofText(label_);
    whole_.add(cells_);
}

MachineSink::MachineSink(RowSink& out, std::string machine)
    : out_(out), labelled_(out, std::string(machineColumn)) {
    labelled_.setLabel(std::move(machine));
}

void MachineSink::begin(std::span<const ColumnInfo> columns) {
    next_ = findColumn(columns, machineColumn) ? &out_ : &labelled_;
    next_->begin(columns);
}

} // namespace wakeline
