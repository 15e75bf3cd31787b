#pragma once

#include <QFileInfo>
#include <QFileSystemWatcher>

namespace wakeline {

/// The open trace's file as it was when it was opened, to notice that it is no longer so.
class OpenedFile : public QObject {
    Q_OBJECT

public:
    OpenedFile();

    /// Only with `watches` is touched() emitted.
    void follow(const QString& path, bool watches);
    void forget();

    /// Absolute.
    [[nodiscard]] QString path() const { return original_.filePath(); }
    /// False for a pipe.
    [[nodiscard]] bool canBeReadAgain() const { return original_.isFile() || original_.isDir(); }
    [[nodiscard]] bool hasChanged() const;

signals:
    void touched();

private:
    QFileSystemWatcher watcher_;
    QFileInfo original_;
};

} // namespace wakeline
