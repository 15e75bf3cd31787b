#pragma once

#include "views/common/background_task.h"
#include "views/panels/event_rows.h"
#include "views/session/session.h"
#include "views/tables/table_view.h"

namespace wakeline {

/// A screenful of the event table. QTableView keeps memory for every row and overflows at 72 million, so it
/// is only ever shown this sliding window. Event texts are read in the background and arrive a moment later.
class EventWindowModel : public TableModel {
    Q_OBJECT

public:
    using Row = EventRows::Row;

    EventWindowModel(Session& session, QObject* parent);

    [[nodiscard]] const EventRows& rows() const { return *rows_; }
    [[nodiscard]] std::shared_ptr<const EventRows> sharedRows() const { return rows_; }
    /// Shows none of them until showRows().
    void replaceRows(std::shared_ptr<const EventRows> rows);
    static std::vector<ColumnLook> columnsFor(const EventRows& rows);

    [[nodiscard]] Row firstRow() const { return first_; }
    void showRows(Row first, int count);
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

signals:
    void textsArrived();

private:
    /// The columns from Details on.
    struct Texts {
        Row first = 0;
        QList<QStringList> rows;

        [[nodiscard]] Row end() const { return first + rows.size(); }
    };

    [[nodiscard]] QString cellText(Row row, int column) const;
    void fetchTexts();
    void refresh();

    Session& session_;
    std::shared_ptr<const EventRows> rows_;
    Row first_ = 0;
    Texts texts_;
    BackgroundTask fetch_;
};

} // namespace wakeline
