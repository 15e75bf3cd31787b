#pragma once

#include "model/tables/rows.h"
#include "views/common/background_task.h"

#include <QAbstractTableModel>

namespace wakeline {

/// One page of Rows: those that are on screen. QTableView keeps memory for every row and overflows at 72
/// million, so it never sees more. Cells that must be read from the file arrive a moment later.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    [[nodiscard]] const Rows& rows() const { return rows_; }
    /// Shows none of them until showPage().
    void setRows(Rows rows);
    /// The place of the page's first row.
    [[nodiscard]] std::size_t first() const { return first_; }
    void showPage(std::size_t first, int count);
    /// On one line. It is empty if it is in the file and not near the page.
    [[nodiscard]] QString text(std::size_t place, std::size_t column) const;
    /// The same with every digit.
    [[nodiscard]] QString exactText(std::size_t place, std::size_t column) const;
    void refresh();
    [[nodiscard]] BackgroundTask& task() { return fetch_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : count_;
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(countShown(rows_.columns));
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// If set, it gives the background of the row with that index, or nothing.
    std::function<QVariant(std::size_t index)> tint;

signals:
    void textsArrived();

private:
    void fetchTexts();

    Rows rows_;
    mutable std::optional<RowsCursor> cursor_;
    std::size_t first_ = 0;
    int count_ = 0;
    /// The cells of the rows from `firstFetched_` on.
    std::vector<QStringList> fetched_;
    std::size_t firstFetched_ = 0;
    BackgroundTask fetch_{1};
};

} // namespace wakeline
