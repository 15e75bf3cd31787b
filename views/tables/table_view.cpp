#include "views/tables/table_view.h"

#include "model/base/text.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolTip>
#include <numeric>

namespace wakeline {
namespace {

/// A scroll bar counts in int, so on the largest tables one of its steps is several rows.
std::int64_t rowsPerStep(std::int64_t rows) {
    return rows / (std::int64_t{1} << 30) + 1;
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

TableView::TableView(Session& session, const QString& name)
    : session_(session), model_(new TableModel(this)), scrollBar_(new QScrollBar(Qt::Vertical, this)),
      progress_(new TaskProgress(sortTask_, this)), exportName_(name) {
    setObjectName(name);
    setAccessibleName("Table of " + QString(name).replace('-', ' '));
    setModel(model_);
    setAutoScroll(false);
    progress_->setAutoFillBackground(true);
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
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &TableView::sortBy);
    connect(scrollBar_, &QScrollBar::valueChanged, this,
            [this](int value) { scrollToPlace(value * rowsPerStep(count())); });
    connect(model_, &TableModel::textsArrived, this, [this] {
        // Only for fields. The flags have a fixed width, and an event's text takes what is left.
        if (std::ranges::any_of(rows_.columns, [](const ColumnInfo& column) {
                return column.readsFile && column.type != ColumnInfo::Text;
            }))
            widenColumns();
    });
    connect(&model_->task(), &BackgroundTask::failed, &session, &Session::failed);
    connect(&sortTask_, &BackgroundTask::failed, this, [this] { showSorting(shown_); });
    connect(progress_, &TaskProgress::cancelled, this, [this] { showSorting(shown_); });
}

void TableView::setRows(const Rows& rows, Exporter exporter) {
    const bool keepsColumns =
        std::ranges::equal(rows.columns, rows_.columns, {}, &ColumnInfo::heading, &ColumnInfo::heading);
    rows_ = rows.scaled();
    exporter_ = std::move(exporter);
    sortTask_.cancel();
    if (!keepsColumns) {
        model_->setRows(rows_);
        const auto columns = std::span(rows_.columns).first(countShown(rows_.columns));
        // A number is right-aligned, and stretching its column would take it far from its row.
        horizontalHeader()->setStretchLastSection(!columns.empty() && !columns.back().isNumeric());
        neededWidths_.clear();
        squeezedColumn_ = -1;
        for (const ColumnInfo& column : columns) {
            neededWidths_.push_back(
                std::max(widthFor(QString(column.width, '0')), widthFor(qt(column.heading()))));
            setColumnWidth(static_cast<int>(neededWidths_.size()) - 1, neededWidths_.back());
        }
        showSorting({});
    }
    showRows(rows_, {});
    startSorting();
}

void TableView::showMessage(const QString& text) {
    setRows({rows_.columns});
    setEmptyText(text);
}

void TableView::showRows(Rows rows, Sorting sorting) {
    model_->setRows(std::move(rows));
    shown_ = sorting;
    anchor_ = current_ = -1;
    toggled_.clear();
    scrollToPlace(0);
    widenColumns();
    emit rowsShown();
}

void TableView::showSorting(Sorting sorting) {
    wanted_ = sorting;
    horizontalHeader()->setSortIndicatorShown(sorting.column >= 0);
    horizontalHeader()->setSortIndicator(sorting.column,
                                         sorting.isDescending ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void TableView::sortBy(int column) {
    // Of a figure, the largest is what people look for.
    const bool isFigure = rows_.columns[column].type != ColumnInfo::Text && column >= orderedColumns_;
    showSorting({column, wanted_.column == column ? !wanted_.isDescending : isFigure});
    startSorting();
}

void TableView::startSorting() {
    sortTask_.cancel();
    if (wanted_.column >= 0 && rows_.count > 0 && (wanted_.column >= orderedColumns_ || wanted_.isDescending))
        sortTask_.start([rows = rows_, sorting = wanted_](Job& job) { return sorting.applyTo(rows, job); },
                        [this](Rows rows) { showRows(std::move(rows), wanted_); });
    else if (isSorted())
        showRows(rows_, {});
}

void TableView::widenColumns() {
    constexpr Place firstRows = 12;
    constexpr Place otherRows = 16;
    constexpr qsizetype longestText = 60;
    for (std::size_t column = 0; column < neededWidths_.size(); ++column) {
        // Measuring is slow, so only of the texts with the most characters.
        qsizetype longest = 0;
        int widest = 0;
        const bool isNumber = rows_.columns[column].isNumeric();
        for (Place place = first(); place < count();
             place += place < first() + firstRows ? 1 : 1 + count() / otherRows) {
            const QString text = model_->text(place, column).left(longestText);
            if (text.size() > longest - (isNumber ? 0 : 3))
                widest = std::max(widest, widthFor(isNumber ? text + '0' : text));
            longest = std::max(longest, text.size());
        }
        if (int& needed = neededWidths_[column]; widest > needed)
            setColumnWidth(static_cast<int>(column), needed = widest);
    }
    squeezeWidestText();
}

void TableView::squeezeWidestText() {
    constexpr int fewestCharacters = 12;
    if (const int before = std::exchange(squeezedColumn_, -1); before >= 0)
        setColumnWidth(before, neededWidths_[before]);
    const int excess = neededWidth() - width();
    int widest = -1;
    for (int column = 0; column < std::ssize(neededWidths_); ++column) {
        if (!isColumnHidden(column) && rows_.columns[column].type == ColumnInfo::Text &&
            (widest < 0 || neededWidths_[column] > neededWidths_[widest]))
            widest = column;
    }
    if (excess > 0 && widest >= 0 &&
        neededWidths_[widest] - excess >= widthFor(QString(fewestCharacters, '0')))
        setColumnWidth(squeezedColumn_ = widest, neededWidths_[widest] - excess);
}

int TableView::widthFor(const QString& text) const {
    return fontMetrics().horizontalAdvance(text) + 2 * fontMetrics().horizontalAdvance(QChar('0')) + 2;
}

int TableView::neededWidth() const {
    int sum = verticalScrollBar()->sizeHint().width();
    for (int column = 0; column < std::ssize(neededWidths_); ++column)
        sum += isColumnHidden(column) ? 0 : neededWidths_[column];
    return sum;
}

void TableView::setEmptyText(const QString& text) {
    emptyText_ = text;
    viewport()->update();
}

bool TableView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QTableView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QModelIndex index = indexAt(help->pos());
    const QString text = index.data().toString();
    const bool isClipped =
        index.isValid() && widthFor(text) > (visualRect(index) & viewport()->rect()).width();
    const QString exact =
        index.isValid() ? model_->exactText(model_->first() + index.row(), index.column()) : text;
    QToolTip::showText(help->globalPos(),
                       isClipped || exact != text ? "<qt>" + escaped(exact) + "</qt>" : QString(), viewport(),
                       visualRect(index));
    return true;
}

void TableView::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model()->rowCount() != 0)
        return;
    QPainter painter(viewport());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
}

int TableView::wholeRowsOnScreen() const {
    return std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize());
}

