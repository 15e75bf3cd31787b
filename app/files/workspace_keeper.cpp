#include "app/files/workspace_keeper.h"

#include "app/files/output_file.h"

#include <QLockFile>
#include <QRegularExpression>
#include <QScopedValueRollback>

namespace wakeline {

WorkspaceKeeper::WorkspaceKeeper(Session& session, const QString& folder)
    : session_(session), folder_(folder),
      path_(folder_.filePath(
          QStringLiteral("%1_%2.json").arg(session.trace().times.start).arg(session.trace().times.end))),
      saved_(Workspace::of(session)) {
    constexpr int savingIntervalMs = 3000;
    connect(&timer_, &QTimer::timeout, this, [this] { save(false); });
    timer_.start(savingIntervalMs);
    // At once, since the user cannot make them again from memory, and the process may be killed.
    connect(&session.bookmarks, &Bookmarks::changed, this, [this] { save(false); });
}

WorkspaceKeeper::~WorkspaceKeeper() {
    blockSignals(true);
    save(true);
}

QStringList WorkspaceKeeper::findFiles() {
    const Timestamp start = session_.trace().times.start;
    // Files named START-END-EVENTS.json are older, and each part has one of its own.
    const QRegularExpression name(QStringLiteral("^%1[_-](-?[0-9]+)(-[0-9]+)?[.]json$").arg(start));
    QStringList older;
    Timestamp latestEnd = start;
    for (const QString& file :
         folder_.entryList({QStringLiteral("%1*.json").arg(start)}, QDir::Files, QDir::Time)) {
        const QRegularExpressionMatch match = name.match(file);
        const Timestamp end = match.captured(1).toLongLong();
        if (!match.hasMatch() || !Workspace::Capture{0, {start, end}}.isIn(session_.trace()))
            continue;
        if (match.hasCaptured(2))
            older << folder_.filePath(file);
        else if (end >= latestEnd)
            std::tie(latestEnd, path_) = std::pair(end, folder_.filePath(file));
    }
    return QFileInfo::exists(path_) ? QStringList{path_} : older;
}

QString WorkspaceKeeper::restore() {
    try {
        const QScopedValueRollback restoring(maySave_, false);
        QString notes;
        for (const QStringList files = findFiles(); const QString& file : files) {
            Workspace kept = Workspace::read(QFile::encodeName(file).toStdString());
            kept.capture.times = session_.trace().times; // a longer copy of the trace may have written it
            if (file == files.first())
                notes = kept.applyTo(session_);
            session_.bookmarks.add(kept.bookmarks);
            if (file == path_)
                inFile_ = kept.bookmarks;
        }
        saved_ = Workspace::of(session_);
        return notes;
    } catch (const Error& error) {
        maySave_ = false;
        return error.what() + QStringLiteral(" What you set up now will not be remembered.");
    }
}

void WorkspaceKeeper::mergeBookmarks() {
    const std::vector<Bookmark> theirs = Workspace::read(QFile::encodeName(path_).toStdString()).bookmarks;
    const auto holds = [](const std::vector<Bookmark>& list, const Bookmark& one) {
        return std::ranges::count(list, one) != 0;
    };
    std::vector<Bookmark> merged = session_.bookmarks.list();
    std::erase_if(merged, [&](const Bookmark& one) { return holds(inFile_, one) && !holds(theirs, one); });
    for (const Bookmark& one : theirs) {
        if (!holds(inFile_, one) && !holds(merged, one))
            merged.push_back(one);
    }
    if (merged != session_.bookmarks.list())
        session_.bookmarks.set(std::move(merged));
}

void WorkspaceKeeper::save(bool evenForTheView) {
    constexpr int patienceMs = 2000;
    if (!maySave_)
        return;
    try {
        const Workspace now = Workspace::of(session_);
        Workspace before = saved_;
        if (!evenForTheView) // writing waits for the disk, which must not interrupt a zoom or a drag
            std::tie(before.view, before.top, before.selection) = std::tie(now.view, now.top, now.selection);
        if (before.json() == now.json())
            return;
        const QScopedValueRollback saving(maySave_, false);
        folder_.mkpath(".");
        QLockFile lock(path_ + ".lock");
        lock.tryLock(patienceMs); // without it, saving is still better than not
        if (QFileInfo::exists(path_))
            mergeBookmarks();
        saved_ = Workspace::of(session_);
        writeOutput(QFile::encodeName(path_).toStdString(), {session_.trace().path},
                    [&](const ByteSink& sink) { sink(saved_.json()); });
        inFile_ = saved_.bookmarks;
    } catch (const std::exception& error) {
        maySave_ = false;
        emit failed(
            error.what() +
            QStringLiteral(" Bookmarks and the view will not be remembered; use File > Save Workspace."));
    }
}

} // namespace wakeline
