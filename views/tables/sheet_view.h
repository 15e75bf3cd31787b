#pragma once

#include "model/reports/sheet.h"
#include "views/session/session.h"
#include "views/tables/table_view.h"

namespace wakeline {

/// Shows a Sheet. A click on a heading sorts it, in the background.
class SheetView : public TableView {
    Q_OBJECT

public:
    /// `name` is the object's, and goes into the name of an exported file.
    SheetView(Session& session, const QString& name);

    /// `writer` stands in for the sheet in an export, if the sheet is only a part.
    void setSheet(Sheet sheet, TableWriter writer = {});
    /// Shows only this text.
    void showMessage(const QString& text);
    /// Marks a row of the sheet, or none, without emitting chosen().
    void mark(std::optional<std::size_t> row);
    void exportRows() override;

signals:
    /// The user picked this row of the sheet, wherever sorting has put it.
    void chosen(std::size_t row);

protected:
    void copy() override;

private:
    void showRows();
    void sortBy(int column);
    void choose(int shownRow);

    Session& session_;
    TableModel* model_;
    Sheet sheet_;
    TableWriter writer_;
    /// Empty while the rows are in the sheet's own order.
    std::vector<std::uint32_t> order_;
    int sortColumn_ = -1;
    bool isDescending_ = false;
    BackgroundTask sortTask_;

    bool isChoosing_ = false;
};

} // namespace wakeline
