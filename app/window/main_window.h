#pragma once

#include "app/files/opened_file.h"
#include "app/files/settings.h"
#include "app/files/time_arguments.h"
#include "app/files/trace_request.h"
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
    /// Loads a second trace, and shows the comparison.
    void compareWith(const std::string& path);
    /// Asks where the recorded programs are, and loads the trace again with their symbols.
    void showSymbolsDialog();
    void showWorkspaceDialog();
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
    using TakeTrace = std::function<void(const std::shared_ptr<const Trace>&, const TraceRequest&)>;

    [[nodiscard]] std::shared_ptr<TraceLoad> startLoad(TraceRequest request) const;
    /// Shows the progress of a load, and calls `take` when it is done. It may first ask which trace of an
    /// archive is meant, or offer to load a part.
    void await(const std::shared_ptr<TraceLoad>& load, const TakeTrace& take, bool showsBeginning = false);
    void askForMember(const QStringList& members, const TraceRequest& request, const TakeTrace& take,
                      bool showsBeginning);
    void showBeginning(const std::shared_ptr<const Trace>& beginning);
    /// What shows a trace in place of the open one.
    TakeTrace showing(const Opening& opening);
    void showTrace(const std::shared_ptr<const Trace>& trace, const Opening& opening);
    void offerPartOf(const TraceRequest& request, const TakeTrace& take);
    void connectSession();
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
};

} // namespace wakeline
