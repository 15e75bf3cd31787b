// The part of MainWindow that waits for a load, and asks what that needs to know.

#include "app/files/output_file.h"
#include "app/window/loading_screen.h"
#include "app/window/main_window.h"
#include "app/window/part_dialog.h"
#include "parsers/open_trace.h"
#include "views/common/banner.h"
#include "views/common/wording.h"
#include "views/panels/trace_view.h"
#include "views/timeline/timeline_view.h"

#include <QDir>
#include <QInputDialog>
#include <QListView>
#include <QStandardPaths>

#include <variant>

namespace wakeline {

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

void MainWindow::reload() {
    if (!canReadAgain(opened_))
        return showError(cannotReadAgain);
    open(startLoad(opened_), {});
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

} // namespace wakeline
