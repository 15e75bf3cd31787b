#pragma once

#include "model/export/csv_writer.h"
#include "views/common/background_task.h"

#include <QAbstractTableModel>
#include <QTableView>

#include <functional>

class QMenu;

namespace wakeline {

struct ColumnLook {
    QString title;
    /// The least, in widths of a digit. The last column takes what is left.
    int width = 10;
    bool isNumber = false;
};

/// A read-only table whose cells come from a function, so that only the visible ones are ever made.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using CellText = std::function<QString(int row, int column)>;

    TableModel(std::vector<ColumnLook> columns, QObject* parent);

    [[nodiscard]] const std::vector<ColumnLook>& columns() const { return columns_; }
    /// Also removes the rows.
    void setColumns(std::vector<ColumnLook> columns);
    void setRows(int count, CellText cellText);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<ColumnLook> columns_;
    int rows_ = 0;
    CellText cellText_;
};

/// The look that all tables share. Copy gives the selected rows as tab-separated text.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(TableModel* model, QWidget* parent = nullptr);

    /// Shown in place of the rows when there are none.
    void setEmptyText(const QString& text);

    /// What it takes to show every column whole, with the scroll bar.
    [[nodiscard]] int neededWidth() const;
    /// Asks where to, and writes all rows as CSV.
    virtual void exportRows() = 0;

signals:
    void sortRequested(int column);
    void failed(const QString& message);

protected:
    void setColumns(std::vector<ColumnLook> columns);
    /// Makes room for the first rows, and for a sample of the others.
    void widenColumns();
    /// A negative column for none.
    void showSortOrder(int column, bool descending);
    /// Has `writeRow(index, text)` add the cells of `count` rows, in the background, and puts them on the
    /// clipboard.
    void copyRows(std::int64_t count, const std::function<void(std::int64_t, CsvWriter&)>& writeRow);
    virtual void copy() = 0;
    /// Adds what is special to this table, for the cell at `index`, which may be invalid.
    virtual void fillMenu(QMenu& /*menu*/, const QModelIndex& /*index*/) {}
    bool viewportEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] int widthFor(const QString& text) const;
    void sizeColumns();

    QString emptyText_;
    /// By column. The last may be stretched beyond it.
    std::vector<int> neededWidths_;
    BackgroundTask copyTask_{1};
};

} // namespace wakeline
