#pragma once

#include "views/common/background_task.h"

#include <QLabel>
#include <QWidget>

namespace wakeline {

/// What the window shows while a trace loads: its name, the progress and a way out.
class LoadingScreen : public QWidget {
    Q_OBJECT

public:
    explicit LoadingScreen(BackgroundTask& task);

    void setFileName(const QString& name);

signals:
    /// The task has been cancelled already.
    void cancelled();

private:
    QLabel* label_;
};

} // namespace wakeline
