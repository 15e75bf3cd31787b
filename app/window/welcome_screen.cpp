#include "app/window/welcome_screen.h"

#include "views/common/plain_label.h"
#include "views/common/wording.h"

#include <QApplication>
#include <QBoxLayout>
#include <QFileInfo>
#include <QPushButton>

namespace wakeline {
namespace {

constexpr int columnWidth = 600;

QLabel* heading(const QString& text, double scale) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    font.setPointSizeF(QFontInfo(font).pointSizeF() * scale);
    label->setFont(font);
    return label;
}

QLayout* titleRow() {
    auto* logo = new QLabel;
    logo->setPixmap(QApplication::windowIcon().pixmap(64, 64));
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(heading("Wakeline", 2.4));
    words->addWidget(plainLabel("See who ran where, and who had to wait.", QPalette::PlaceholderText));
    auto* row = new QHBoxLayout;
    row->setSpacing(16);
    row->addWidget(logo);
    row->addLayout(words, 1);
    return row;
}

} // namespace

WelcomeScreen::WelcomeScreen(const QStringList& recentFiles, QWidget* parent) : QWidget(parent) {
    auto* open = new QPushButton(QStringLiteral("Open a Trace…"));
    auto* record = named(new QPushButton(QStringLiteral("Record…")), "recordTrace");
    connect(record, &QPushButton::clicked, this, &WelcomeScreen::recordingRequested);
    auto* sample = new QPushButton("Open the Sample");
    sample->setObjectName("openSample");
    connect(open, &QPushButton::clicked, this, &WelcomeScreen::openDialogRequested);
    connect(sample, &QPushButton::clicked, this, &WelcomeScreen::sampleRequested);
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {open, record, sample}) {
        button->setMinimumSize(button->sizeHint() + QSize(30, 12));
        button->setAutoDefault(true);
        buttons->addWidget(button);
    }
    buttons->addSpacing(8);
    buttons->addWidget(plainLabel("or drop a trace here", QPalette::PlaceholderText), 1);

    auto* centre = new QWidget;
    centre->setMaximumWidth(columnWidth);
    auto* column = new QVBoxLayout(centre);
    column->addLayout(titleRow());
    column->addSpacing(20);
    column->addLayout(buttons);
    if (!recentFiles.isEmpty()) {
        column->addSpacing(20);
        column->addWidget(heading("Recent", 1));
    }
    for (const QString& path : recentFiles) {
        const QFileInfo file(path);
        auto* link = new QLabel(
            "<a href='open' style='text-decoration:none'>" + escaped(file.fileName()) + "</a> &nbsp; " +
            escaped(fontMetrics().elidedText(file.path(), Qt::ElideMiddle, columnWidth / 2)));
        link->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
        link->setAccessibleName(file.fileName());
        link->setForegroundRole(QPalette::PlaceholderText);
        connect(link, &QLabel::linkActivated, this, [this, path] { emit fileRequested(path); });
        column->addWidget(link);
    }

    auto* layout = new QHBoxLayout(this);
    layout->addStretch();
    layout->addWidget(centre, 1, Qt::AlignVCenter);
    layout->addStretch();
    setFocusProxy(open);
}

} // namespace wakeline
