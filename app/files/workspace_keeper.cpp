#include "app/files/workspace_keeper.h"

#include "app/files/output_file.h"

#include <QDir>
#include <QFileInfo>

namespace wakeline {

WorkspaceKeeper::WorkspaceKeeper(TraceView& view, const QString& folder)
    : view_(view), saved_(workspaceOf(view)) {
    constexpr int savingIntervalMs = 3000;
    const Workspace::Capture capture = Workspace::Capture::of(view.session().trace());
    path_ =
        folder +
        QStringLiteral("/%1-%2-%3.json").arg(capture.times.start).arg(capture.times.end).arg(capture.events);
    connect(&timer_, &QTimer::timeout, this, [this] { save(false); });
    timer_.start(savingIntervalMs);
}

WorkspaceKeeper::~WorkspaceKeeper() {
    blockSignals(true);
    save(true);
}

QString WorkspaceKeeper::restore() {
    if (!QFileInfo::exists(path_))
        return {};
    try {
        QString notes = applyWorkspace(Workspace::read(QFile::encodeName(path_).toStdString()), view_);
        saved_ = workspaceOf(view_);
        return notes;
    } catch (const Error& error) {
        maySave_ = false;
        return error.what() + QStringLiteral(" What you set up now will not be remembered.");
    }
}

void WorkspaceKeeper::save(bool evenForTheView) {
    try {
        const Workspace now = workspaceOf(view_);
        const std::string json = now.json();
        Workspace before = saved_;
        if (!evenForTheView) // writing waits for the disk, which must not interrupt a zoom
            before.view = now.view;
        if (!maySave_ || before.json() == json)
            return;
        saved_ = now;
        QDir().mkpath(QFileInfo(path_).path());
        writeOutput(QFile::encodeName(path_).toStdString(), {view_.session().trace().path},
                    [&](const ByteSink& sink) { sink(json); });
    } catch (const std::exception& error) {
        maySave_ = false;
        emit failed(
            error.what() +
            QStringLiteral(" Bookmarks and the view will not be remembered; use File > Save Workspace."));
    }
}

} // namespace wakeline
