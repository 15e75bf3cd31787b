#include "model/export/row_sink.h"

#include <fmt/core.h>

namespace wakeline {

void CsvSink::begin(std::span<const ColumnInfo> columns) {
    for (const ColumnInfo& column : columns)
        csv_.text(column.name);
    csv_.endRow();
}

[[gnu::flatten]] void CsvSink::add(std::span<const Cell> cells) {
    constexpr std::size_t pieceSize = 1 << 18;
    for (const Cell& cell : cells) // readers would skip an empty line
        cells.size() == 1 && cell.isEmpty() ? csv_.digits(R"("")") : csv_.cell(cell);
    csv_.endRow();
    if (bytes_ && csv_.bytes().size() >= pieceSize)
        addBatch(*this);
}

void CsvSink::finish() {
    if (bytes_)
        addBatch(*this);
}

std::unique_ptr<RowSink> CsvSink::makeBatch() const {
    return std::make_unique<CsvSink>(nullptr, verbatim_);
}

void CsvSink::addBatch(RowSink& batch) {
    for (CsvWriter* csv : {&csv_, &static_cast<CsvSink&>(batch).csv_}) {
        if (!csv->bytes().empty())
            bytes_(csv->bytes());
        csv->clear();
    }
}

void TextTableSink::begin(std::span<const ColumnInfo> columns) {
    columns_.assign(columns.begin(), columns.begin() + static_cast<std::ptrdiff_t>(countShown(columns)));
    for (const ColumnInfo& column : columns_)
        texts_.push_back(printable(column.heading()));
}

void TextTableSink::add(std::span<const Cell> cells) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const ColumnInfo& info = columns_[column];
        texts_.emplace_back(info.boundColumn == 0 ? "" : signOfBound(cells[info.boundColumn]));
        texts_.back() += printable(info.textOf(cells[column], clock_));
    }
}

void TextTableSink::finish() {
    std::vector<std::size_t> widths(columns_.size());
    for (std::size_t at = 0; at < texts_.size(); ++at)
        widths[at % widths.size()] = std::max(widths[at % widths.size()], charactersIn(texts_[at]));
    for (auto text = texts_.begin(); text != texts_.end();) {
        std::string line;
        for (std::size_t column = 0; column < widths.size(); ++column, ++text)
            line += columns_[column].isNumeric() ? fmt::format("  {:>{}}", *text, widths[column])
                                                 : fmt::format("  {:<{}}", *text, widths[column]);
        bytes_(std::string(trimmedEnd(line)) + '\n');
    }
}

} // namespace wakeline
