#include "app/window/help_dialogs.h"

#include "views/panels/fact_sheet.h"

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QMessageBox>

namespace wakeline {

void showKeys(QWidget* parent) {
    const Theme& theme = Theme::of(parent->palette());
    FactSheet left(theme);
    left.heading("Moving");
    left.facts({{"W, S, Ctrl+wheel", "zoom at the pointer"},
                {"A, D, Shift+wheel", "pan"},
                {"Middle drag, Shift+drag", "pan and scroll"},
                {"F, double click", "fit the window or the selection"},
                {"0", "show the whole trace"},
                {"Alt+Left", "go back"},
                {"M", "set or remove a bookmark"},
                {"[ and ]", "previous and next bookmark"}});
    left.heading("Tracks");
    left.facts({{"Click a name", "select a track; Ctrl adds"},
                {"P", "pin the selected tracks"},
                {"T", "filter tracks by name"},
                {"H", "hide threads that do not exist in view"}});

    FactSheet right(theme);
    right.heading("Selecting");
    right.facts({{"Click", "a slice, state, span or wakeup"},
                 {"Drag", "a window, or one of its edges"},
                 {", and .", "step along the track"},
                 {"Ctrl+C", "copy rows or text"},
                 {"Esc", "select nothing"}});
    right.heading("Searching and files");
    right.facts({{"/, Ctrl+F", "search"},
                 {"Enter, Shift+Enter", "next and previous hit"},
                 {"Ctrl+1 to Ctrl+4", "choose the lower panel"},
                 {"Ctrl+O, Ctrl+R", "open, reload"},
                 {"Ctrl+E", "export as CSV"}});

    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Keys and Mouse");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QGridLayout(dialog);
    layout->setContentsMargins(20, 16, 20, 12);
    layout->setHorizontalSpacing(32);
    layout->addWidget(new QLabel(left.html()), 0, 0, Qt::AlignTop);
    layout->addWidget(new QLabel(right.html()), 0, 1, Qt::AlignTop);
    layout->addWidget(buttons, 1, 0, 1, 2);
    dialog->show();
}

void showAbout(QWidget* parent) {
    QMessageBox::about(
        parent, "About Wakeline",
        "Wakeline " + QApplication::applicationVersion() +
            "\n\nA viewer for Linux scheduling traces.\n"
            "Free software under the GNU General Public License, version 3, with no warranty.");
}

} // namespace wakeline
