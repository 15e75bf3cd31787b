#pragma once

#include "views/tables/sheet_view.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace wakeline {

/// Lists, names and removes bookmarks, and exports all bookmarked windows at once.
class BookmarksPanel : public QWidget {
    Q_OBJECT

public:
    explicit BookmarksPanel(Session& session);

private:
    void refresh();
    void choose(std::optional<std::size_t> row);
    void edit();
    void exportWindows();

    Session& session_;
    QLineEdit* name_;
    QLineEdit* note_;
    QPushButton* remove_;
    QComboBox* exportedTable_;
    QPushButton* export_;
    SheetView* table_;
    std::vector<Bookmark> shown_;
    std::optional<std::size_t> chosen_;
};

} // namespace wakeline
