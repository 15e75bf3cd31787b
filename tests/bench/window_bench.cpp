// Times what a user does in the real main window, and prints milliseconds as JSON. bench.py runs it.
//
//     window_bench TRACE THREAD_NAME SPAN_NAME
//     window_bench --frames TRACE               only the frames, once they are warm
//     window_bench --first-picture TRACE        the steady clock's seconds when a timeline is first painted
//     window_bench --write-wide OUT.dat         a trace with 512 CPUs

#include "app/window/appearance.h"
#include "model/cache/cached_load.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "views/tables/table_view.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProgressBar>
#include <QPushButton>
#include <QRandomGenerator>
#include <QScrollBar>
#include <QThread>
#include <QTimer>
#include <QToolButton>

#include <nlohmann/json.hpp>

#include <fstream>
#include <iostream>

using namespace wakeline;
using namespace wakeline::testing;

namespace {

class Bench {
public:
    explicit Bench(const QString& path)
        : path_(path),
          driver_({}, {1920, 1080}, nullptr, WindowDriver::Start::AtWholeTrace, CachePolicy::standard()) {}

    void runFrames() {
        loadWatchingForStalls(path_);
        frames();
        std::erase_if(samples_, [](const auto& entry) { return entry.first.starts_with("frame_"); });
        frames();
        std::cout << nlohmann::json(samples_) << '\n';
    }

    void run(const QString& threadName, const QString& spanName) {
        cancelLoads(path_);
        loadWatchingForStalls(path_);
        frames();
        tableJumpsAndClicks();
        totals();
        search(1, threadName, "search_thread");
        search(2, spanName, "search_span");
        streamText();
        filters(threadName);
        filterTracks(threadName);
        std::cout << nlohmann::json(samples_) << '\n';
    }

private:
    /// From the action until its result is painted. With `waitForWork`, that includes background work.
    template <typename Action>
    void time(const std::string& name, bool waitForWork, Action action) {
        QElapsedTimer timer;
        timer.start();
        action();
        waitForWork ? WindowDriver::settle() : QCoreApplication::processEvents();
        samples_[name].push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }

    /// Cancelling is over when the workers have stopped and freed their memory, not when the window says so.
    void timeCancel(const std::string& name, QAbstractButton* button) {
        time(name, true, [&] {
            QTest::mouseClick(button, Qt::LeftButton);
            while (BackgroundTask::anyThreadLeft())
                QTest::qWait(1);
        });
    }

    void cancelLoads(const QString& path) {
        auto* progress = driver_.find<QWidget>("loadProgress");
        for (const int percent : {5, 40, 80}) {
            driver_.window.open(path.toStdString());
            while (BackgroundTask::anyRunning() && progress->findChild<QProgressBar*>()->value() < percent)
                QTest::qWait(5);
            if (BackgroundTask::anyRunning())
                timeCancel("cancel_load", progress->findChild<QPushButton*>());
        }
        driver_.window.closeTrace();
    }

    void loadWatchingForStalls(const QString& path) {
        const auto turn = [&] { time("load_stall", false, [] { QThread::msleep(1); }); };
        time("first_picture", false, [&] {
            driver_.window.open(path.toStdString());
            while (BackgroundTask::anyRunning() && driver_.window.traceView() == nullptr)
                turn();
        });
        time("whole_picture", false, [&] {
            while (BackgroundTask::anyRunning() && driver_.window.traceView() != nullptr &&
                   driver_.trace().isBeginning)
                turn();
        });
        time("findings", false, [&] {
            while (BackgroundTask::anyRunning())
                turn();
        });
        if (driver_.window.traceView() == nullptr)
            qFatal("%s", qPrintable(driver_.window.message()));
        finishCacheWrites();
        WindowDriver::settle();
    }

    /// The middle of the busiest thousandth of the trace.
    [[nodiscard]] Timestamp busiestTime() const {
        const Trace& trace = driver_.trace();
        const Duration step = trace.times.length() / 1000;
        EventRange best;
        for (Timestamp start = trace.times.start + 100 * step; start < trace.times.end - 100 * step;
             start += step) {
            if (const EventRange events = trace.events.within({start, start + step});
                events.size() > best.size())
                best = events;
        }
        return trace.events.time(best.first + best.size() / 2);
    }

    void frames() {
        Session& session = driver_.session();
        const Timestamp anchor = busiestTime();
        while (session.navigator.visible().length() > 1000)
            time("frame_zoom", false, [&] { session.navigator.zoom(0.95, anchor); });

        // Once the view rests, the list of tracks follows it.
        const auto rest = [&] { time("frame_rest", false, [&] { driver_.timeline().followView(); }); };
        QScrollBar* scroll = driver_.timeline().verticalScrollBar();
        for (Duration length = driver_.trace().times.length() / 2; length > 100'000; length /= 10) {
            session.navigator.show({anchor - length / 2, anchor + length / 2});
            rest();
            for (int frame = 0; frame < 40; ++frame)
                time("frame_pan", false, [&] { session.navigator.pan(length / 50); });
            for (int frame = 0; frame < 40; ++frame)
                time("frame_scroll", false, [&] {
                    scroll->setValue(frame < 30 ? frame * 60 : random_.bounded(scroll->maximum() + 1));
                });
            scroll->setValue(0);
        }
        session.navigator.show(driver_.trace().times);
        rest();
        QTest::qWait(300);
    }

