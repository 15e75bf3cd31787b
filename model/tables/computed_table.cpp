#include "model/tables/computed_table.h"

#include <unordered_map>

namespace wakeline {
namespace {

class ComputedCursor final : public TableCursor {
public:
    ComputedCursor(const TableDefinition& table, const Trace& trace, std::size_t count, FillRow fill)
        : TableCursor(table.columns), machine_(cellOfMachine(trace)), count_(count), fill_(std::move(fill)),
          tidColumn_(findColumn(columns(), "tid")),
          timeColumn_(table.isInTimeOrder ? findColumn(columns(), "ts_ns") : std::nullopt), last_(count) {}

    void seek(const RowSeek& seek) override {
        picks_ = seek.tid && tidColumn_ ? &rowsOfTid(*seek.tid, *tidColumn_) : nullptr;
        isDescending_ = seek.isDescending;
        first_ = 0;
        last_ = picks_ != nullptr ? picks_->size() : count_;
        if (!timeColumn_ || seek.starts == TimeRange())
            return;
        const auto start = [this, column = *timeColumn_](std::size_t place) {
            return read(place).cells[column].integer;
        };
        first_ = partitionPoint(last_, [&](std::size_t place) { return start(place) < seek.starts.start; });
        last_ = partitionPoint(last_, [&](std::size_t place) { return start(place) <= seek.starts.end; });
    }

    bool next() override {
        if (first_ >= last_)
            return false;
        read(isDescending_ ? --last_ : first_++);
        return true;
    }

    const TableRow& row() override { return row_; }
    [[nodiscard]] std::int64_t rowId() const override { return static_cast<std::int64_t>(index_); }
    [[nodiscard]] double progress() const override {
        return static_cast<double>(index_) / static_cast<double>(count_);
    }

private:
    const TableRow& read(std::size_t place) {
        index_ = picks_ != nullptr ? (*picks_)[place] : place;
        row_.clear();
        fill_(index_, row_);
        row_.add(machine_);
        return row_;
    }

    const std::vector<std::size_t>& rowsOfTid(std::int64_t tid, std::size_t column) {
        picks_ = nullptr;
        if (rowsOfTid_.empty()) {
            for (std::size_t index = 0; index < count_; ++index)
                rowsOfTid_[read(index).cells[column].integer].push_back(index);
        }
        return rowsOfTid_[tid];
    }

    Cell machine_;
    std::size_t count_;
    FillRow fill_;
    std::optional<std::size_t> tidColumn_;
    std::optional<std::size_t> timeColumn_;
    std::unordered_map<std::int64_t, std::vector<std::size_t>> rowsOfTid_;
    /// What is left of the pass: places in `picks_`, or among all rows if that is null.
    const std::vector<std::size_t>* picks_ = nullptr;
    std::size_t first_ = 0;
    std::size_t last_;
    bool isDescending_ = false;
    std::size_t index_ = 0;
    TableRow row_;
};

} // namespace

std::unique_ptr<TableCursor> openComputedRows(const TableDefinition& table, const Trace& trace,
                                              std::size_t count, FillRow fill) {
    return std::make_unique<ComputedCursor>(table, trace, count, std::move(fill));
}

} // namespace wakeline
