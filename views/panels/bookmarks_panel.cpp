#include "model/export/window_export.h"
#include "views/common/panel_layout.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/tables/sheet_view.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace wakeline {
namespace {

/// Lists, names and removes bookmarks, and exports all bookmarked ranges at once.
class BookmarksPanel : public QWidget {
public:
    explicit BookmarksPanel(Session& session);

private:
    void refresh();
    void choose(std::optional<std::size_t> row);
    void edit();
    void exportRanges();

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

BookmarksPanel::BookmarksPanel(Session& session)
    : session_(session), name_(new QLineEdit), note_(new QLineEdit), remove_(new QPushButton("Remove")),
      exportedTable_(new QComboBox), export_(new QPushButton(QStringLiteral("Export All Windows…"))),
      table_(new SheetView(session, "bookmarks")) {
    for (const auto& [field, name] : {std::pair(name_, "Name"), {note_, "Note"}}) {
        field->setObjectName(QString("bookmark") + name);
        field->setPlaceholderText(name);
        field->setAccessibleName(name + QString(" of the bookmark"));
        connect(field, &QLineEdit::textEdited, this, &BookmarksPanel::edit);
    }
    export_->setObjectName("exportRanges");
    exportedTable_->setAccessibleName("Table to export");
    for (const std::string_view name : tableNames)
        exportedTable_->addItem(qt(name));
    layOutPanel(this, {name_, note_, remove_, exportedTable_, export_}, note_, table_);
    table_->setEmptyText("M bookmarks the selected window or, with none, the time under the pointer.");
    connect(&session.bookmarks, &Bookmarks::changed, this, &BookmarksPanel::refresh);
    connect(table_, &SheetView::chosen, this, [this](std::size_t row) {
        choose(row);
        session_.bookmarks.show(row);
    });
    connect(remove_, &QPushButton::clicked, this, [this] {
        std::vector<Bookmark> rest = shown_;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(chosen_.value_or(0)));
        session_.bookmarks.set(std::move(rest));
    });
    connect(export_, &QPushButton::clicked, this, &BookmarksPanel::exportRanges);
    refresh();
}

void BookmarksPanel::refresh() {
    using Format = Sheet::Column::Format;
    const std::vector<Bookmark> before = std::exchange(shown_, session_.bookmarks.list());
    if (shown_.size() != before.size() || !chosen_) { // a new one is chosen, ready to be named
        const auto added = std::ranges::mismatch(shown_, before).in1;
        choose(shown_.size() > before.size() ? std::optional<std::size_t>(added - shown_.begin())
                                             : std::nullopt);
    }
    const auto cell = [bookmarks = shown_](std::size_t row, std::size_t column) -> Sheet::Cell {
        const Bookmark& bookmark = bookmarks[row];
        return std::array<Sheet::Cell, 4>{
            bookmark.name, bookmark.times.start,
            bookmark.isRange() ? Sheet::Cell(bookmark.times.length()) : Sheet::Cell(), bookmark.note}[column];
    };
    table_->setSheet({{{"Name", "name", Format::Text, 20},
                       {"Start", "ts_ns", Format::Time, 16},
                       {"Length", "dur_ns", Format::Duration},
                       {"Note", "note"}},
                      shown_.size(),
                      cell,
                      session_.trace().clock()});
    table_->mark(chosen_);
    export_->setEnabled(std::ranges::any_of(shown_, &Bookmark::isRange));
}

void BookmarksPanel::choose(std::optional<std::size_t> row) {
    chosen_ = row;
    name_->setText(row ? qt(shown_[*row].name) : QString());
    note_->setText(row ? qt(shown_[*row].note) : QString());
    for (QWidget* control : std::initializer_list<QWidget*>{name_, note_, remove_})
        control->setEnabled(row.has_value());
}

void BookmarksPanel::edit() {
    if (!chosen_)
        return;
    std::vector<Bookmark> bookmarks = shown_;
    bookmarks[*chosen_].name = name_->text().toStdString();
    bookmarks[*chosen_].note = note_->text().toStdString();
    session_.bookmarks.set(std::move(bookmarks));
}

void BookmarksPanel::exportRanges() {
    std::vector<NamedWindow> ranges;
    for (const Bookmark& bookmark : shown_) {
        if (bookmark.isRange())
            ranges.push_back({bookmark.name, bookmark.times});
    }
    ExportRequest request;
    request.table = static_cast<Table>(exportedTable_->currentIndex());
    emit session_.exportRequested(
        exportedTable_->currentText() + "-by-window",
        [trace = session_.sharedTrace(), request, ranges](const ByteSink& sink, Job& job) {
            return wakeline::exportWindows(*trace, request, ranges, sink, job);
        });
}

} // namespace

const PanelKind bookmarksPanel{"Bookmarks", "&Bookmarks", makePanel<BookmarksPanel>};

} // namespace wakeline
