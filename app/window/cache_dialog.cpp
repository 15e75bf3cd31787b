#include "app/window/cache_dialog.h"

#include "views/common/background_task.h"
#include "views/common/plain_label.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFile>
#include <QPushButton>
#include <QVBoxLayout>

namespace wakeline {

void showCacheDialog(QWidget* parent, const CachePolicy& policy) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Index Cache");
    QLabel* label = plainLabel("Wakeline was started without the index cache.");
    label->setObjectName("cacheSize");
    label->setWordWrap(true);
    label->setMinimumWidth(label->fontMetrics().averageCharWidth() * 60);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* clear = buttons->addButton("C&lear", QDialogButtonBox::ActionRole);
    clear->setObjectName("clearCache");
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(label);
    layout->addWidget(buttons);

    const auto showSize = [=](std::uint64_t bytes) {
        const auto inWords = [&](std::uint64_t size) {
            return label->locale().formattedDataSize(static_cast<qint64>(size), 1);
        };
        label->setText(
            QStringLiteral("Wakeline keeps the indexes of large traces, so that they open again at once. "
                           "They take %1 of at most %2, in %3.\n\nClearing them loses no trace and no work.")
                .arg(inWords(bytes), inWords(policy.sizeLimit), QFile::decodeName(policy.folder.c_str())));
        clear->setEnabled(bytes != 0);
    };
    clear->setEnabled(false);
    if (!policy.folder.empty())
        showSize(CacheFolder(policy).size());
    // Deleting gigabytes takes a while.
    auto* task = new BackgroundTask(1, dialog);
    QObject::connect(clear, &QPushButton::clicked, dialog, [=] {
        clear->setEnabled(false);
        task->start(
            [folder = CacheFolder(policy)](Job&) {
                folder.clear();
                return folder.size();
            },
            showSize);
    });
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    buttons->button(QDialogButtonBox::Close)->setDefault(true);
    dialog->open();
}

} // namespace wakeline
