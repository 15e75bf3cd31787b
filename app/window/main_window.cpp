#include "app/window/main_window.h"

#include "app/output_file.h"
#include "app/window/export_dialog.h"
#include "app/window/welcome_page.h"
#include "model/text.h"
#include "views/timeline/timeline_view.h"
#include "views/trace_view.h"
#include "views/widgets/banner.h"
#include "views/widgets/plain_label.h"
#include "views/widgets/task_progress.h"
#include "views/wording.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QScreen>
#include <QShortcut>
#include <QStackedWidget>
#include <QStandardPaths>
#include <QStatusBar>

namespace wakeline {
namespace {

QString fileNameOf(const std::string& path) {
    return QFileInfo(qt(path)).fileName();
}

QString droppedFile(const QDropEvent& event) {
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.isEmpty() ? QString() : urls.first().toLocalFile();
}

/// The trace's first warning in full, and how many more there are.
QString warningsOf(const Trace& trace) {
    std::vector<Diagnostic> warnings = trace.diagnostics.list();
    std::erase_if(warnings, [](const Diagnostic& one) { return !one.isWarning; });
    if (warnings.size() <= 1)
        return warnings.empty() ? QString() : qt(warnings.front().message);
    return qt(warnings.front().message + " (" + counted(warnings.size() - 1, "more warning") + ")");
}

} // namespace

MainWindow::MainWindow(unsigned threads, Settings* settings)
    : threads_(threads), settings_(settings), loadTask_(threads), exportTask_(threads), banner_(new Banner),
      pages_(new QStackedWidget), loadingLabel_(plainLabel()), loadingPage_(makeLoadingPage()),
      status_(plainLabel({}, QPalette::PlaceholderText)), actions_(buildMenus(*this, settings)) {
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(banner_);
    layout->addWidget(pages_, 1);
    pages_->addWidget(loadingPage_);
    setCentralWidget(centre);
    setAcceptDrops(true);

    auto* exportProgress = new TaskProgress(exportTask_);
    exportProgress->setObjectName("exportProgress");
    status_->setObjectName("status");
    status_->setIndent(8);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(status_, 2);
    statusBar()->addPermanentWidget(exportProgress, 1);

    connect(exportProgress, &TaskProgress::cancelled, this,
            [this] { status_->setText("The export was cancelled. No file was written."); });
    connect(&exportTask_, &BackgroundTask::failed, this, [this](const QString& message) {
        status_->setText("The export failed. No file was written.");
        showError(message);
    });
    connect(&loadTask_, &BackgroundTask::failed, this, [this](const QString& message) {
        showRestingPage();
        showError(message);
    });
    connect(banner_, &Banner::actionTriggered, this, [this] { traceView_->showTab(TraceView::Tab::Health); });

    if (settings == nullptr || !restoreGeometry(settings->windowGeometry()))
        resize(QSize(1600, 1000).boundedTo(screen()->availableSize() * 0.92));
    // Queued, so that a window that is about to open a file never builds the welcome page.
    QMetaObject::invokeMethod(
        this,
        [this] {
            if (!loadTask_.isRunning() && traceView_ == nullptr)
                showRestingPage();
        },
        Qt::QueuedConnection);
}

QWidget* MainWindow::makeLoadingPage() {
    auto* page = new QWidget;
    auto* progress = new TaskProgress(loadTask_);
    progress->setObjectName("loadProgress");
    progress->setFixedWidth(460);
    connect(progress, &TaskProgress::cancelled, this, &MainWindow::showRestingPage);
    connect(new QShortcut(QKeySequence::Cancel, page), &QShortcut::activated, this, [this] {
        loadTask_.cancel();
        showRestingPage();
    });
    auto* layout = new QVBoxLayout(page);
    layout->addStretch();
    layout->addWidget(loadingLabel_, 0, Qt::AlignHCenter);
    layout->addWidget(progress, 0, Qt::AlignHCenter);
    layout->addStretch();
    return page;
}

QString MainWindow::message() const {
    return banner_->message();
}

void MainWindow::showError(const QString& message) {
    banner_->display(Banner::Tone::Error, message);
}

void MainWindow::showPage(QWidget* page) {
    pages_->setCurrentWidget(page);
    page->setFocus();
    for (QAction* action : actions_.needTrace)
        action->setEnabled(page == traceView_);
    setWindowTitle(traceView_ != nullptr
                       ? fileNameOf(traceView_->session().trace().path) + QStringLiteral(" – Wakeline")
                       : "Wakeline");
}

void MainWindow::showRestingPage() {
    if (traceView_ != nullptr)
        return showPage(traceView_);
    if (welcomePage_ != nullptr) // its list of recent files is out of date
        welcomePage_->deleteLater();
    auto* page = new WelcomePage(settings_ != nullptr ? settings_->recentFiles() : QStringList());
    connect(page, &WelcomePage::openDialogRequested, this, &MainWindow::showOpenDialog);
    connect(page, &WelcomePage::sampleRequested, this, &MainWindow::openSample);
    connect(page, &WelcomePage::fileRequested, this,
            [this](const QString& path) { open(QFile::encodeName(path).toStdString()); });
    pages_->addWidget(welcomePage_ = page);
    showPage(page);
}

void MainWindow::open(const std::shared_ptr<TraceLoad>& load, const TimeWindow& window) {
    loadTask_.start([load](Job&) { return load->wait(); },
                    [this, window](const std::shared_ptr<const Trace>& trace) { showTrace(trace, window); },
                    load->job());
    banner_->hide();
    loadingLabel_->setText("Opening " + fileNameOf(load->path()) + QStringLiteral("…"));
    showPage(loadingPage_);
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
        exportFolder_ = exportFolder_.isEmpty() ? QDir::homePath() : exportFolder_;
        open(path);
    } catch (const Error& error) {
        showError(error.what());
    }
}

