#include "views/common/task_progress.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

namespace wakeline {

TaskProgress::TaskProgress(BackgroundTask& task, QWidget* parent) : QWidget(parent) {
    auto* bar = new QProgressBar;
    auto* cancel = new QPushButton("Cancel");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(bar, 1);
    layout->addWidget(cancel);

    // Polling keeps workers from ever waiting for the GUI, and from flooding it.
    auto* timer = new QTimer(this);
    timer->setInterval(150);
    const auto refresh = [bar, &task] { bar->setValue(static_cast<int>(task.progress() * 100)); };
    connect(timer, &QTimer::timeout, this, refresh);
    connect(timer, &QTimer::timeout, this, &QWidget::show);
    connect(&task, &BackgroundTask::runningChanged, this, [=, this, &task] {
        task.isRunning() ? timer->start() : timer->stop();
        if (!task.isRunning())
            hide();
        refresh();
    });
    connect(cancel, &QPushButton::clicked, this, [this, &task] {
        task.cancel();
        emit cancelled();
    });
    hide();
}

} // namespace wakeline
