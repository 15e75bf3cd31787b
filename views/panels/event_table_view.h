#pragma once

#include "views/panels/event_window_model.h"

#include <QTimer>

namespace wakeline {

/// The table of raw events. Its model holds one screenful, so scrolling and selecting are done here, in rows
/// of the whole trace.
class EventTableView : public TableView {
    Q_OBJECT

public:
    using Row = EventRows::Row;

    explicit EventTableView(Session& session, QWidget* parent = nullptr);

    [[nodiscard]] Row firstRow() const { return model_->firstRow(); }
    /// It spans the whole trace. The view's own is never shown.
    [[nodiscard]] QScrollBar* traceScrollBar() const { return scrollBar_; }

    /// `sortColumn` is only for the heading's arrow, and negative for none.
    void setRows(std::shared_ptr<const EventRows> rows, int sortColumn, bool isDescending);
    void exportRows() override;

signals:
    /// The user wants the table of this kind of event.
    void nameRequested(const QString& name);

protected:
    void copy() override;
    void fillMenu(QMenu& menu, const QModelIndex& index) override;
    void updateGeometries() override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] int wholeRowsOnScreen() const;
    [[nodiscard]] Row rowAtY(int y) const;
    void scrollToRow(Row first);
    /// The user's choice of a row, which the session then follows.
    void chooseRow(Row row, bool extend);
    void addPlotting(QMenu& menu, int column);
    void showSelectedRows();
    void followSelection();
    void followView();

    Session& session_;
    EventWindowModel* model_;
    QScrollBar* scrollBar_;
    /// A scroll bar counts in int, so on the largest traces one of its steps is several rows.
    Row rowsPerStep_ = 1;
    QTimer followTimer_;

    /// The selected rows lie between these; -1 for none.
    Row anchor_ = -1;
    Row current_ = -1;
    bool isChoosing_ = false;
    int wheelRemainder_ = 0;
};

} // namespace wakeline
