#include "app/window/main_window.h"

#include "app/files/workspace_keeper.h"
#include "app/window/loading_screen.h"
#include "app/window/welcome_screen.h"
#include "model/base/text.h"
#include "views/common/banner.h"
#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/search_bar.h"
#include "views/panels/trace_view.h"
#include "views/timeline/timeline_view.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTimer>

namespace wakeline {
namespace {

QString droppedFile(const QDropEvent& event) {
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.isEmpty() ? QString() : urls.first().toLocalFile();
}

/// The first warning in full, and how many more there are.
QString warningsOf(const Machines& machines) {
    std::vector<Diagnostic> warnings;
    for (const Shared<Trace>& trace : machines) {
        for (Diagnostic& one : trace->diagnostics.list()) {
            one.message.insert(0, machines.size() == 1 ? "" : trace->machine.name + ": ");
            warnings.push_back(std::move(one));
        }
    }
    std::erase_if(warnings, [](const Diagnostic& one) {
        return !one.isWarning && one.code != "no_wakeup_events";
    }); // that one makes waiting times too low
    if (const auto part = std::ranges::find(warnings, "partial_load", &Diagnostic::code);
        part != warnings.end())
        std::iter_swap(part, warnings.begin());
    if (warnings.size() <= 1)
        return warnings.empty() ? QString() : qt(warnings.front().message);
    return qt(warnings.front().message + " (" + counted(warnings.size() - 1, "more warning") + ")");
}

} // namespace

MainWindow::MainWindow(unsigned threads, Settings* settings, CachePolicy cache)
    : threads_(threads), settings_(settings), cache_(std::move(cache)), loadTask_(threads),
      saver_(this, threads), warnings_(new Banner), banner_(new Banner), screens_(new QStackedWidget),
      loadingScreen_(new LoadingScreen(loadTask_)), status_(plainLabel({}, QPalette::PlaceholderText)),
      actions_(buildMenus(*this, settings)) {
    warnings_->setObjectName("warnings");
    banner_->setObjectName("banner");
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    // In a holder, which goes while another trace's beginning is shown.
    auto* holder = new QVBoxLayout(new QWidget);
    holder->setContentsMargins({});
    holder->addWidget(warnings_);
    layout->addWidget(holder->parentWidget());
    layout->addWidget(banner_);
    layout->addWidget(screens_, 1);
    screens_->addWidget(loadingScreen_);
    setCentralWidget(centre);
    setAcceptDrops(true);

    auto* exportProgress = new TaskProgress(saver_.task());
    exportProgress->setObjectName("exportProgress");
    status_->setObjectName("status");
    status_->setIndent(8);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(status_, 2);
    statusBar()->addPermanentWidget(exportProgress, 1);

    connect(exportProgress, &TaskProgress::cancelled, this,
            [this] { status_->setText("The export was cancelled. No file was written."); });
    connect(&saver_, &FileSaver::reported, status_, &QLabel::setText);
    connect(&saver_, &FileSaver::failed, this, &MainWindow::showError);
    connect(loadingScreen_, &LoadingScreen::cancelled, this, &MainWindow::showRestingScreen);
    connect(&openedFile_, &OpenedFile::touched, this, [this] {
        noticeChangedFile(fileNameOf(opened_.path) + " has changed on disk since it was opened.");
    });
    connect(&loadTask_, &BackgroundTask::failed, this, [this](const QString& message) {
        showRestingScreen();
        showError(message);
    });

    constexpr QSize roomForFrame(8, 40);
    if (settings == nullptr || !restoreGeometry(settings->windowGeometry()))
        resize(QSize(1600, 1000).boundedTo(screen()->availableSize() - roomForFrame));
    // Queued, so that a window that is about to open a file never builds the welcome screen.
    QMetaObject::invokeMethod(
        this,
        [this] {
            if (!loadTask_.isRunning() && traceView_ == nullptr)
                showRestingScreen();
        },
        Qt::QueuedConnection);
}

QString MainWindow::fileNameOf(const std::string& path) {
    return QFileInfo(qt(path)).fileName();
}

MainWindow::~MainWindow() {
    dropTraceView();
}

TraceView* MainWindow::traceView() const {
    return loadingScreen_->beginning() != nullptr ? loadingScreen_->beginning() : traceView_;
}

QString MainWindow::message() const {
    return (warnings_->message() + ' ' + banner_->message()).trimmed();
}

void MainWindow::mention(const QString& message) {
    constexpr int readingTimeMs = 8000;
    status_->setText(message);
    QTimer::singleShot(readingTimeMs, this, [this, message] {
        if (status_->text() == message)
            showPathInStatus();
    });
}

void MainWindow::showPathInStatus() {
    status_->setText(opened_.path == "-" ? "standard input" : openedFile_.path());
}

void MainWindow::showError(const QString& message) {
    if (!noticeChangedFile(message))
        banner_->display(Banner::Tone::Error, message);
}

bool MainWindow::noticeChangedFile(const QString& message) {
    if (!openedFile_.hasChanged())
        return false;
    banner_->display(Banner::Tone::Warning, message, "Reload", [this] { reload(); });
    return true;
}

void MainWindow::showScreen(QWidget* shown) {
    screens_->setCurrentWidget(shown);
    if (shown != loadingScreen_) {
        beginningTask_.cancel();
        loadingScreen_->reset();
    }
    shown->setFocus();
    for (QAction* action : actions_.needTrace)
        action->setEnabled(shown == traceView_ || loadingScreen_->beginning() != nullptr);
    for (QAction* action : actions_.needWholeTrace)
        action->setEnabled(shown == traceView_);
    warnings_->parentWidget()->setVisible(loadingScreen_->beginning() == nullptr);
    setWindowTitle(
        traceView_ != nullptr
            ? fileNameOf(opened_.path) + (opened_.member.empty() ? "" : ": " + qt(opened_.member)) +
                  (opened_.with.empty() ? "" : qt(" and " + groupedNumber(opened_.with.size()) + " more")) +
                  QStringLiteral(" – Wakeline")
            : "Wakeline");
}

void MainWindow::showRestingScreen() {
    if (showAlone_)
        return std::exchange(showAlone_, nullptr)();
    if (traceView_ != nullptr)
        return showScreen(traceView_);
    if (welcomeScreen_ != nullptr) // its list of recent files is out of date
        welcomeScreen_->deleteLater();
    auto* shown = new WelcomeScreen(settings_ != nullptr ? settings_->recentFiles() : QStringList());
    connect(shown, &WelcomeScreen::openDialogRequested, this, &MainWindow::showOpenDialog);
    connect(shown, &WelcomeScreen::recordingRequested, this, &MainWindow::showRecordDialog);
    connect(shown, &WelcomeScreen::sampleRequested, this, &MainWindow::openSample);
    connect(shown, &WelcomeScreen::fileRequested, this,
            [this](const QString& path) { open(QFile::encodeName(path).toStdString()); });
    screens_->addWidget(welcomeScreen_ = shown);
    showScreen(shown);
}

void MainWindow::showWarnings(const Machines& machines, const std::string& complaint) {
    if (const QString warnings = (qt(complaint) + ' ' + warningsOf(machines)).simplified();
        !warnings.isEmpty())
        warnings_->display(Banner::Tone::Warning, warnings, "Details",
                           [this] { traceView_->showPanel(healthPanel); });
    if (const std::string apart = sayIfApart(machines); !apart.empty())
        banner_->display(Banner::Tone::Warning, qt(apart),
                         opened_.with.empty() ? QString() : QStringLiteral("Line Up…"),
                         [this] { showLineUpDialog(); });
}

void MainWindow::showTrace(const Machines& machines, const Opening& opening, std::vector<TraceFile> added) {
    const Shared<Trace>& trace = machines.front();
    dropTraceView();
    traceView_ = new TraceView(machines, threads_, screens_);
    traceView_->desk().added = std::move(added);
    traceView_->timeline().addActions(actions_.onTimeline);
    for (const std::unique_ptr<Session>& session : traceView_->desk().sessions())
        connectSession(*session);
    openedFile_.follow(qt(trace->path), settings_ != nullptr);
    const bool isInside = std::ranges::any_of(
        machines, [&](const Shared<Trace>& one) { return opening.range.complaint(*one).empty(); });
    const std::string complaint = isInside ? "" : opening.range.complaint(*trace);
    showWarnings(machines, complaint);
    if (const QString notes = restoreFromSettings(); !notes.isEmpty())
        banner_->display(Banner::Tone::Warning, notes);
    if (opening.carried)
        opening.carried->applyTo(traceView_->desk());
    if (!opening.workspace.empty())
        applyWorkspace(opening.workspace);
    if ((opening.range.from || opening.range.to) && complaint.empty())
        traceView_->showRange(opening.range.resolve(*trace));
    if (!opening.filter.empty())
        traceView_->session().search.set({opening.filter, true});
    QWidget* focused = loadingScreen_->carryOver(*traceView_);
    screens_->addWidget(traceView_);
    showScreen(traceView_);
    focused->setFocus();
    if (!saver_.task().isRunning())
        showPathInStatus();
}

void MainWindow::connectSession(const Session& machine) {
    const Session* session = &machine;
    connect(session, &Session::recordingRequested, this,
            [this, session](Lack lack) { recordAgain(session->trace(), lack); });
    connect(session, &Session::failed, this, &MainWindow::showError);
    connect(session, &Session::reported, this, &MainWindow::mention);
    connect(session, &Session::symbolsRequested, this, &MainWindow::showSymbolsDialog);
    connect(session, &Session::otherTraceRequested, this,
            [this] { chooseFile("Compare With", [this](const std::string& path) { compareWith(path); }); });
    connect(session, &Session::exportRequested, this, [this](const QString& name, const TableWriter& writer) {
        saver_.exportTable(*traceView_, name, writer);
    });
}

QString MainWindow::restoreFromSettings() {
    if (settings_ == nullptr)
        return {};
    if (openedFile_.canBeReadAgain())
        settings_->addRecentFile(openedFile_.path());
    traceView_->setPaneSizes(settings_->paneSizes());
    FilterEdit* box = &traceView_->searchBar().edit();
    box->setHistory(settings_->searchHistory());
    connect(box, &FilterEdit::historyChanged, this,
            [this, box] { settings_->setSearchHistory(box->history()); });
    keeper_ = std::make_unique<WorkspaceKeeper>(traceView_->desk(), settings_->workspaceFolder());
    connect(keeper_.get(), &WorkspaceKeeper::failed, this, &MainWindow::showError);
    return keeper_->restore();
}

void MainWindow::dropTraceView() {
    if (traceView_ != nullptr && settings_ != nullptr)
        settings_->setPaneSizes(traceView_->paneSizes());
    warnings_->hide();
    openedFile_.forget();
    keeper_.reset();
    delete std::exchange(traceView_, nullptr);
}

void MainWindow::showSymbolsDialog() {
    auto* dialog =
        new QFileDialog(this, "The Folder with the Recorded Programs and kallsyms",
                        symbolFolder_.empty() ? QFileInfo(openedFile_.path()).path() : qt(symbolFolder_));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        symbolFolder_ = QFile::encodeName(path).toStdString();
        reload();
    });
    dialog->open();
}

