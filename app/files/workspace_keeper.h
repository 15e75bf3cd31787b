#pragma once

#include "app/files/view_state.h"

#include <QTimer>

namespace wakeline {

/// Restores what the user had set up on this capture before, and keeps it saved. It must go before the view
/// does.
class WorkspaceKeeper : public QObject {
    Q_OBJECT

public:
    WorkspaceKeeper(TraceView& view, const QString& folder);
    ~WorkspaceKeeper() override;

    /// Returns what there is to say of it. A file that cannot be read is never overwritten.
    QString restore();

signals:
    void failed(const QString& message);

private:
    void save(bool evenForTheView);

    TraceView& view_;
    QString path_;
    QTimer timer_;
    /// What the file holds, or would.
    Workspace saved_;
    bool maySave_ = true;
};

} // namespace wakeline