TableView::Place TableView::placeAtY(int y) const {
    return first() + (y < 0 ? -1 : y / verticalHeader()->defaultSectionSize());
}

bool TableView::isSelected(Place place) const {
    return (place >= std::min(anchor_, current_) && place <= std::max(anchor_, current_)) !=
           toggled_.contains(place);
}

void TableView::updateGeometries() {
    QTableView::updateGeometries();
    // The view's own bar keeps the room for this one, and must not scroll the last row, which is cut off.
    verticalScrollBar()->setRange(0, 0);
    scrollBar_->setGeometry(verticalScrollBar()->parentWidget()->geometry());
    scrollBar_->raise();
    const int height = progress_->sizeHint().height();
    progress_->setGeometry(0, viewport()->geometry().bottom() + 1 - height, viewport()->width(), height);
    progress_->raise();
}

void TableView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    if (std::exchange(fittedWidth_, width()) != width())
        squeezeWidestText();
    scrollToPlace(first());
}

void TableView::scrollToPlace(std::int64_t place) {
    const int rows = wholeRowsOnScreen();
    const Place lastFirst = std::max<Place>(0, count() - rows);
    model_->showPage(std::clamp<Place>(place, 0, lastFirst), rows + 1);
    QItemSelection selection;
    for (int row = 0; row < model_->rowCount({}); ++row) {
        if (isSelected(first() + row))
            selection.select(model_->index(row, 0), model_->index(row, model_->columnCount({}) - 1));
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    const Place step = rowsPerStep(count());
    const QSignalBlocker blocker(scrollBar_);
    scrollBar_->setRange(0, static_cast<int>((lastFirst + step - 1) / step));
    scrollBar_->setPageStep(rows);
    scrollBar_->setValue(static_cast<int>(first() / step));
    scrollBar_->setVisible(lastFirst > 0);
    setVerticalScrollBarPolicy(lastFirst > 0 ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
}

void TableView::mark(std::optional<std::size_t> index) {
    if (isChoosing_)
        return;
    anchor_ = current_ =
        index && *index < rows_.count ? static_cast<Place>(model_->rows().placeOf(*index)) : -1;
    toggled_.clear();
    const bool isOnScreen = current_ >= first() && current_ < first() + wholeRowsOnScreen();
    scrollToPlace(current_ < 0 || isOnScreen ? first() : current_ - wholeRowsOnScreen() / 3);
}

void TableView::choose(Place place, bool extends) {
    if (count() == 0)
        return;
    current_ = std::clamp<Place>(place, 0, count() - 1);
    toggled_.clear();
    if (!extends || anchor_ < 0)
        anchor_ = current_;
    scrollToPlace(std::clamp(first(), current_ - wholeRowsOnScreen() + 1, current_));
    const QScopedValueRollback choosing(isChoosing_, true);
    if (anchor_ == current_)
        emit chosen(model_->rows().indexAt(current_));
}

void TableView::keyPressEvent(QKeyEvent* event) {
    const bool extends = event->modifiers().testFlag(Qt::ShiftModifier);
    const auto moveBy = [&](Place distance) {
        choose(current_ < 0 ? first() : current_ + distance, extends);
    };
    switch (event->key()) {
    case Qt::Key_Up: return moveBy(-1);
    case Qt::Key_Down: return moveBy(1);
    case Qt::Key_PageUp: return moveBy(-wholeRowsOnScreen());
    case Qt::Key_PageDown: return moveBy(wholeRowsOnScreen());
    case Qt::Key_Home: return choose(0, extends);
    case Qt::Key_End: return choose(count() - 1, extends);
    case Qt::Key_Left: return horizontalScrollBar()->triggerAction(QScrollBar::SliderSingleStepSub);
    case Qt::Key_Right: return horizontalScrollBar()->triggerAction(QScrollBar::SliderSingleStepAdd);
    default: break;
    }
    if (event->matches(QKeySequence::Copy)) {
        copy();
    } else if (event->matches(QKeySequence::SelectAll)) {
        anchor_ = count() - 1;
        current_ = std::min<Place>(0, anchor_);
        toggled_.clear();
        scrollToPlace(first());
    } else if (event->matches(QKeySequence::InsertParagraphSeparator) &&
               session_.search.parsed() == nullptr) {
        moveBy(0); // during a search, Enter steps through its hits instead
    } else {
        event->ignore();
    }
}

void TableView::mousePressEvent(QMouseEvent* event) {
    const Place place = placeAtY(event->pos().y());
    if (place >= count() || (event->button() != Qt::LeftButton && isSelected(place)))
        return;
    if (event->modifiers() != Qt::ControlModifier || current_ < 0)
        return choose(place, event->modifiers().testFlag(Qt::ShiftModifier));
    if (toggled_.erase(place) == 0)
        toggled_.insert(place);
    scrollToPlace(first());
}

void TableView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton) && event->modifiers() != Qt::ControlModifier &&
        current_ >= 0 && placeAtY(event->pos().y()) != current_)
        choose(placeAtY(event->pos().y()), true);
}

