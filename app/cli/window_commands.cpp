#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/files/image.h"
#include "app/files/output_file.h"
#include "app/files/workspace.h"
#include "app/window/appearance.h"
#include "app/window/main_window.h"
#include "model/cache/cached_load.h"
#include "model/filter/filter.h"
#include "views/panels/trace_view.h"

#include <QApplication>

namespace wakeline {
namespace {

/// A QApplication that sees none of the user's arguments, which are all Wakeline's.
class Application {
public:
    Application() : application_(count_, words_.data()) { setUpApplication(); }

private:
    int count_ = 1;
    std::string name_ = "wakeline";
    std::array<char*, 2> words_{name_.data(), nullptr};
    QApplication application_;
};

/// Leaves out what Qt says of a desktop's absence, which is no concern of a snapshot.
void printQtMessage(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message) {
    if (!message.startsWith("QStandardPaths:") && !message.contains("propagateSizeHints"))
        printError(message.toStdString());
}

} // namespace

void runSnapshot(const Arguments& arguments) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // desktop themes need a display
    qInstallMessageHandler(printQtMessage);
    const auto load = std::make_shared<TraceLoad>(arguments.trace(), arguments.threads);
    if (!arguments.workspace.empty())
        Workspace::read(arguments.workspace); // throws what is wrong with it
    const ProgressLine progress(*load->job());
    const Application application;
    MainWindow window(arguments.threads, nullptr);
    window.setAttribute(Qt::WA_DontShowOnScreen);
    window.open(load, {arguments.range, arguments.filter, arguments.workspace});
    window.setFixedSize(arguments.width, arguments.height);
    window.setUpdatesEnabled(false); // it is painted once, when all of it is there
    window.show();
    while (BackgroundTask::anyRunning())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    if (window.traceView() == nullptr)
        throw Error(window.message().toStdString());
    const Desk& desk = window.traceView()->desk();
    checkTraces(desk.machines(), arguments.range);
    if (Job job;
        !arguments.filter.empty() && desk.first().search.filter() == nullptr) // throws what is wrong with it
        tablesForFilter(arguments.filter, desk.catalogs().get(job));

    QCoreApplication::sendPostedEvents(); // layouts
    window.setUpdatesEnabled(true);
    auto encode = imageOf(window, qt(arguments.output));
    if (BackgroundTask::anyRunning()) { // painting has asked for what is in view, such as a filter's dimming
        while (BackgroundTask::anyRunning())
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        encode = imageOf(window, qt(arguments.output));
    }
    const std::string image = encode();
    writeOutput(arguments.output, inputsOf(desk.machines()), [&](const ByteSink& sink) { sink(image); });
    ProgressLine::end();
    finishCacheWrites();
    // All is written. The kernel frees a large trace far faster than its destructors would.
    std::_Exit(EXIT_SUCCESS);
}

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

ExitStatus runWindow(const Arguments& arguments, const std::optional<RecordRequest>& recorded) {
    if (!hasDisplay() && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw Error(
            "There is no display to open a window on. The other commands need none: see wakeline --help.");
    const auto load =
        arguments.files.empty() ? nullptr : TraceLoad::forWindow(arguments.trace(), arguments.threads);
    const Application application;
    Settings settings;
    Appearance appearance(settings);
    MainWindow window(arguments.threads, &settings, arguments.cache());
    if (recorded)
        window.noteRecording(*recorded);
    if (load)
        window.open(load, {arguments.range, arguments.filter, arguments.workspace});
    window.show();
    QApplication::exec();
    return ExitStatus::Done;
}

} // namespace wakeline
