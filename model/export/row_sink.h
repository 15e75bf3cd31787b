#pragma once

#include "model/export/csv_writer.h"
#include "model/tables/cursor.h"

#include <functional>
#include <memory>

namespace wakeline {

/// Takes output piece by piece, in order, from one thread at a time. It may throw.
using ByteSink = std::function<void(std::string_view)>;

/// A format of output. It is given the columns, then the rows, and then finish().
class RowSink {
public:
    virtual ~RowSink() = default;

    virtual void begin(std::span<const ColumnInfo> columns) = 0;
    virtual void add(std::span<const Cell> cells) = 0;
    virtual void finish() = 0;

    /// For a format that can encode on several threads: a sink that has begun, and only keeps what it is
    /// given. Else null.
    [[nodiscard]] virtual std::unique_ptr<RowSink> makeBatch() const { return nullptr; }
    /// Takes over the rows of such a sink that is finished, and leaves it empty.
    virtual void addBatch(RowSink& /*batch*/) {}
};

/// Its memory does not grow with the rows.
class CsvSink final : public RowSink {
public:
    /// CsvWriter says what `verbatim` means.
    explicit CsvSink(ByteSink bytes, bool verbatim = false)
        : bytes_(std::move(bytes)), verbatim_(verbatim), csv_(verbatim) {}

    void begin(std::span<const ColumnInfo> columns) override;
    void add(std::span<const Cell> cells) override;
    void finish() override;
    [[nodiscard]] std::unique_ptr<RowSink> makeBatch() const override;
    void addBatch(RowSink& batch) override;

private:
    /// Null in a batch.
    ByteSink bytes_;
    bool verbatim_;
    CsvWriter csv_;
};

/// Aligned columns for a terminal, with cells as people read them. It holds every row until finish().
class TextTableSink final : public RowSink {
public:
    TextTableSink(ByteSink bytes, Clock clock) : bytes_(std::move(bytes)), clock_(std::move(clock)) {}

    void begin(std::span<const ColumnInfo> columns) override;
    void add(std::span<const Cell> cells) override;
    void finish() override;

private:
    ByteSink bytes_;
    Clock clock_;
    std::vector<ColumnInfo> columns_;
    /// Row by row, after the headings.
    std::vector<std::string> texts_;
};

} // namespace wakeline
