#pragma once

#include "views/session/session.h"
#include "views/tables/table_model.h"

#include <QTableView>

namespace wakeline {

class TaskProgress;

struct Sorting {
    /// Negative for the rows' own order.
    int column = -1;
    bool isDescending = false;

    [[nodiscard]] Rows applyTo(const Rows& rows, Job& job) const {
        return column < 0 ? rows : rows.sorted(column, isDescending, job);
    }
};

/// Every table of the window. It shows Rows of any number, and sorts, copies and exports them in the
/// background. Its model holds one page, so scrolling and selecting are done here. Callers see only a row's
/// index, wherever sorting has put it.
class TableView : public QTableView {
    Q_OBJECT

public:
    /// Writes something other than just the rows that are `shown`, on any thread. Returns the number of rows.
    using Exporter = std::function<std::uint64_t(const Rows& shown, Sorting, RowSink&, Job&)>;

    /// `name` is the object's. Unless setExportName() gives another, it goes into the name of an exported
    /// file.
    TableView(Session& session, const QString& name);

    /// The user's sorting and widths stay if the columns do.
    void setRows(const Rows& rows, Exporter exporter = {});
    /// Shown in place of the rows when there are none.
    void setEmptyText(const QString& text);
    /// Shows only this text.
    void showMessage(const QString& text);
    void setExportName(const QString& name) { exportName_ = name; }
    /// Says that the rows come in rising order of that many leading columns, so that sorting by one is free.
    void setOrderedColumns(int count) { orderedColumns_ = count; }

    [[nodiscard]] TableModel& page() { return *model_; }
    [[nodiscard]] bool isSorted() const { return shown_.column >= 0; }
    [[nodiscard]] bool hasMark() const { return current_ >= 0; }
    /// Selects a row, or none, and scrolls to it without emitting chosen().
    void mark(std::optional<std::size_t> index);
    void scrollToPlace(std::int64_t place);
    /// It spans all rows. The view's own is never shown.
    [[nodiscard]] QScrollBar* rowScrollBar() const { return scrollBar_; }
    /// What it takes to show every column whole, with the scroll bar.
    [[nodiscard]] int neededWidth() const;
    /// Asks where to, and writes all rows.
    void exportRows();

signals:
    /// New rows are on show, or the same in another order.
    void rowsShown();
    void chosen(std::size_t index);
    /// By a double click.
    void opened();
    /// For adding to the context menu of a row, at its place. `column` is negative if the keyboard opened it.
    void menuRequested(QMenu* menu, std::size_t place, int column);

protected:
    void updateGeometries() override;
    bool viewportEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* /*event*/) override {}
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { emit opened(); }
    void wheelEvent(QWheelEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    using Place = std::int64_t;

    [[nodiscard]] Place first() const { return static_cast<Place>(model_->first()); }
    [[nodiscard]] Place count() const { return static_cast<Place>(model_->rows().count); }
    [[nodiscard]] int wholeRowsOnScreen() const;
    [[nodiscard]] Place placeAtY(int y) const;
    [[nodiscard]] bool isSelected(Place place) const;
    [[nodiscard]] int widthFor(const QString& text) const;
    /// Makes room for the page, and for a sample of the other rows.
    void widenColumns();
    /// Narrows the widest column of text, if that spares the table from scrolling sideways.
    void squeezeWidestText();
    void showRows(Rows rows, Sorting sorting);
    void sortBy(int column);
    void startSorting();
    void showSorting(Sorting sorting);
    void choose(Place place, bool extends);
    void copy();

    Session& session_;
    TableModel* model_;
    QScrollBar* scrollBar_;
    SessionTask sortTask_{session_};
    SessionTask copyTask_{session_};
    TaskProgress* progress_;
    /// In their own order.
    Rows rows_;
    Exporter exporter_;
    QString exportName_;
    QString emptyText_;
    int orderedColumns_ = 0;
    Sorting wanted_;
    Sorting shown_;
    /// By column. The last may be stretched beyond it.
    std::vector<int> neededWidths_;
    int squeezedColumn_ = -1;
    int fittedWidth_ = 0;
    /// The selected rows lie between these, which are -1 for none, but for those that Ctrl+click has toggled.
    Place anchor_ = -1;
    Place current_ = -1;
    std::set<Place> toggled_;
    bool isChoosing_ = false;
    int wheelRemainder_ = 0;
};

} // namespace wakeline
