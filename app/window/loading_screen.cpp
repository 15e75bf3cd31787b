#include "app/window/loading_screen.h"

#include "views/common/plain_label.h"
#include "views/common/task_progress.h"

#include <QShortcut>
#include <QVBoxLayout>

namespace wakeline {

LoadingScreen::LoadingScreen(BackgroundTask& task) : label_(plainLabel()) {
    auto* progress = new TaskProgress(task);
    progress->setObjectName("loadProgress");
    progress->setFixedWidth(460);
    connect(&task, &BackgroundTask::runningChanged, progress,
            &QWidget::show); // at once: the screen has nothing else
    connect(progress, &TaskProgress::cancelled, this, &LoadingScreen::cancelled);
    new QShortcut(QKeySequence::Cancel, this, this, [this, &task] {
        task.cancel();
        emit cancelled();
    });
    auto* layout = new QVBoxLayout(this);
    layout->addStretch();
    layout->addWidget(label_, 0, Qt::AlignHCenter);
    layout->addWidget(progress, 0, Qt::AlignHCenter);
    layout->addStretch();
}

void LoadingScreen::setFileName(const QString& name) {
    label_->setText("Opening " + name + QStringLiteral("…"));
}

} // namespace wakeline