void TableView::wheelEvent(QWheelEvent* event) {
    if (std::abs(event->angleDelta().x()) > std::abs(event->angleDelta().y()))
        return QTableView::wheelEvent(event);
    constexpr int anglePerRow = 40;
    wheelRemainder_ += event->angleDelta().y();
    scrollToPlace(first() - wheelRemainder_ / anglePerRow);
    wheelRemainder_ %= anglePerRow;
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const bool isMouse = event->reason() == QContextMenuEvent::Mouse;
    if (const Place place = isMouse ? placeAtY(event->y()) : current_; place >= 0 && place < count())
        emit menuRequested(menu, place, isMouse ? columnAt(event->x()) : -1);
    QMenu* sorting = menu->addMenu("Sort By"); // headings cannot be reached with keys
    for (int column = 0; column < model_->columnCount({}); ++column) {
        if (!isColumnHidden(column))
            sorting->addAction(menuText(qt(rows_.columns[column].heading())), this, [this, column] {
                if (column < model_->columnCount({})) // other rows may have come since
                    sortBy(column);
            });
    }
    menu->addAction("Copy\tCtrl+C", this, &TableView::copy);
    menu->addAction(QStringLiteral("Export This Table…\tCtrl+Shift+E"), this, &TableView::exportRows);
    menu->popup(event->globalPos());
}

void TableView::copy() {
    constexpr int mostRows = 100'000;
    if (std::abs(anchor_ - current_) >= mostRows) {
        emit session_.failed(qt("Nothing was copied: the clipboard takes at most " +
                                counted(mostRows, "row") + ". Export the table (Ctrl+Shift+E) for more."));
        return;
    }
    std::vector<std::size_t> range(current_ < 0 ? 0 : std::abs(anchor_ - current_) + 1);
    std::iota(range.begin(), range.end(), std::min(anchor_, current_));
    std::vector<std::size_t> places;
    std::set_symmetric_difference(range.begin(), range.end(), toggled_.begin(), toggled_.end(),
                                  std::back_inserter(places),
                                  [](auto left, auto right) { return std::cmp_less(left, right); });
    std::vector<std::size_t> columns;
    for (int column = 0; column < model_->columnCount({}); ++column) {
        if (!isColumnHidden(column))
            columns.push_back(column);
    }
    if (!places.empty())
        copyTask_.start([rows = model_->rows(), places,
                         columns](Job& job) { return qt(copiedText(rows, places, columns, job)); },
                        [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
}

void TableView::exportRows() {
    emit session_.exportRequested(exportName_, [rows = model_->rows(), sorting = shown_,
                                                exporter = exporter_](RowSink& sink, Job& job) {
        RowsCursor cursor(rows);
        return exporter ? exporter(rows, sorting, sink, job) : writeRows(cursor, sink, job);
    });
}

} // namespace wakeline
