#pragma once

#include "views/session.h"
#include "views/widgets/table_view.h"

namespace wakeline {

/// The longest complete waits after a wakeup. Choosing one takes the timeline there.
class WaitsTable : public TableView {
    Q_OBJECT

public:
    explicit WaitsTable(Session& session, QWidget* parent = nullptr);

private:
    void goToRow(const QModelIndex& index);
    void followSelection();

    Session& session_;
    bool isSyncing_ = false;
};

} // namespace wakeline
