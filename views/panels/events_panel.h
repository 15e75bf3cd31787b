#pragma once

#include "views/panels/event_table_view.h"

#include <QComboBox>
#include <QLabel>

namespace wakeline {

/// The event table and what chooses its rows: an event's name, the session's filter, and a column to sort by.
class EventsPanel : public QWidget {
    Q_OBJECT

public:
    explicit EventsPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listNames(const EventCatalog& catalog);
    void sortBy(int column);
    void rebuildRows();
    void showRows(std::shared_ptr<const EventRows> rows);

    Session& session_;
    QComboBox* names_;
    QLabel* summary_;
    EventTableView* table_;
    BackgroundTask namesTask_;
    BackgroundTask rowsTask_;
    int sortColumn_ = -1;
    bool isDescending_ = false;
    bool isStale_ = true;
};

} // namespace wakeline
