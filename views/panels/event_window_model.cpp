#include "views/panels/event_window_model.h"

#include "views/common/theme.h"
#include "views/common/wording.h"

#include <QGuiApplication>

namespace wakeline {
namespace {

/// Rows fetched above and below those on screen, so that slow scrolling never shows an empty cell.
constexpr EventRows::Row margin = 100;
/// A cell cannot show more, and laying out a page of text for each would be slow.
constexpr qsizetype longestCell = 600;

} // namespace

std::vector<ColumnLook> EventWindowModel::columnsFor(const EventRows& rows) {
    const Trace& trace = rows.trace();
    const auto digits = static_cast<int>(std::to_string(trace.events.size()).size());
    const auto timeDigits = static_cast<int>(trace.clock().time(trace.times.end).size());
    std::vector<ColumnLook> columns{{"Index", std::max(5, digits), true},
                                    {"Time", timeDigits + 1, true},
                                    {"CPU", 4, true},
                                    {"Thread", 19},
                                    {"Instance", 9},
                                    {"Event", 19}};
    for (int column = EventRows::Details; column < rows.columnCount(); ++column) {
        const QString name = rows.view().name().empty() ? "Details" : qt(rows.fieldName(column));
        columns.push_back({name, name.endsWith("comm") ? 14 : 9});
    }
    return columns;
}

EventWindowModel::EventWindowModel(Session& session, QObject* parent)
    : TableModel({}, parent), session_(session),
      rows_(std::make_shared<const EventRows>(session.sharedTrace())), fetch_(1) {
    connect(&session.search, &Search::hitsChanged, this, &EventWindowModel::refresh);
    connect(&fetch_, &BackgroundTask::failed, &session, &Session::failed);
}

void EventWindowModel::replaceRows(std::shared_ptr<const EventRows> rows) {
    setRows(0, {});
    fetch_.cancel();
    texts_ = {};
    rows_ = std::move(rows);
}

void EventWindowModel::showRows(Row first, int count) {
    first_ = first;
    count = static_cast<int>(std::min<Row>(count, rows_->size() - first));
    if (count != rowCount({}))
        setRows(count, [this](int row, int column) { return cellText(first_ + row, column); });
    refresh();
    fetchTexts();
}

void EventWindowModel::refresh() {
    if (rowCount({}) > 0)
        emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
}

void EventWindowModel::fetchTexts() {
    const auto around = [this](Row distance) {
        return std::pair(std::max<Row>(0, first_ - distance),
                         std::min(rows_->size(), first_ + rowCount({}) + distance));
    };
    if (const auto [first, end] = around(margin / 2);
        fetch_.isRunning() || (texts_.first <= first && end <= texts_.end()))
        return;
    fetch_.start(
        [rows = rows_, range = around(margin)](Job& job) {
            EventReader reader(rows->trace());
            Texts texts{range.first, {}};
            for (Row row = range.first; row < range.second; ++row) {
                job.throwIfCancelled();
                QStringList& cells = texts.rows.emplace_back();
                for (int column = EventRows::Details; column < rows->columnCount(); ++column)
                    cells << qt(rows->text(row, column, &reader)).left(longestCell);
            }
            return texts;
        },
        [this](Texts texts) {
            texts_ = std::move(texts);
            refresh();
            emit textsArrived();
            fetchTexts(); // the window may have moved on
        });
}

QString EventWindowModel::cellText(Row row, int column) const {
    if (column >= EventRows::Details && row >= texts_.first && row < texts_.end())
        return texts_.rows[row - texts_.first][column - EventRows::Details];
    return qt(rows_->text(row, column));
}

QVariant EventWindowModel::data(const QModelIndex& index, int role) const {
    if (role != Qt::BackgroundRole || !index.isValid())
        return TableModel::data(index, role);
    const Theme& theme = Theme::of(QGuiApplication::palette());
    const auto [gap, event] = rows_->at(first_ + index.row());
    if (gap != nullptr)
        return QColor(blend(theme.background, theme.danger, 50));
    if (session_.search.hits() != nullptr && session_.search.filter() == nullptr &&
        session_.search.hits()->contains(event))
        return QColor(blend(theme.background, theme.hit, theme.isDark ? 50 : 80));
    return {};
}

} // namespace wakeline