    void tableJumpsAndClicks() {
        driver_.showPanel(eventsPanel);
        QScrollBar* scroll = driver_.find<TableView>("events")->rowScrollBar();
        const QRect plot = driver_.timeline().currentLayout().plot;
        for (int round = 0; round < 40; ++round) {
            time("table_jump", true, [&] { scroll->setValue(random_.bounded(scroll->maximum())); });
            const QPoint point(plot.left() + random_.bounded(plot.width()),
                               driver_.pointAt(LaneRef::slices(round % 4), 0).y());
            time("click", true, [&] { driver_.click(driver_.canvas(), point); });
        }
    }

    void totals() {
        const TimeRange whole = driver_.trace().times;
        driver_.showPanel(selectionPanel);
        for (Duration tenths = 1; tenths <= 10; ++tenths)
            time("totals", true, [&] {
                driver_.session().selection.setRange(
                    TimeRange{whole.start + 1, whole.start + whole.length() / 10 * tenths - 1});
            });
        driver_.showPanel(waitsPanel);
        driver_.press(Qt::Key_Escape);
    }

    void startSearch(std::size_t scope, const QString& text) {
        driver_.session().search.set({text.toStdString(), false, scope});
    }

    void search(std::size_t scope, const QString& text, const std::string& name) {
        for (int round = 0; round < 5; ++round)
            time(name, true, [&] { startSearch(scope, text); });
        if (driver_.session().search.hits()->count() == 0)
            qFatal("the search found nothing");
    }

    void waitForFirstHits() {
        const HitSet* before = driver_.session().search.hits();
        while (BackgroundTask::anyRunning() &&
               (driver_.session().search.hits() == before || driver_.session().search.hits()->count() == 0))
            QTest::qWait(1);
    }

    /// Until all hits are found. The event table is not on show, and the timeline's dimming follows.
    void filters(const QString& threadName) {
        for (const auto& [name, text] : {std::pair<const char*, QString>("filter_column", "cpu == 3"),
                                         {"filter_column", "comm == " + threadName},
                                         {"filter_column", "event == sched_waking"},
                                         {"filter_field", "next_pid == 157"}})
            time(name, true, [this, query = text] { startSearch(0, query); });
        time("filter_first_hits", false, [&] {
            startSearch(0, "next_prio == 120");
            waitForFirstHits();
        });
        startSearch(0, {});
    }

    void streamText() {
        time("text_first_hits", false, [&] {
            startSearch(3, "prev_state=R+");
            waitForFirstHits();
        });
        timeCancel("cancel_search", driver_.find<QToolButton>("searchStop"));
        time("text_whole", true, [&] { startSearch(3, "prev_state=D"); });
    }

    void filterTracks(const QString& text) {
        driver_.press(Qt::Key_T);
        for (const QChar c : text)
            time("filter_key", false, [&] { driver_.type(c); });
    }

    QString path_;
    WindowDriver driver_;
    QRandomGenerator random_{1};
    std::map<std::string, std::vector<double>> samples_;
};

/// Ends the process once a timeline has been painted.
class PaintWatch : public QObject {
protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::Paint && qobject_cast<TimelineView*>(watched->parent()) != nullptr) {
            QTimer::singleShot(0, [] {
                const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
                std::cout << std::fixed << now.count() << std::endl;
                std::_Exit(EXIT_SUCCESS);
            });
        }
        return false;
    }
};

/// Starts as the program does.
int timeFirstPicture(const char* path, int argc, char** argv) {
    const CachePolicy cache = CachePolicy::standard();
    const auto load = TraceLoad::forWindow({.path = path, .cache = cache}, 0);
    QApplication application(argc, argv);
    setUpApplication();
    PaintWatch watch;
    application.installEventFilter(&watch);
    MainWindow window(0, nullptr, cache);
    window.open(load, {});
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) try {
    if (argc == 3 && std::string_view(argv[1]) == "--first-picture")
        return timeFirstPicture(argv[2], argc, argv);
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() == 3 && arguments[1] == "--write-wide") {
        std::ofstream out(arguments[2].toStdString(), std::ios::binary);
        out << busySchedule(1, 512, 10'000'000, 2000, {.version = 6}).bytes() << std::flush;
        return out ? 0 : 1;
    }
    setUpApplication();
    if (arguments.size() == 3 && arguments[1] == "--frames")
        Bench(arguments[2]).runFrames();
    else if (arguments.size() == 4)
        Bench(arguments[1]).run(arguments[2], arguments[3]);
    else
        return 2;
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
