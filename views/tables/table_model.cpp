#include "views/tables/table_model.h"

#include "views/common/wording.h"

namespace wakeline {
namespace {

QVariant alignmentOf(const ColumnInfo& column) {
    return QVariant::fromValue((column.isNumeric() ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

/// A cell cannot show more, and laying out much text for each would be slow.
QString shownText(RowsCursor& cursor, std::size_t column) {
    constexpr qsizetype longestCell = 600;
    return oneLine(qt(cursor.text(column)).left(longestCell));
}

} // namespace

void TableModel::setRows(Rows rows) {
    beginResetModel();
    fetch_.cancel();
    fetched_.clear();
    cursor_.emplace(rows_ = std::move(rows));
    first_ = firstFetched_ = 0;
    count_ = 0;
    endResetModel();
}

void TableModel::showPage(std::size_t first, int count) {
    count = static_cast<int>(std::min<std::size_t>(count, rows_.count - first));
    const bool resizes = count != count_;
    if (resizes)
        beginResetModel();
    first_ = first;
    count_ = count;
    resizes ? endResetModel() : refresh();
    fetchTexts();
}

void TableModel::refresh() {
    if (count_ > 0)
        emit dataChanged(index(0, 0), index(count_ - 1, columnCount({}) - 1));
}

void TableModel::fetchTexts() {
    constexpr std::size_t margin =
        100; // rows above and below, so that slow scrolling never shows an empty cell
    const auto around = [this](std::size_t distance) {
        return std::pair(first_ - std::min(first_, distance),
                         std::min(rows_.count, first_ + count_ + distance));
    };
    if (const auto [first, end] = around(margin / 2);
        fetch_.isRunning() || (firstFetched_ <= first && end <= firstFetched_ + fetched_.size()) ||
        std::ranges::none_of(rows_.columns, &ColumnInfo::readsFile))
        return;
    fetch_.start(
        [rows = rows_, places = around(margin)](Job& job) {
            RowsCursor cursor(rows);
            std::vector<QStringList> texts;
            for (std::size_t place = places.first; place < places.second; ++place) {
                job.throwIfCancelled();
                cursor.moveTo(place);
                QStringList& cells = texts.emplace_back();
                for (std::size_t column = 0; column < rows.columns.size(); ++column)
                    cells << (rows.columns[column].readsFile ? shownText(cursor, column) : QString());
            }
            return texts;
        },
        [this, first = around(margin).first](std::vector<QStringList> texts) {
            fetched_ = std::move(texts);
            firstFetched_ = first;
            refresh();
            emit textsArrived();
            fetchTexts(); // the page may have moved on
        });
}

QString TableModel::text(std::size_t place, std::size_t column) const {
    if (rows_.columns[column].readsFile || !cursor_)
        return place - firstFetched_ < fetched_.size()
                   ? fetched_[place - firstFetched_][static_cast<qsizetype>(column)]
                   : QString();
    cursor_->moveTo(place);
    return shownText(*cursor_, column);
}

QString TableModel::exactText(std::size_t place, std::size_t column) const {
    if (rows_.columns[column].readsFile || !rows_.columns[column].isNumeric() || !cursor_)
        return text(place, column);
    cursor_->moveTo(place);
    return qt(cursor_->exactText(column));
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole)
        return text(first_ + index.row(), index.column());
    if (role == Qt::BackgroundRole && tint)
        return tint(rows_.indexAt(first_ + index.row()));
    return role == Qt::TextAlignmentRole ? alignmentOf(rows_.columns[index.column()]) : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({}))
        return {};
    if (role == Qt::DisplayRole)
        return QString(QChar::Nbsp + oneLine(qt(rows_.columns[section].heading())) + QChar::Nbsp);
    return role == Qt::TextAlignmentRole ? alignmentOf(rows_.columns[section]) : QVariant();
}

} // namespace wakeline
