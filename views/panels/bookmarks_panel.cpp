#include "model/export/export.h"
#include "views/panels/table_panel.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace wakeline {
namespace {

/// Lists, names and removes bookmarks, and exports all bookmarked ranges at once.
class BookmarksPanel : public TablePanel {
public:
    explicit BookmarksPanel(Session& session);

private:
    void refresh() override;
    void choose(std::optional<std::size_t> row);
    void edit();
    void exportRanges();

    QLineEdit* name_ = new QLineEdit;
    QLineEdit* note_ = new QLineEdit;
    QPushButton* remove_ = new QPushButton("Remove");
    QComboBox* exportedTable_ = new QComboBox;
    QPushButton* export_ = named(new QPushButton(QStringLiteral("Export All Windows…")), "exportRanges");
    std::vector<Bookmark> shown_;
    std::optional<std::size_t> chosen_;
};

BookmarksPanel::BookmarksPanel(Session& session) : TablePanel(session, "bookmarks") {
    for (const auto& [field, name] : {std::pair(name_, "Name"), {note_, "Note"}}) {
        field->setObjectName(QString("bookmark") + name);
        field->setPlaceholderText(name);
        field->setAccessibleName(name + QString(" of the bookmark"));
        connect(field, &QLineEdit::textEdited, this, &BookmarksPanel::edit);
    }
    exportedTable_->setAccessibleName("Table to export");
    for (const Table table : allTables())
        exportedTable_->addItem(qt(nameOf(table)));
    layOut({name_, note_, remove_, exportedTable_, export_});
    summary_->hide(); // the note takes its room
    name_->setMaximumWidth(name_->sizeHint().width());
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
}

void BookmarksPanel::refresh() {

    const std::vector<Bookmark> before = std::exchange(shown_, session_.bookmarks.list());
    const auto edited = chosen_ && (name_->hasFocus() || note_->hasFocus())
                            ? std::ranges::find(shown_, before[*chosen_].times, &Bookmark::times)
                            : shown_.end();
    if (edited != shown_.end()) { // another window's bookmarks may arrive between two keys
        chosen_ = edited - shown_.begin();
    } else if (shown_.size() != before.size() || !chosen_) { // a new one is chosen, ready to be named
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
    emit session_.exportRequested(
        exportedTable_->currentText() + "-by-window",
        [catalogs = session_.desk.catalogs(), table = allTables()[exportedTable_->currentIndex()],
         ranges](RowSink& sink, Job& job) {
            return writeRanges(MachineRows(catalogs, {table}, job), ranges, sink, job);
        });
}

} // namespace

const PanelKind bookmarksPanel{
    .title = "Bookmarks", .menuTitle = "&Bookmarks", .make = makePanel<BookmarksPanel>, .isShared = true};

} // namespace wakeline
