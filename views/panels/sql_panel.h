#pragma once

#include "model/sql/sql.h"
#include "views/tables/sheet_view.h"

#include <QLabel>
#include <QPlainTextEdit>

namespace wakeline {

/// Runs SQL over the trace. A row that has a `ts_ns` leads to the timeline.
class SqlPanel : public QWidget {
    Q_OBJECT

public:
    explicit SqlPanel(Session& session);

private:
    struct Result;

    static Result fetch(const EventCatalog& catalog, const SqlRequest& request, Job& job);
    void run();
    void showResult(const std::shared_ptr<const Result>& result, const SqlRequest& request);
    void listTables(QMenu& menu);
    void goToRow(std::size_t row);

    Session& session_;
    QPlainTextEdit* editor_;
    QLabel* summary_;
    SheetView* table_;
    BackgroundTask task_;
    BackgroundTask catalogTask_;
    std::shared_ptr<const Result> result_;
};

} // namespace wakeline
