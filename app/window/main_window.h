#pragma once

#include "app/files/opened_file.h"
#include "app/files/settings.h"
#include "app/files/time_arguments.h"
#include "app/files/trace_request.h"
#include "app/files/workspace.h"
#include "app/record/recording_plan.h"
#include "app/window/file_saver.h"
#include "app/window/menus.h"
#include "model/export/export.h"
#include "views/common/background_task.h"
#include "views/session/session.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;

namespace wakeline {

class Banner;
class LoadingScreen;
class RecordDialog;
class WorkspaceKeeper;

/// Opens traces in the background, and shows one of three screens: welcome, progress or the trace.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `threads` is as for Job. Without `settings`, the window remembers nothing.
    MainWindow(unsigned threads, Settings* settings, CachePolicy cache = {});
    ~MainWindow() override;

    /// What the command line asks of the first view.
    struct Opening {
        TimeArguments range;
        std::string filter;
        std::string workspace;
        /// What the user had set up before the timeline's traces changed.
        std::optional<Workspace> carried = {};
        /// No workspace adds to the traces that were asked for, even if they are none.
        bool keepsTraces = false;
    };

    /// The open trace stays if this fails or is cancelled.
    void open(const std::string& path) {
        symbolFolder_.clear();
        open(startLoad({path}), {});
    }
    void open(const std::shared_ptr<TraceLoad>& load, const Opening& opening) {
        await(load, showing(opening), true);
    }
    void openSample();
    void reload();
    /// Asks which part of the open trace's file to load in its place.
    void offerPart();
    void closeTrace();
    void showOpenDialog();
    /// Loads the timeline again, with that file beside the others.
    void addTrace(const std::string& path);
    void showAddDialog();
    void showLineUpDialog();
    /// Moves an added trace, so that the events that are selected on two machines coincide.
    void lineUpSelection();
    RecordDialog* showRecordDialog();
    /// One click can then record that trace again, with more events.
    void noteRecording(const RecordRequest& request) { recordings_[request.output] = request; }
    /// Loads a second trace, and shows the comparison.
    void compareWith(const std::string& path);
    /// Asks where the recorded programs are, and loads the trace again with their symbols.
    void showSymbolsDialog();
    void showWorkspaceDialog();
    /// It first loads the traces that the workspace puts beside the open one.
    void useWorkspace(const std::string& path);
    [[nodiscard]] FileSaver& saver() { return saver_; }

    [[nodiscard]] const CachePolicy& cachePolicy() const { return cache_; }

    /// Of the trace's beginning while the rest loads. Null while no trace is open.
    [[nodiscard]] TraceView* traceView() const;
    /// The errors and warnings on show, if any.
    [[nodiscard]] QString message() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    using TakeTrace = std::function<void(const Machines&, const TraceRequest&)>;

    static constexpr const char* cannotReadAgain = "A trace that came through a pipe cannot be read again.";
    static QString fileNameOf(const std::string& path);
    static bool canReadAgain(const TraceRequest& request);
    static std::vector<TraceFile> withWholePaths(std::vector<TraceFile> files);

    [[nodiscard]] std::shared_ptr<TraceLoad> startLoad(TraceRequest request) const;
    /// Shows the progress of a load, and calls `take` when it is done. It may first ask which trace of an
    /// archive is meant, or offer to load a part.
    void await(const std::shared_ptr<TraceLoad>& load, const TakeTrace& take, bool showsBeginning = false);
    void askForMember(const QStringList& members, std::size_t file, const TraceRequest& request,
                      const TakeTrace& take, bool showsBeginning);
    void showBeginning(const std::shared_ptr<const Trace>& beginning);
    /// What shows a trace in place of the open one.
    TakeTrace showing(const Opening& opening);
    /// `added` is what a workspace will say is beside the first.
    void showTrace(const Machines& machines, const Opening& opening, std::vector<TraceFile> added);
    void showWarnings(const Machines& machines, const std::string& complaint);
    /// Those that the opening's workspace, or else the one that was kept, puts beside it.
    [[nodiscard]] std::vector<TraceFile> rememberedTraces(const Trace& first, const Opening& opening) const;
    /// Loads the first trace again with those beside it.
    void reloadWith(std::vector<TraceFile> files, Opening opening);
    void applyWorkspace(const std::string& path);
    void recordAgain(const Trace& trace, Lack lack);
    void offerPartOf(const TraceRequest& request, const TakeTrace& take);
    void connectSession(const Session& machine);
    /// Returns what there is to say of it.
    QString restoreFromSettings();
    void dropTraceView();
    /// Offers Reload if the file is no longer what was opened, and returns whether it did.
    bool noticeChangedFile(const QString& message);
    /// The trace if there is one, else the welcome screen.
    void showRestingScreen();
    void showScreen(QWidget* shown);
    /// In the status bar, for a while.
    void mention(const QString& message);
    void showPathInStatus();
    void showError(const QString& message);
    void chooseFile(const QString& title, const std::function<void(const std::string&)>& take);

    unsigned threads_;
    Settings* settings_;
    CachePolicy cache_;
    /// It vouches for the files of one recording, so it does not pass to the next that is opened.
    std::string symbolFolder_;
    BackgroundTask loadTask_;
    BackgroundTask beginningTask_{1};
    FileSaver saver_;
    /// The trace's own warnings have a banner to themselves, so that no other message takes their place.
    Banner* warnings_;
    Banner* banner_;
    QStackedWidget* screens_;
    LoadingScreen* loadingScreen_;
    QWidget* welcomeScreen_ = nullptr;
    TraceView* traceView_ = nullptr;
    QLabel* status_;
    MenuActions actions_;
    std::unique_ptr<WorkspaceKeeper> keeper_;
    /// For Reload.
    TraceRequest opened_;
    OpenedFile openedFile_;
    /// Shows the first trace alone, if those that a workspace puts beside it do not load.
    std::function<void()> showAlone_;
    /// By their files: those made since the program started.
    std::map<std::string, RecordRequest> recordings_;
};

} // namespace wakeline
