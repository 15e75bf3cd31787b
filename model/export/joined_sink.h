#pragma once

#include "model/export/row_sink.h"

namespace wakeline {

/// Writes several tables to a sink as one, with a column that says which each row is from. Only `machine`
/// comes after that. The first table gives the columns, and later ones may lack some.
class JoinedSink final : public RowSink {
public:
    JoinedSink(RowSink& whole, std::string labelColumn)
        : whole_(whole), labelColumn_(std::move(labelColumn)) {}

    /// For the next table.
    void setLabel(std::string label) { label_ = std::move(label); }
    /// One of these that the first table does not have, if any.
    [[nodiscard]] const ColumnInfo* findExtraColumn(std::span<const ColumnInfo> columns) const;
    [[nodiscard]] bool hasBegun() const { return !columns_.empty(); }

    void begin(std::span<const ColumnInfo> columns) override;
    void add(std::span<const Cell> cells) override;
    /// Ends one table. The whole is finished by its owner.
    void finish() override {}

private:
    RowSink& whole_;
    std::string labelColumn_;
    std::string label_;
    std::vector<ColumnInfo> columns_;
    std::size_t labelPlace_ = 0;
    /// Where each cell of the present table goes.
    std::vector<std::size_t> places_;
    std::vector<Cell> cells_;
};

/// Gives the rows of one machine the column `machine`, unless they have it.
class MachineSink final : public RowSink {
public:
    MachineSink(RowSink& out, std::string machine);

    void begin(std::span<const ColumnInfo> columns) override;
    void add(std::span<const Cell> cells) override { next_->add(cells); }
    void finish() override { out_.finish(); }

private:
    RowSink& out_;
    JoinedSink labelled_;
    RowSink* next_ = &out_;
};

} // namespace wakeline
