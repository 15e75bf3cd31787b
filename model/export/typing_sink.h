#pragma once

#include "model/base/job.h"
#include "model/export/row_sink.h"

#include <cstdio>

namespace wakeline {

/// Gives each column a kind before another sink begins. If only its cells tell that of some column, the rows
/// wait in a temporary file until all are seen. The kind is the narrowest that loses nothing.
class TypingSink final : public RowSink {
public:
    TypingSink(std::unique_ptr<RowSink> typed, const Job& job) : typed_(std::move(typed)), job_(job) {}

    void begin(std::span<const ColumnInfo> columns) override;
    void add(std::span<const Cell> cells) override;
    void finish() override;
    [[nodiscard]] std::unique_ptr<RowSink> makeBatch() const override {
        return waiting_ ? nullptr : typed_->makeBatch();
    }
    void addBatch(RowSink& batch) override { typed_->addBatch(batch); }

private:
    struct Seen {
        bool text = false;
        bool real = false;
        bool number = false;
        bool negative = false;
        bool aboveSigned = false;
        bool beyondReal = false;

        void add(const Cell& cell);
        [[nodiscard]] FieldKind kind(const ColumnInfo& column) const;
    };

    void writeBlock();
    void replayBlock();

    std::unique_ptr<RowSink> typed_;
    const Job& job_;
    std::vector<ColumnInfo> columns_;
    std::vector<Seen> seen_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> waiting_{nullptr, std::fclose};
    /// Whole rows. Each cell is its type, its number, the size of its text, and that text.
    std::string block_;
    std::vector<std::size_t> blockSizes_;
};

} // namespace wakeline
