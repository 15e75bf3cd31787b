#include "views/tables/sheet_view.h"

#include "views/common/wording.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace wakeline {

SheetView::SheetView(Session& session, const QString& name)
    : TableView(new TableModel({}, &session)), session_(session), model_(static_cast<TableModel*>(model())),
      sortTask_(1) {
    setObjectName(name);
    setAccessibleName("Table of " + QString(name).replace('-', ' '));
    connect(this, &TableView::sortRequested, this, &SheetView::sortBy);
    connect(this, &TableView::failed, &session, &Session::failed);
    connect(&sortTask_, &BackgroundTask::failed, &session, &Session::failed);
    // Not currentChanged, which also fires when the table merely gets the focus.
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (const QItemSelection selection = selectionModel()->selection();
            selection.size() == 1 && selection.first().height() == 1)
            choose(selection.first().top());
    });
    connect(this, &QTableView::activated, this, [this](const QModelIndex& index) { choose(index.row()); });
}

void SheetView::setSheet(Sheet sheet, TableWriter writer) {
    writer_ = std::move(writer);
    const bool keepsColumns =
        std::ranges::equal(sheet.columns, sheet_.columns, {}, &Sheet::Column::title, &Sheet::Column::title);
    sortTask_.cancel();
    model_->setRows(0, {});
    sheet_ = std::move(sheet);
    order_.clear();
    if (!keepsColumns) {
        std::vector<ColumnLook> columns;
        for (const Sheet::Column& column : sheet_.columns)
            columns.push_back({qt(column.title), column.width, column.format != Sheet::Column::Format::Text});
        setColumns(std::move(columns));
        showSortOrder(sortColumn_ = -1, false);
    }
    showRows();
    widenColumns();
    if (sortColumn_ >= 0) {
        isDescending_ = !isDescending_; // sortBy() turns it back
        sortBy(sortColumn_);
    }
}

void SheetView::showMessage(const QString& text) {
    sortTask_.cancel();
    model_->setRows(0, {});
    sheet_.rows = 0;
    writer_ = nullptr;
    order_.clear();
    setEmptyText(text);
}

void SheetView::showRows() {
    model_->setRows(static_cast<int>(sheet_.rows), [this](int row, int column) {
        const auto shown = static_cast<std::size_t>(row);
        return qt(sheet_.text(order_.empty() ? shown : order_[shown], static_cast<std::size_t>(column)));
    });
}

void SheetView::sortBy(int column) {
    const auto index = static_cast<std::size_t>(column);
    // Of a figure, the largest is what people look for.
    isDescending_ = std::exchange(sortColumn_, column) == column
                        ? !isDescending_
                        : sheet_.columns[index].format != Sheet::Column::Format::Text;
    showSortOrder(column, isDescending_);
    sortTask_.start([sheet = sheet_, index,
                     descending = isDescending_](Job& job) { return sheet.sorted(index, descending, job); },
                    [this](std::vector<std::uint32_t> order) {
                        order_ = std::move(order);
                        showRows();
                        widenColumns();
                    });
}

void SheetView::choose(int shownRow) {
    if (isChoosing_)
        return;
    const QScopedValueRollback choosing(isChoosing_, true);
    const auto shown = static_cast<std::size_t>(shownRow);
    emit chosen(order_.empty() ? shown : order_[shown]);
}

void SheetView::mark(std::optional<std::size_t> row) {
    if (isChoosing_)
        return;
    const QScopedValueRollback choosing(isChoosing_, true);
    if (!row || *row >= sheet_.rows)
        clearSelection();
    else
        selectRow(order_.empty() ? static_cast<int>(*row)
                                 : static_cast<int>(std::ranges::find(order_, *row) - order_.begin()));
}

void SheetView::copy() {
    QItemSelection selection = selectionModel()->selection();
    std::ranges::sort(selection, {}, &QItemSelectionRange::top);
    std::vector<std::size_t> rows;
    for (const QItemSelectionRange& range : selection) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows.push_back(order_.empty() ? static_cast<std::size_t>(row)
                                          : order_[static_cast<std::size_t>(row)]);
    }
    copyRows(std::ssize(rows), [sheet = sheet_, rows](std::int64_t index, CsvWriter& text) {
        const std::size_t row = rows[static_cast<std::size_t>(index)];
        for (std::size_t column = 0; column < sheet.columns.size(); ++column)
            std::holds_alternative<std::string>(sheet.cell(row, column))
                ? text.text(sheet.text(row, column))
                : text.digits(sheet.text(row, column));
    });
}

void SheetView::exportRows() {
    emit session_.exportRequested(
        objectName(), writer_ ? writer_ : [sheet = sheet_, order = order_](const ByteSink& sink, Job& job) {
            sheet.writeCsv(order, sink, job);
            return std::uint64_t{sheet.rows};
        });
}

} // namespace wakeline
