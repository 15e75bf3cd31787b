#include "app/window/line_up_dialog.h"

#include "views/common/plain_label.h"
#include "views/common/wording.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>

namespace wakeline {
namespace {

/// The first machine of an added file.
const Trace& traceOfAdded(const Desk& desk, std::size_t added) {
    return **std::ranges::find(desk.machines(), added + 1,
                               [](const Shared<Trace>& trace) { return trace->machine.file; });
}

class LineUpDialog : public QDialog {
public:
    LineUpDialog(QWidget* parent, const Desk& desk);

    [[nodiscard]] std::vector<TraceFile> files() const;

private:
    void showFile();

    const Desk& desk_;
    std::optional<std::vector<TraceFile>> picked_;
    QComboBox* file_ = named(new QComboBox, "addedFile");
    QLabel* now_ = plainLabel({}, QPalette::PlaceholderText);
    QRadioButton* byClocks_ = named(new QRadioButton("By the files' own &clocks"), "byClocks");
    QRadioButton* byStart_ = named(new QRadioButton("&Start it with the first trace"), "byStart");
    QRadioButton* byEvents_ =
        named(new QRadioButton("By the &event that is selected on each of two machines"), "byEvents");
    QRadioButton* byOffset_ = named(new QRadioButton("&Add to its times"), "byOffset");
    QLineEdit* offset_ = named(new QLineEdit, "offset", "Offset");
    QRadioButton* removed_ = named(new QRadioButton("&Remove it from the timeline"), "removed");
};

LineUpDialog::LineUpDialog(QWidget* parent, const Desk& desk)
    : QDialog(parent), desk_(desk), picked_(linedUpBySelection(desk)) {
    setWindowTitle("Line Up the Traces");
    for (std::size_t added = 0; added < desk.machines().back()->machine.file; ++added)
        file_->addItem(oneLine(qt(traceOfAdded(desk, added).machine.name)));
    file_->setCurrentIndex(std::max(0, static_cast<int>(desk.current().trace().machine.file) - 1));
    byEvents_->setEnabled(picked_.has_value());
    offset_->setPlaceholderText("-8.612s");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(this);
    form->setContentsMargins(16, 16, 16, 12);
    form->addRow("&Trace", file_);
    for (QWidget* row : std::initializer_list<QWidget*>{now_, byClocks_, byStart_, byEvents_})
        form->addRow(row);
    form->addRow(byOffset_, offset_);
    form->addRow(removed_);
    form->addRow(buttons);
    const auto check = [this, buttons] {
        buttons->button(QDialogButtonBox::Ok)
            ->setEnabled(!byOffset_->isChecked() || parseDuration(offset_->text().toStdString()));
    };
    connect(offset_, &QLineEdit::textEdited, byOffset_, &QRadioButton::click);
    connect(offset_, &QLineEdit::textChanged, this, check);
    connect(byOffset_, &QRadioButton::toggled, this, check);
    connect(file_, &QComboBox::currentIndexChanged, this, &LineUpDialog::showFile);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    showFile();
}

void LineUpDialog::showFile() {
    const Trace& trace = traceOfAdded(desk_, file_->currentIndex());
    now_->setText(qt("Its times are " + sayAlignment(trace) + '.'));
    offset_->setText(qt(Clock().exactDuration(trace.machine.fileOffset)));
    (picked_                                     ? byEvents_
     : desk_.added[file_->currentIndex()].offset ? byOffset_
                                                 : byClocks_)
        ->setChecked(true);
}

std::vector<TraceFile> LineUpDialog::files() const {
    if (picked_ && byEvents_->isChecked())
        return *picked_;
    std::vector<TraceFile> files = desk_.added;
    const auto file = files.begin() + file_->currentIndex();
    const Trace& trace = traceOfAdded(desk_, file_->currentIndex());
    file->isPicked = false;
    file->offset.reset();
    if (byOffset_->isChecked())
        file->offset = parseDuration(offset_->text().toStdString());
    else if (byStart_->isChecked())
        file->offset = shifted(trace.machine.fileOffset, trace.timelineStart() - trace.times.start);
    else if (removed_->isChecked())
        files.erase(file);
    return files;
}

} // namespace

std::optional<std::vector<TraceFile>> linedUpBySelection(const Desk& desk) {
    const auto timeOf = [](const Session& session) {
        const auto& item = session.selection.item();
        return item ? std::optional(session.trace().events.time(item->event)) : std::nullopt;
    };
    for (const std::unique_ptr<Session>& other : desk.sessions()) {
        // The later file moves.
        const auto [fixed, moved] =
            std::minmax({&desk.current(), other.get()},
                        [](const Session* one, const Session* next) { return one->machine < next->machine; });
        const Machine& machine = moved->trace().machine;
        const std::optional<Timestamp> to = timeOf(*fixed);
        const std::optional<Timestamp> from = timeOf(*moved);
        if (!to || !from || machine.file == fixed->trace().machine.file)
            continue;
        std::vector<TraceFile> files = desk.added;
        files[machine.file - 1].offset = shifted(machine.fileOffset, *to - *from);
        files[machine.file - 1].isPicked = true;
        return files;
    }
    return std::nullopt;
}

void askToLineUp(QWidget* parent, const Desk& desk, const std::function<void(std::vector<TraceFile>)>& take) {
    auto* dialog = new LineUpDialog(parent, desk);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(&desk, &QObject::destroyed, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &desk, [dialog, take] { take(dialog->files()); });
    dialog->open();
}

} // namespace wakeline
