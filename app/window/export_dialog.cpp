#include "app/window/export_dialog.h"

#include "app/files/table_file.h"
#include "model/base/text.h"
#include "views/common/wording.h"
#include "views/session/desk.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpression>

namespace wakeline {

ExportDialog::ExportDialog(const Session& session, const QString& folder, QWidget* parent)
    : QDialog(parent), tracks_(session.selection.tracks()), filter_(session.search.filter()),
      stem_(QDir(folder).filePath(QFileInfo(qt(session.trace().path)).completeBaseName())),
      table_(new QComboBox), range_(new QComboBox), trackChoice_(new QComboBox), format_(new QComboBox),
      protect_(new QCheckBox("Keep spreadsheets from running text such as =SUM(A1)")),
      applyFilter_(new QCheckBox("Only the rows that pass the filter")), path_(new QLineEdit) {
    setWindowTitle("Export");
    table_->setObjectName("table");
    range_->setObjectName("range");
    trackChoice_->setObjectName("tracks");
    format_->setObjectName("format");
    format_->addItem("CSV, for spreadsheets and scripts", ".csv");
    format_->addItem("Parquet, with typed columns", ".parquet");
    path_->setObjectName("path");
    path_->setAccessibleName("File");

    for (const Table table : allTables()) {
        const QString name = qt(nameOf(table));
        table_->addItem(name.left(1).toUpper() + name.mid(1) + ": " + qt(definitionOf(table).summary));
    }
    table_->addItem("All: every table and kind of event, as a folder of Parquet files");

    const Trace& trace = session.trace();
    if (const auto range = session.selection.range())
        addRange("Selected window", *range, trace);
    if (session.navigator.visible() != session.navigator.bounds())
        addRange("Visible range", session.navigator.visible(), trace);
    addRange(trace.part ? "The loaded part" : "Whole trace", timesOfAll(session.desk.machines()), trace);
    if (tracks_.size() != 0)
        trackChoice_->addItem(qt(counted(tracks_.size(), "selected track")), true);
    trackChoice_->addItem(
        tracks_.size() != 0 ? "All tracks" : "All tracks (click their names to select some)", false);
    // Most drags are meant to pick a time, and cross a track only by the way.
    if (session.selection.tracksWereDragged())
        trackChoice_->setCurrentIndex(trackChoice_->count() - 1);
    protect_->setChecked(true);

    auto* browse = new QPushButton(QStringLiteral("Browse…"));
    browse->setAutoDefault(false);
    auto* file = new QHBoxLayout;
    file->addWidget(path_, 1);
    file->addWidget(browse);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* confirm = buttons->addButton("Export", QDialogButtonBox::AcceptRole);

    auto* form = new QFormLayout(this);
    form->setContentsMargins(16, 16, 16, 12);
    form->setVerticalSpacing(10);
    form->addRow("Ta&ble", table_);
    form->addRow("Ti&me", range_);
    form->addRow("Trac&ks", trackChoice_);
    form->addRow("F&ormat", format_);
    form->addRow("File", file);
    form->addRow(QString(), applyFilter_);
    form->addRow(QString(), protect_);
    form->addRow(buttons);
    confirm->setDefault(true); // only works once the button is in the dialog

    connect(table_, &QComboBox::currentIndexChanged, this, &ExportDialog::suggestPath);
    connect(format_, &QComboBox::activated, this, [this] {
        static const QRegularExpression ending(R"((\.csv|\.parquet)?$)",
                                               QRegularExpression::CaseInsensitiveOption);
        path_->setText(path_->text().left(path_->text().indexOf(ending)) + format_->currentData().toString());
    });
    connect(path_, &QLineEdit::textChanged, this, &ExportDialog::followPath);
    connect(path_, &QLineEdit::textEdited, this, [this] { pathIsUsers_ = true; });
    connect(path_, &QLineEdit::textChanged, confirm,
            [confirm](const QString& text) { confirm->setEnabled(!text.isEmpty()); });
    connect(browse, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    suggestPath();
}

void ExportDialog::addRange(const QString& name, TimeRange range, const Trace& trace) {
    const Clock& clock = trace.clock();
    ranges_.push_back(range);
    range_->addItem(name + qt(": " + clock.time(range.start) + " to " + clock.timeWithUnit(range.end) + " (" +
                              clock.roundedDuration(range.length()) + ")"));
}

void ExportDialog::suggestPath() {
    const bool filterFits = !wantsAll() && filter_ && filter_->fits(choice().table);
    applyFilter_->setEnabled(filterFits);
    applyFilter_->setChecked(filterFits);
    if (!pathIsUsers_)
        path_->setText(
            stem_ + '-' +
            (wantsAll() ? "tables" : qt(nameOf(choice().table)) + format_->currentData().toString()));
    followPath();
}

/// The file's name decides its format, as on the command line.
void ExportDialog::followPath() {
    const bool isParquet = wantsAll() || namesParquet(path_->text().toStdString());
    format_->setCurrentIndex(isParquet ? 1 : 0);
    format_->setEnabled(!wantsAll());
    protect_->setEnabled(!isParquet);
}

bool ExportDialog::wantsAll() const {
    return table_->currentIndex() == table_->count() - 1;
}

void ExportDialog::browse() {
    const QString chosen =
        QFileDialog::getSaveFileName(this, windowTitle(), path(), "Tables (*.csv *.parquet);;All files (*)");
    if (chosen.isEmpty())
        return;
    pathIsUsers_ = true;
    confirmedPath_ = chosen;
    path_->setText(chosen);
}

RowChoice ExportDialog::choice() const {
    RowChoice chosen{wantsAll() ? Table::Events : allTables()[table_->currentIndex()],
                     ranges_[range_->currentIndex()],
                     trackChoice_->currentData().toBool() ? std::optional(tracks_) : std::nullopt};
    if (applyFilter_->isChecked())
        std::tie(chosen.filter, chosen.scope) = std::pair(filter_->text(), filter_->scope());
    return chosen;
}

bool ExportDialog::isVerbatim() const {
    return !protect_->isChecked();
}

QString ExportDialog::path() const {
    const QString text = path_->text();
    return QFileInfo(stem_).dir().absoluteFilePath(text.startsWith("~/") ? QDir::homePath() + text.mid(1)
                                                                         : text);
}

void ExportDialog::accept() {
    if (!wantsAll() && path() != confirmedPath_ && QFileInfo(path()).isFile()) {
        QMessageBox question(QMessageBox::Question, windowTitle(), path() + " exists. Replace it?",
                             QMessageBox::Yes | QMessageBox::No, this);
        question.setTextFormat(Qt::PlainText);
        if (question.exec() != QMessageBox::Yes)
            return;
    }
    QDialog::accept();
}

} // namespace wakeline
