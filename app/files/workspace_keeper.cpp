#include "app/files/workspace_keeper.h"

#include "app/files/output_file.h"

#include <QLockFile>
#include <QRegularExpression>
#include <QScopedValueRollback>

namespace wakeline {

namespace {

/// Returns the capture's own file, and those to restore from, the latest first.
std::pair<QString, QStringList> findFiles(const Trace& trace, const QDir& folder) {
    QString path = folder.filePath(QStringLiteral("%1_%2.json").arg(trace.times.start).arg(trace.times.end));
    const Timestamp start = trace.times.start;
    // Files named START-END-EVENTS.json are older, and each part has one of its own.
    const QRegularExpression name(QStringLiteral("^%1[_-](-?[0-9]+)(-[0-9]+)?[.]json$").arg(start));
    QStringList older;
    Timestamp latestEnd = start;
    for (const QString& file :
         folder.entryList({QStringLiteral("%1*.json").arg(start)}, QDir::Files, QDir::Time)) {
        const QRegularExpressionMatch match = name.match(file);
        const Timestamp end = match.captured(1).toLongLong();
        if (!match.hasMatch() || !Workspace::Capture{0, {start, end}}.isIn(trace))
            continue;
        if (match.hasCaptured(2))
            older << folder.filePath(file);
        else if (end >= latestEnd)
            std::tie(latestEnd, path) = std::pair(end, folder.filePath(file));
    }
    if (const std::optional<TimeRange> all = trace.machine.timesOfFile; all && all->start != start) {
        for (const QString& file : folder.entryList(
                 {QStringLiteral("%1[_-]%2[.-]*").arg(all->start).arg(all->end)}, QDir::Files, QDir::Time)) {
            if (file.endsWith(".json"))
                older << folder.filePath(file);
        }
    }
    return {path, QFileInfo::exists(path) ? QStringList{path} : older};
}

} // namespace

WorkspaceKeeper::WorkspaceKeeper(Desk& desk, const QString& folder)
    : desk_(desk), trace_(desk.first().trace()), folder_(folder), saved_(Workspace::of(desk)) {
    constexpr int savingIntervalMs = 3000;
    connect(&timer_, &QTimer::timeout, this, [this] { save(false); });
    timer_.start(savingIntervalMs);
    // At once, since the user cannot make them again from memory, and the process may be killed.
    connect(&desk.bookmarks, &Bookmarks::changed, this, [this] { save(false); });
}

WorkspaceKeeper::~WorkspaceKeeper() {
    blockSignals(true);
    save(true);
}

std::vector<TraceFile> WorkspaceKeeper::addedTo(const Trace& first, const QString& folder) {
    try {
        const QStringList files = findFiles(first, folder).second;
        if (files.isEmpty())
            return {};
        Workspace kept = Workspace::read(QFile::encodeName(files.first()).toStdString());
        kept.capture.times = first.times;
        return kept.addedTo(first);
    } catch (const Error&) {
        return {}; // restore() says what is wrong
    }
}

QString WorkspaceKeeper::restore() {
    try {
        const QScopedValueRollback restoring(maySave_, false);
        QString notes;
        QStringList files;
        std::tie(path_, files) = findFiles(trace_, folder_);
        for (const QString& file : files) {
            Workspace kept = Workspace::read(QFile::encodeName(file).toStdString());
            kept.capture.times = trace_.times; // a longer copy of the trace may have written it
            if (file == files.first())
                notes = kept.applyTo(desk_);
            desk_.bookmarks.add(kept.bookmarks);
            if (file == path_)
                inFile_ = kept.bookmarks;
        }
        saved_ = Workspace::of(desk_);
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
    std::vector<Bookmark> merged = desk_.bookmarks.list();
    std::erase_if(merged, [&](const Bookmark& one) { return holds(inFile_, one) && !holds(theirs, one); });
    for (const Bookmark& one : theirs) {
        if (!holds(inFile_, one) && !holds(merged, one))
            merged.push_back(one);
    }
    if (merged != desk_.bookmarks.list())
        desk_.bookmarks.set(std::move(merged));
}

void WorkspaceKeeper::save(bool evenForTheView) {
    constexpr int patienceMs = 2000;
    if (!maySave_)
        return;
    try {
        const Workspace now = Workspace::of(desk_);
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
        saved_ = Workspace::of(desk_);
        writeOutput(QFile::encodeName(path_).toStdString(), {trace_.path},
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
