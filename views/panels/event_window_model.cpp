#include "views/panels/event_window_model.h"

#include "views/theme.h"
#include "views/wording.h"

#include <QGuiApplication>

namespace wakeline {
namespace {

/// Rows fetched above and below those on screen, so that slow scrolling never shows an empty cell.
constexpr EventRows::Row margin = 100;
/// A cell cannot show more, and laying out a page of text for each would be slow.
constexpr qsizetype longestCell = 600;

std::vector<ColumnLook> columnsFor(const Trace& trace) {
    const auto digits = static_cast<int>(std::to_string(trace.events.size()).size());
    const auto timeDigits = static_cast<int>(trace.clock().time(trace.times.end).size());
    return {{"Index", std::max(5, digits), true},
            {"Time", timeDigits + 1, true},
            {"CPU", 4, true},
            {"Thread", 19},
            {"Instance", 9},
            {"Event", 19},
            {"Details", 20}};
}

} // namespace

EventWindowModel::EventWindowModel(Session& session, QObject* parent)
    : TableModel(columnsFor(session.trace()), parent), session_(session), rows_(session.trace()), fetch_(1) {
    connect(&session, &Session::hitsChanged, this, &EventWindowModel::refresh);
    connect(&fetch_, &BackgroundTask::failed, &session, &Session::failed);
}

void EventWindowModel::showRows(Row first, int count) {
    first_ = first;
    count = static_cast<int>(std::min<Row>(count, rows_.size() - first));
    if (count != rowCount({}))
        setRows(count, [this](int row, int column) {
            return cellText(first_ + row, static_cast<EventRows::Column>(column));
        });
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
                         std::min(rows_.size(), first_ + rowCount({}) + distance));
    };
    if (const auto [first, end] = around(margin / 2);
        fetch_.isRunning() || (texts_.first <= first && end <= texts_.end()))
        return;
    fetch_.start(
        [trace = session_.sharedTrace(), range = around(margin)](Job&) {
            const auto reader = trace->source->makeReader();
            Texts texts{range.first, {}};
            for (Row row = range.first; row < range.second; ++row)
                texts.details.append(
                    qt(EventRows(*trace).text(row, EventRows::Details, reader.get())).left(longestCell));
            return texts;
        },
        [this](Texts texts) {
            texts_ = std::move(texts);
            refresh();
            fetchTexts(); // the window may have moved on
        });
}

QString EventWindowModel::cellText(Row row, EventRows::Column column) const {
    if (column == EventRows::Details && row >= texts_.first && row < texts_.end())
        return texts_.details[row - texts_.first];
    return qt(rows_.text(row, column));
}

QVariant EventWindowModel::data(const QModelIndex& index, int role) const {
    if (role != Qt::BackgroundRole || !index.isValid())
        return TableModel::data(index, role);
    const Theme& theme = Theme::of(QGuiApplication::palette());
    const auto [gap, event] = rows_.at(first_ + index.row());
    if (gap != nullptr)
        return QColor(blend(theme.background, theme.danger, 50));
    if (session_.hits() != nullptr && session_.hits()->contains(event))
        return QColor(blend(theme.background, theme.hit, theme.isDark ? 50 : 80));
    return {};
}

} // namespace wakeline
