// The part of MainWindow that brings further traces: by recording one, or by adding one to the timeline.

#include "app/files/workspace_keeper.h"
#include "app/window/line_up_dialog.h"
#include "app/window/main_window.h"
#include "app/window/record_dialog.h"
#include "views/common/banner.h"
#include "views/common/wording.h"
#include "views/panels/trace_view.h"

#include <filesystem>

namespace wakeline {

std::vector<TraceFile> MainWindow::withWholePaths(std::vector<TraceFile> files) {
    for (TraceFile& file : files) {
        std::error_code ignored;
        file.path = file.path == "-" ? "/dev/stdin"
                                     : std::filesystem::absolute(file.path, ignored).lexically_normal();
    }
    return files;
}

std::vector<TraceFile> MainWindow::rememberedTraces(const Trace& first, const Opening& opening) const {
    try {
        if (!opening.workspace.empty())
            return Workspace::read(opening.workspace).addedTo(first);
    } catch (const Error&) {
        return {}; // applying it says what is wrong
    }
    return settings_ != nullptr ? WorkspaceKeeper::addedTo(first, settings_->workspaceFolder())
                                : std::vector<TraceFile>();
}

void MainWindow::reloadWith(std::vector<TraceFile> files, Opening opening) {
    if (!canReadAgain(opened_))
        return showError(cannotReadAgain);
    TraceRequest request = opened_;
    request.with = std::move(files);
    opening.keepsTraces = true;
    await(startLoad(request), [this, opening](const Machines& machines, const TraceRequest& loaded) mutable {
        if (traceView_ != nullptr) {
            traceView_->desk().added = withWholePaths(loaded.with); // it is saved as it goes
            if (opening.workspace.empty())
                opening.carried = Workspace::of(traceView_->desk());
        }
        const bool hasNewTrace = loaded.with.size() > opened_.with.size();
        showing(opening)(machines, loaded);
        if (Desk& desk = traceView_->desk(); hasNewTrace && opening.workspace.empty()) {
            desk.navigator.jumpTo(desk.navigator.bounds());
            emit desk.tracks.topRestored({desk.tracks.topLevel().front(), 0});
        }
    });
}

void MainWindow::showWorkspaceDialog() {
    chooseFile("Apply Workspace", [this](const std::string& path) { useWorkspace(path); });
}

void MainWindow::useWorkspace(const std::string& path) {
    const Opening opening{{}, {}, path};
    std::vector<TraceFile> files = rememberedTraces(traceView_->desk().first().trace(), opening);
    if (files.empty() || files == withWholePaths(opened_.with))
        applyWorkspace(path);
    else
        reloadWith(std::move(files), opening);
}

void MainWindow::addTrace(const std::string& path) {
    std::vector<TraceFile> files = opened_.with;
    files.push_back({path});
    reloadWith(std::move(files), {});
}

void MainWindow::showAddDialog() {
    chooseFile("Add a Trace", [this](const std::string& path) { addTrace(path); });
}

void MainWindow::showLineUpDialog() {
    if (opened_.with.empty())
        return mention("Add a trace first, with File > Add a Trace.");
    askToLineUp(this, traceView_->desk(),
                [this](std::vector<TraceFile> files) { reloadWith(std::move(files), {}); });
}

void MainWindow::lineUpSelection() {
    if (auto files = linedUpBySelection(traceView_->desk()))
        reloadWith(std::move(*files), {});
    else
        mention("Select an event of an added trace, and the one of another trace that happened at the same "
                "moment.");
}

RecordDialog* MainWindow::showRecordDialog() {
    auto* dialog = new RecordDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (settings_ != nullptr)
        dialog->setChoices(settings_->recording());
    connect(dialog, &RecordDialog::recorded, this,
            [this, dialog](const RecordRequest& request, const QString& notes) {
                if (settings_ != nullptr)
                    settings_->setRecording(dialog->choices());
                noteRecording(request);
                open(request.output);
                if (!notes.isEmpty())
                    banner_->display(Banner::Tone::Warning, notes);
            });
    dialog->open();
    return dialog;
}

void MainWindow::recordAgain(const Trace& trace, Lack lack) {
    RecordDialog* dialog = showRecordDialog();
    const Recorder recorder = trace.info().recorder;
    if (recorder == Recorder::Perfetto || recorder == Recorder::Atrace || lack == Lack::AppMarkers)
        return dialog->showAndroid();
    // Of any other trace it is not known where it was made, so the user has to say.
    const auto known = recordings_.find(trace.path);
    RecordRequest request = known != recordings_.end() ? known->second : dialog->request();
    request.addEventsFor(lack);
    dialog->setRequest(request);
    if (known != recordings_.end())
        dialog->start();
}

} // namespace wakeline
