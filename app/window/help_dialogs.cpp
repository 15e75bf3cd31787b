#include "app/window/help_dialogs.h"

#include "views/common/article.h"

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>

namespace wakeline {
namespace {

/// From the menu itself, so that the list is never out of date.
void listKeys(const QMenu& menu, Article& article) {
    const auto plain = [](QString text) { return text.remove('&').remove(QChar(0x2026)); };
    Properties keys;
    for (const QAction* action : menu.actions()) {
        if (!action->shortcuts().isEmpty())
            keys.emplace_back(action->shortcut().toString(QKeySequence::NativeText), plain(action->text()));
    }
    article.heading(plain(menu.title()));
    article.properties(keys);
}

} // namespace

void showKeys(QMenuBar* menus) {
    const Theme& theme = Theme::of(menus->palette());
    std::array<Article, 3> columns{Article(theme), Article(theme), Article(theme)};
    columns[0].heading("Mouse");
    columns[0].properties({{"Click", "Select; on a name, the track"},
                           {"Drag", "Select an area; on the ruler, a time"},
                           {"Drag a name", "Move the track; its edges resize"},
                           {"Double click", "Fit"},
                           {"Ctrl+wheel", "Zoom"},
                           {"Shift+wheel", "Pan"},
                           {"Middle drag", "Pan and scroll"},
                           {"Right click", "Pin, hide, overlay, narrow"}});
    // File, View, Tracks, Navigate and Analyze, in columns of about one length.
    constexpr std::array<std::size_t, 5> columnOfMenu{2, 0, 0, 1, 2};
    for (std::size_t menu = 0; menu < columnOfMenu.size(); ++menu)
        listKeys(*menus->actions().at(static_cast<qsizetype>(menu))->menu(), columns[columnOfMenu[menu]]);
    columns[1].heading("In the search box and the tables");
    columns[1].properties({{"Enter, Shift+Enter", "Next and previous hit"},
                           {"Up, Down", "Earlier searches"},
                           {"Ctrl+Space", "Complete a name"},
                           {"Ctrl+C", "Copy rows or text"},
                           {"Menu key", "Sort, plot, narrow"},
                           {"Esc", "Leave, or select nothing"}});

    auto* dialog = new QDialog(menus->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Keys and Mouse");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QGridLayout(dialog);
    layout->setContentsMargins(20, 16, 20, 12);
    layout->setHorizontalSpacing(32);
    for (int column = 0; column < 3; ++column)
        layout->addWidget(new QLabel(columns[static_cast<std::size_t>(column)].html()), 0, column,
                          Qt::AlignTop);
    layout->addWidget(buttons, 1, 0, 1, 3);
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
