#include "app/files/opened_file.h"

#include <QDateTime>

namespace wakeline {

OpenedFile::OpenedFile() {
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &OpenedFile::touched);
}

void OpenedFile::follow(const QString& path, bool watches) {
    forget();
    original_ = QFileInfo(QFileInfo(path).absoluteFilePath());
    original_.stat();
    if (watches && original_.isFile())
        watcher_.addPath(original_.filePath());
}

void OpenedFile::forget() {
    if (!watcher_.files().isEmpty())
        watcher_.removePaths(watcher_.files());
    original_ = {};
}

bool OpenedFile::hasChanged() const {
    const QFileInfo now(path());
    return original_.isFile() &&
           (now.size() != original_.size() || now.lastModified() != original_.lastModified());
}

} // namespace wakeline