void MainWindow::showTrace(const std::shared_ptr<const Trace>& trace, const TimeWindow& window) {
    delete traceView_;
    const std::string complaint = window.complaint(*trace);
    traceView_ = new TraceView(trace, threads_, complaint.empty() ? window.resolve(*trace) : TimeRange());
    traceView_->timeline().addActions(actions_.onTimeline);
    const Session* session = &traceView_->session();
    connect(session, &Session::failed, this, &MainWindow::showError);
    connect(session, &Session::reported, status_, &QLabel::setText);
    connect(session, &Session::otherTraceRequested, this,
            [this] { chooseTrace("Compare With", [this](const std::string& path) { compareWith(path); }); });
    connect(session, &Session::exportRequested, this, [this](const QString& name, const TableWriter& writer) {
        chooseOutput("Export as CSV", '-' + name + ".csv",
                     [this, writer](const QString& path) { startExport(writer, path); });
    });
    if (const QString warnings = (qt(complaint) + ' ' + warningsOf(*trace)).trimmed(); !warnings.isEmpty())
        banner_->display(Banner::Tone::Warning, warnings, "Details");
    pages_->addWidget(traceView_);
    showPage(traceView_);

    const QString path = QFileInfo(qt(trace->path)).absoluteFilePath();
    if (!exportTask_.isRunning())
        status_->setText(path);
    if (settings_ != nullptr)
        settings_->addRecentFile(path);
}

void MainWindow::closeTrace() {
    delete std::exchange(traceView_, nullptr);
    banner_->hide();
    status_->clear();
    showRestingPage();
}

void MainWindow::compareWith(const std::string& path) {
    const auto load = std::make_shared<TraceLoad>(path, threads_);
    loadTask_.start([load](Job&) { return load->wait(); },
                    [this](const std::shared_ptr<const Trace>& trace) {
                        showRestingPage();
                        traceView_->session().setOtherTrace(trace);
                        traceView_->showTab(TraceView::Tab::Compare);
                    },
                    load->job());
    loadingLabel_->setText("Opening " + fileNameOf(path) + QStringLiteral("…"));
    showPage(loadingPage_);
}

void MainWindow::showOpenDialog() {
    chooseTrace("Open a Trace", [this](const std::string& path) { open(path); });
}

void MainWindow::chooseTrace(const QString& title, const std::function<void(const std::string&)>& take) {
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

QString MainWindow::outputFolder() const {
    const QFileInfo traceFolder(QFileInfo(qt(traceView_->session().trace().path)).absolutePath());
    return !exportFolder_.isEmpty()   ? exportFolder_
           : traceFolder.isWritable() ? traceFolder.filePath()
                                      : QDir::homePath();
}

void MainWindow::chooseOutput(const QString& title, const QString& ending,
                              const std::function<void(const QString&)>& take) {
    auto* dialog = new QFileDialog(this, title, outputFolder());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(QFileInfo(qt(traceView_->session().trace().path)).completeBaseName() + ending);
    connect(dialog, &QFileDialog::fileSelected, traceView_, take);
    dialog->open();
}

void MainWindow::showExportDialog() {
    auto* dialog = new ExportDialog(traceView_->session(), outputFolder(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, traceView_, [this, dialog] {
        startExport([trace = traceView_->session().sharedTrace(), request = dialog->request()](
                        const ByteSink& sink, Job& job) { return exportCsv(*trace, request, sink, job); },
                    dialog->path());
    });
    dialog->open();
}

void MainWindow::startExport(const TableWriter& writer, const QString& path) {
    if (exportTask_.isRunning())
        return showError("An export is still running. Wait for it, or cancel it first.");
    status_->setText("Exporting to " + path + QStringLiteral("…"));
    exportTask_.start(
        [trace = traceView_->session().sharedTrace(), writer,
         file = QFile::encodeName(path).toStdString()](Job& job) {
            std::uint64_t rows = 0;
            writeOutput(file, trace->path, [&](const ByteSink& sink) {
                rows = writer(sink, job);
                job.throwIfCancelled();
            });
            return rows;
        },
        [this, path](std::uint64_t rows) {
            exportFolder_ = QFileInfo(path).path();
            status_->setText("Exported " + qt(counted(rows, "row")) + " to " + path);
        });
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
    if (settings_ != nullptr)
        settings_->setWindowGeometry(saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace wakeline
