#include "app/workspace/workspace_keeper.h"

#include "app/output_file.h"

#include <QDir>
#include <QFileInfo>

namespace wakeline {

WorkspaceKeeper::WorkspaceKeeper(TraceView& view, const QString& folder)
    : view_(view), saved_(workspaceOf(view).json()) {
    constexpr int savingIntervalMs = 3000;
    const Workspace::Capture capture = Workspace::Capture::of(view.session().trace());
    path_ =
        folder +
        QStringLiteral("/%1-%2-%3.json").arg(capture.times.start).arg(capture.times.end).arg(capture.events);
    connect(&timer_, &QTimer::timeout, this, &WorkspaceKeeper::save);
    timer_.start(savingIntervalMs);
}

WorkspaceKeeper::~WorkspaceKeeper() {
    blockSignals(true);
    save();
}

QString WorkspaceKeeper::restore() {
    if (!QFileInfo::exists(path_))
        return {};
    try {
        QString notes = applyWorkspace(Workspace::read(QFile::encodeName(path_).toStdString()), view_);
        saved_ = workspaceOf(view_).json();
        return notes;
    } catch (const Error& error) {
        maySave_ = false;
        return error.what() + QStringLiteral(" What you set up now will not be remembered.");
    }
}

void WorkspaceKeeper::save() {
    try {
        const std::string json = workspaceOf(view_).json();
        if (!maySave_ || std::exchange(saved_, json) == json)
            return;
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
