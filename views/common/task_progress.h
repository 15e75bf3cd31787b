#pragma once

#include "views/common/background_task.h"

#include <QWidget>

namespace wakeline {

/// A progress bar and a Cancel button for a task. It appears once the task has run long enough to need them.
class TaskProgress : public QWidget {
    Q_OBJECT

public:
    explicit TaskProgress(BackgroundTask& task, QWidget* parent = nullptr);

signals:
    void cancelled();
};

} // namespace wakeline
