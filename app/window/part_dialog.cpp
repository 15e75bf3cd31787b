#include "app/window/part_dialog.h"

#include "views/common/plain_label.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace wakeline {

void askForPart(QWidget* parent, const std::function<void(const TimeArguments&)>& take) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Load a Part");
    auto* from = new QLineEdit("+0s");
    auto* to = new QLineEdit("+10s");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(dialog);
    form->addRow(plainLabel(
        "Times are seconds as the trace has them (164.6898), or offsets from its start (+200ms)."));
    form->addRow("&From", from);
    form->addRow("&To", to);
    form->addRow(buttons);
    const auto range = [from, to] {
        return TimeArguments{{TimeArgument::parse(from->text().trimmed().toStdString()),
                              TimeArgument::parse(to->text().trimmed().toStdString())}};
    };
    for (const QLineEdit* field : {from, to})
        QObject::connect(field, &QLineEdit::textChanged, dialog, [=] {
            buttons->button(QDialogButtonBox::Open)->setEnabled(range().from && range().to);
        });
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { take(range()); });
    dialog->open();
}

} // namespace wakeline