void MainWindow::applyWorkspace(const std::string& path) {
    try {
        if (const QString notes = Workspace::read(path).applyTo(traceView_->desk()); !notes.isEmpty())
            banner_->display(Banner::Tone::Warning, notes);
    } catch (const Error& error) {
        showError(error.what());
    }
}

void MainWindow::closeTrace() {
    dropTraceView();
    banner_->hide();
    status_->clear();
    showRestingScreen();
}

void MainWindow::showOpenDialog() {
    chooseFile("Open a Trace", [this](const std::string& path) { open(path); });
}

void MainWindow::chooseFile(const QString& title, const std::function<void(const std::string&)>& take) {
    const QStringList recent = settings_ != nullptr ? settings_->recentFiles() : QStringList();
    // No filter by name: a trace is recognised by its content.
    auto* dialog =
        new QFileDialog(this, title, recent.isEmpty() ? QString() : QFileInfo(recent.first()).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [take](const QString& path) { take(QFile::encodeName(path).toStdString()); });
    dialog->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    open(QFile::encodeName(droppedFile(*event)).toStdString());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (saver_.task().isRunning()) {
        QMessageBox question(QMessageBox::Question, "Quit",
                             "An export is still running. If you quit now, its file is not written.",
                             QMessageBox::NoButton, this);
        const QPushButton* quit = question.addButton("&Quit Anyway", QMessageBox::DestructiveRole);
        question.setDefaultButton(question.addButton("&Keep Exporting", QMessageBox::RejectRole));
        question.exec();
        if (question.clickedButton() != quit)
            return event->ignore();
    }
    if (settings_ != nullptr)
        settings_->setWindowGeometry(saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace wakeline
