#pragma once

#include "views/background_task.h"
#include "views/session.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace wakeline {

/// Searches as the user types, shows hits while they stream in, and steps through them.
class SearchBar : public QWidget {
    Q_OBJECT

public:
    explicit SearchBar(Session& session, QWidget* parent = nullptr);

    void activate();
    /// To the next hit after the selection, or the previous. It wraps around.
    void step(int direction);

signals:
    /// The user pressed Escape, and the focus should go back.
    void dismissed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restart();
    void publish();
    void updateStatus();

    Session& session_;
    QLineEdit* text_;
    QComboBox* scope_;
    QLabel* status_;
    QToolButton* stop_;
    QTimer typingTimer_;
    QTimer streamTimer_;
    BackgroundTask task_;
    std::shared_ptr<HitSet> hits_;
    bool isComplete_ = false;
    /// A step that was asked for before its hit was found.
    int pendingStep_ = 0;
};

} // namespace wakeline
