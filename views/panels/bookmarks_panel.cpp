#include "model/export/export.h"
#include "views/common/panel_layout.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/tables/table_view.h"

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
    TableView* table_;
    std::vector<Bookmark> shown_;
    std::optional<std::size_t> chosen_;
};

BookmarksPanel::BookmarksPanel(Session& session)
    : session_(session), name_(new QLineEdit), note_(new QLineEdit), remove_(new QPushButton("Remove")),
      exportedTable_(new QComboBox), export_(new QPushButton(QStringLiteral("Export All Windows…"))),
      table_(new TableView(session, "bookmarks")) {
    for (const auto& [field, name] : {std::pair(name_, "Name"), {note_, "Note"}}) {
        field->setObjectName(QString("bookmark") + name);
        field->setPlaceholderText(name);
        field->setAccessibleName(name + QString(" of the bookmark"));
        connect(field, &QLineEdit::textEdited, this, &BookmarksPanel::edit);
    }
    export_->setObjectName("exportRanges");
    exportedTable_->setAccessibleName("Table to export");
    for (const Table table : allTables())
        exportedTable_->addItem(qt(nameOf(table)));
    layOutPanel(this, {name_, note_, remove_, exportedTable_, export_}, note_, table_);
    table_->setEmptyText("M bookmarks the selected window or, with none, the time under the pointer.");
    connect(&session.bookmarks, &Bookmarks::changed, this, &BookmarksPanel::refresh);
    connect(table_, &TableView::chosen, this, [this](std::size_t row) {
        choose(row);
        session_.bookmarks.show(row);
    });
    connect(table_, &TableView::rowsShown, this, [this] { table_->mark(chosen_); });
    connect(remove_, &QPushButton::clicked, this, [this] {
        std::vector<Bookmark> rest = shown_;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(chosen_.value_or(0)));
        session_.bookmarks.set(std::move(rest));
    });
    connect(export_, &QPushButton::clicked, this, &BookmarksPanel::exportRanges);
    refresh();
}

void BookmarksPanel::refresh() {

    const std::vector<Bookmark> before = std::exchange(shown_, session_.bookmarks.list());
    if (shown_.size() != before.size() || !chosen_) { // a new one is chosen, ready to be named
        const auto added = std::ranges::mismatch(shown_, before).in1;
        choose(shown_.size() > before.size() ? std::optional<std::size_t>(added - shown_.begin())
                                             : std::nullopt);
    }
    const auto fill = [bookmarks = share(shown_)](std::size_t index, TableRow& row) {
        const Bookmark& one = (*bookmarks)[index];
        row.add(one.name, one.times.start, one.isRange() ? std::optional(one.times.length()) : std::nullopt,
                one.note);
    };
    table_->setRows(Rows::of({{"name", ColumnInfo::Text, "Name", 20},
                              {"ts_ns", ColumnInfo::Time, "Start", 16},
                              {"dur_ns", ColumnInfo::Duration, "Length"},
                              {"note", ColumnInfo::Text, "Note"}},
                             shown_.size(), session_.trace().clock(), fill));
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
    std::vector<NamedRange> ranges;
    for (const Bookmark& bookmark : shown_) {
        if (bookmark.isRange())
            ranges.push_back({bookmark.name, bookmark.times});
    }
    emit session_.exportRequested(exportedTable_->currentText() + "-by-window",
                                  [trace = session_.sharedTrace(),
                                   table = allTables()[exportedTable_->currentIndex()],
                                   ranges](RowSink& sink, Job& job) {
                                      return writeRanges(ChosenRows(*trace, {table}, job), ranges, sink, job);
                                  });
}

} // namespace

const PanelKind bookmarksPanel{"Bookmarks", "&Bookmarks", makePanel<BookmarksPanel>};

} // namespace wakeline
