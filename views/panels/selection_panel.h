#pragma once

#include "model/query/totals.h"
#include "views/background_task.h"
#include "views/session.h"
#include "views/widgets/table_view.h"

class QLabel;

namespace wakeline {

/// Who used the selected window: the load of the CPUs, and each thread's time running and waiting.
class SelectionPanel : public QWidget {
    Q_OBJECT

public:
    explicit SelectionPanel(Session& session, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void recompute();
    void showTotals(WindowTotals totals);

    Session& session_;
    BackgroundTask task_;
    WindowTotals totals_;
    QLabel* summary_;
    TableModel* model_;
    TableView* table_;
};

} // namespace wakeline
