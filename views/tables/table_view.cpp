#include "views/tables/table_view.h"

#include "model/base/text.h"
#include "views/common/wording.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolTip>

#include <numeric>

namespace wakeline {
namespace {

QVariant alignmentOf(const ColumnLook& column) {
    return QVariant::fromValue((column.isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

/// Keeps a right-aligned number apart from the text in the next column.
class PaddedDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    [[nodiscard]] QString displayText(const QVariant& value, const QLocale& /*locale*/) const override {
        return QChar::Nbsp + value.toString() + QChar::Nbsp;
    }
};

} // namespace

TableModel::TableModel(std::vector<ColumnLook> columns, QObject* parent)
    : QAbstractTableModel(parent), columns_(std::move(columns)) {}

void TableModel::setColumns(std::vector<ColumnLook> columns) {
    beginResetModel();
    columns_ = std::move(columns);
    rows_ = 0;
    endResetModel();
}

void TableModel::setRows(int count, CellText cellText) {
    beginResetModel();
    rows_ = count;
    cellText_ = std::move(cellText);
    endResetModel();
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : rows_;
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole)
        return oneLine(cellText_(index.row(), index.column()));
    return role == Qt::TextAlignmentRole ? alignmentOf(columns_[static_cast<std::size_t>(index.column())])
                                         : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(columns_))
        return {};
    const ColumnLook& column = columns_[static_cast<std::size_t>(section)];
    if (role == Qt::DisplayRole)
        return QString(QChar::Nbsp + column.title + QChar::Nbsp);
    return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
}

TableView::TableView(TableModel* model, QWidget* parent) : QTableView(parent) {
    setModel(model);
    setItemDelegate(new PaddedDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(true);
    // Or a click on a heading would select every row.
    disconnect(horizontalHeader(), &QHeaderView::sectionPressed, this, nullptr);
    disconnect(horizontalHeader(), &QHeaderView::sectionEntered, this, nullptr);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &TableView::sortRequested);
    connect(&copyTask_, &BackgroundTask::failed, this, &TableView::failed);
    sizeColumns();
}

int TableView::widthFor(const QString& text) const {
    return fontMetrics().horizontalAdvance(text) + 2 * fontMetrics().horizontalAdvance(QChar('0')) + 2;
}

void TableView::sizeColumns() {
    neededWidths_.clear();
    for (const ColumnLook& column : static_cast<TableModel*>(model())->columns()) {
        neededWidths_.push_back(std::max(widthFor(QString(column.width, '0')), widthFor(column.title)));
        setColumnWidth(static_cast<int>(neededWidths_.size()) - 1, neededWidths_.back());
    }
}

void TableView::widenColumns() {
    constexpr int firstRows = 12;
    constexpr int otherRows = 16;
    constexpr qsizetype longestText = 60;
    const int rows = model()->rowCount();
    for (int column = 0; column < model()->columnCount(); ++column) {
        // Measuring is slow, so only of the texts with the most characters.
        qsizetype longest = 0;
        int widest = 0;
        const bool isNumber =
            static_cast<TableModel*>(model())->columns()[static_cast<std::size_t>(column)].isNumber;
        for (int row = 0; row < rows; row += row < firstRows ? 1 : 1 + rows / otherRows) {
            const QString text = model()->index(row, column).data().toString().left(longestText);
            if (text.size() > longest - (isNumber ? 0 : 3))
                widest = std::max(widest, widthFor(isNumber ? text + '0' : text));
            longest = std::max(longest, text.size());
        }
        int& needed = neededWidths_[static_cast<std::size_t>(column)];
        if (widest > needed)
            setColumnWidth(column, needed = widest);
    }
}

int TableView::neededWidth() const {
    return std::accumulate(neededWidths_.begin(), neededWidths_.end(),
                           verticalScrollBar()->sizeHint().width());
}

void TableView::setColumns(std::vector<ColumnLook> columns) {
    // A number is right-aligned, and stretching its column would take it far from its row.
    horizontalHeader()->setStretchLastSection(!columns.empty() && !columns.back().isNumber);
    static_cast<TableModel*>(model())->setColumns(std::move(columns));
    sizeColumns();
}

void TableView::showSortOrder(int column, bool descending) {
    horizontalHeader()->setSortIndicatorShown(column >= 0);
    horizontalHeader()->setSortIndicator(column, descending ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void TableView::setEmptyText(const QString& text) {
    emptyText_ = text;
    viewport()->update();
}

void TableView::copyRows(std::int64_t count, const std::function<void(std::int64_t, CsvWriter&)>& writeRow) {
    constexpr int mostRows = 100'000;
    if (count > mostRows)
        emit failed(qt("Nothing was copied: the clipboard takes at most " + counted(mostRows, "row") +
                       ". Export the table (Ctrl+Shift+E) for more."));
    if (count == 0 || count > mostRows)
        return;
    copyTask_.start(
        [count, writeRow](Job& job) {
            CsvWriter text(false, '\t');
            for (std::int64_t row = 0; row < count; ++row) {
                job.throwIfCancelled();
                writeRow(row, text);
                text.endRow();
            }
            return qt(text.bytes()).replace("\r\n", "\n");
        },
        [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
}

bool TableView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QTableView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QModelIndex index = indexAt(help->pos());
    const QString text = index.data().toString();
    const bool isClipped =
        index.isValid() && widthFor(text) > (visualRect(index) & viewport()->rect()).width();
    QToolTip::showText(help->globalPos(), isClipped ? "<qt>" + escaped(text) + "</qt>" : QString(),
                       viewport(), visualRect(index));
    return true;
}

void TableView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        copy();
    else
        QTableView::keyPressEvent(event);
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const QModelIndex index =
        event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    fillMenu(*menu, index);
    QMenu* sorting = menu->addMenu("Sort By"); // headings cannot be reached with keys
    for (int column = 0; column < model()->columnCount(); ++column) {
        if (!isColumnHidden(column))
            sorting->addAction(menuText(model()->headerData(column, Qt::Horizontal).toString().trimmed()),
                               this, [this, column] { emit sortRequested(column); });
    }
    menu->addAction("Copy\tCtrl+C", this, &TableView::copy);
    menu->addAction(QStringLiteral("Export This Table…\tCtrl+Shift+E"), this, &TableView::exportRows);
    menu->popup(event->globalPos());
}

void TableView::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model()->rowCount() != 0)
        return;
    QPainter painter(viewport());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
}

} // namespace wakeline
