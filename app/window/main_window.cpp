#include "app/window/main_window.h"

#include "app/files/output_file.h"
#include "app/files/workspace_keeper.h"
#include "app/window/loading_screen.h"
#include "app/window/part_dialog.h"
#include "app/window/welcome_screen.h"
#include "model/base/text.h"
#include "parsers/open_trace.h"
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
#include <QInputDialog>
#include <QListView>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>
#include <QStandardPaths>
#include <QStatusBar>
#include <QTimer>

#include <variant>

namespace wakeline {
namespace {

QString fileNameOf(const std::string& path) {
    return QFileInfo(qt(path)).fileName();
}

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

std::shared_ptr<TraceLoad> MainWindow::startLoad(TraceRequest request) const {
    request.cache = cache_;
    request.symbolFolder = symbolFolder_;
    return TraceLoad::forWindow(std::move(request), threads_);
}

void MainWindow::await(const std::shared_ptr<TraceLoad>& load, const TakeTrace& take, bool showsBeginning) {
    symbolFolder_ = load->request().symbolFolder;
    showAlone_ = nullptr;
    using Outcome = std::variant<Machines, OutOfMemory, SeveralTraces>;
    loadTask_.start(
        [load](Job&) -> Outcome {
            try {
                return load->wait();
            } catch (const OutOfMemory& error) {
                return error;
            } catch (const SeveralTraces& error) {
                return error;
            }
        },
        [this, take, showsBeginning, request = load->request()](const Outcome& outcome) {
            if (const auto* machines = std::get_if<Machines>(&outcome)) {
                showAlone_ = nullptr;
                return take(*machines, request);
            }
            showRestingScreen();
            if (const auto* error = std::get_if<OutOfMemory>(&outcome))
                return banner_->display(Banner::Tone::Error, error->what(), QStringLiteral("Load a Part…"),
                                        [=, this] { offerPartOf(request, take); });
            const auto& several = std::get<SeveralTraces>(outcome);
            // A pipe cannot be read again, and a snapshot has nobody to ask.
            if (!canReadAgain(request) || testAttribute(Qt::WA_DontShowOnScreen))
                return banner_->display(Banner::Tone::Error, several.what());
            QStringList members;
            std::ranges::transform(several.members(), std::back_inserter(members), qt);
            askForMember(members, several.file, request, take, showsBeginning);
        },
        load->job());
    banner_->hide();
    loadingScreen_->reset(fileNameOf(load->request().path));
    showScreen(loadingScreen_);
    beginningTask_.cancel();
    if (showsBeginning && !testAttribute(Qt::WA_DontShowOnScreen))
        beginningTask_.start([load](Job& job) { return load->loadBeginning(job); },
                             [this](const std::shared_ptr<const Trace>& trace) { showBeginning(trace); });
}

void MainWindow::showBeginning(const std::shared_ptr<const Trace>& beginning) {
    if (beginning == nullptr)
        return;
    TraceView& view = loadingScreen_->showBeginning(beginning, threads_);
    view.timeline().addActions(actions_.onTimeline);
    if (settings_ != nullptr)
        view.setPaneSizes(traceView_ != nullptr ? traceView_->paneSizes() : settings_->paneSizes());
    const auto putOff = [this] { mention("That has to wait until the whole trace is loaded."); };
    connect(&view.session(), &Session::exportRequested, this, putOff);
    connect(&view.session(), &Session::otherTraceRequested, this, putOff);
    connect(&view.session(), &Session::symbolsRequested, this, putOff);
    connect(&view.session(), &Session::reported, this, &MainWindow::mention);
    connect(&view.session(), &Session::failed, this, &MainWindow::mention);
    showScreen(loadingScreen_);
    setWindowTitle(fileNameOf(beginning->path) + QStringLiteral(" – Wakeline"));
}

void MainWindow::askForMember(const QStringList& members, std::size_t file, const TraceRequest& request,
                              const TakeTrace& take, bool showsBeginning) {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(fileNameOf(file == 0 ? request.path : request.with[file - 1].path));
    dialog->setLabelText("Which trace of this archive do you want to open?");
    dialog->setOption(QInputDialog::UseListViewForComboBoxItems);
    dialog->setComboBoxItems(members);
    dialog->setOkButtonText("Open");
    connect(dialog, &QInputDialog::textValueSelected, this, [=, this](const QString& member) {
        TraceRequest chosen = request;
        (file == 0 ? chosen.member : chosen.with[file - 1].member) = member.toStdString();
        await(startLoad(chosen), take, showsBeginning);
    });
    dialog->open();
    if (auto* list = dialog->findChild<QListView*>(QString(), Qt::FindDirectChildrenOnly))
        list->setCurrentIndex(list->model()->index(0, 0)); // or the first arrow key would do nothing
}

bool MainWindow::canReadAgain(const TraceRequest& request) {
    const auto isPipe = [](const std::string& path) {
        const QFileInfo file(qt(path));
        return path == "-" || (file.exists() && !file.isFile() && !file.isDir());
    };
    return !isPipe(request.path) && std::ranges::none_of(request.with, isPipe, &TraceFile::path);
}

void MainWindow::offerPart() {
    canReadAgain(opened_) ? offerPartOf(opened_, showing({})) : showError(cannotReadAgain);
}

void MainWindow::offerPartOf(const TraceRequest& request, const TakeTrace& take) {
    askForPart(this, [=, this](const TimeArguments& range) {
        await(startLoad({request.path, range, true, request.member, {}, {}, request.with}), take);
    });
}

MainWindow::TakeTrace MainWindow::showing(const Opening& opening) {
    return [this, asked = opening](const Machines& machines, const TraceRequest& request) {
        Opening opening = asked;
        opening.range = request.isPart ? request.range : opening.range;
        TraceRequest together = request;
        if (request.with.empty() && !opening.keepsTraces)
            together.with = rememberedTraces(*machines.front(), opening);
        const auto show = [=, this] {
            opened_ = request;
            showTrace(machines, opening,
                      canReadAgain(together) ? withWholePaths(together.with) : std::vector<TraceFile>());
        };
        if (together.with == request.with || !canReadAgain(together))
            return show();
        await(startLoad(together), showing(opening));
        showAlone_ = show;
    };
}

void MainWindow::openSample() {
    // The sample is compiled in, so that it is there wherever the program is. Readers need a real file.
    const QString folder =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/wakeline";
    const std::string path = QFile::encodeName(folder + "/demo.dat").toStdString();
    QFile sample(":/demo.dat");
    sample.open(QIODevice::ReadOnly);
    QDir().mkpath(folder);
    try {
        writeOutput(path, {}, [&](const ByteSink& sink) { sink(sample.readAll().toStdString()); });
        saver_.suggestFolder(QDir::homePath());
        open(path);
    } catch (const Error& error) {
        showError(error.what());
    }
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

void MainWindow::reload() {
    if (!canReadAgain(opened_))
        return showError(cannotReadAgain);
    open(startLoad(opened_), {});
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

void MainWindow::compareWith(const std::string& path) {
    await(startLoad({path}), [this](const Machines& machines, const TraceRequest&) {
        showRestingScreen();
        if (traceView_ == nullptr) // it was closed while the banner offered a part
            return;
        // Of several machines, that of the same name or else the first.
        Session& session = traceView_->session();
        const auto namesake = std::ranges::find(machines, session.trace().machine.name,
                                                [](const Shared<Trace>& one) { return one->machine.name; });
        session.setOtherTrace(namesake != machines.end() ? *namesake : machines.front());
        if (machines.size() > 1)
            mention(qt("This compares with " + titleOfTrace(*session.otherTrace()) + " alone."));
        traceView_->showPanel(comparePanel);
    });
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
