#pragma once

#include <QWidget>

namespace wakeline {

/// What the window offers while no trace is open.
class WelcomeScreen : public QWidget {
    Q_OBJECT

public:
    explicit WelcomeScreen(const QStringList& recentFiles, QWidget* parent = nullptr);

signals:
    void openDialogRequested();
    void recordingRequested();
    void sampleRequested();
    void fileRequested(const QString& path);
};

} // namespace wakeline
