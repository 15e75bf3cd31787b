#pragma once

#include "app/files/workspace.h"

#include <QDir>
#include <QTimer>

namespace wakeline {

/// Restores what the user had set up on this capture before, and keeps it saved. It must go before the
/// desk does.
///
/// A file is named by the capture's first and last time, which a part shares with the whole. A trace that has
/// grown keeps the file of what it was. Windows on one capture share the file, and merge their bookmarks.
class WorkspaceKeeper : public QObject {
    Q_OBJECT

public:
    WorkspaceKeeper(Desk& desk, const QString& folder);
    ~WorkspaceKeeper() override;

    /// The traces that were last beside this one.
    static std::vector<TraceFile> addedTo(const Trace& first, const QString& folder);
    /// Returns what there is to say of it. A file that cannot be read is never overwritten.
    QString restore();

signals:
    void failed(const QString& message);

private:
    void save(bool evenForTheView);
    /// Takes over what another window has added to the file, and removed from it.
    void mergeBookmarks();

    Desk& desk_;
    const Trace& trace_;
    QDir folder_;
    QString path_;
    QTimer timer_;
    /// The desk when it was last restored or saved.
    Workspace saved_;
    /// The file's bookmarks when this window last read or wrote it.
    std::vector<Bookmark> inFile_;
    bool maySave_ = true;
};

} // namespace wakeline
