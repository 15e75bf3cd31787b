#include "app/files/workspace.h"
#include "tests/support/suite.h"
#include "tests/support/text_trace.h"
#include "tests/support/window_driver.h"

#include <QComboBox>
#include <QDir>
#include <QScrollBar>

namespace wakeline::testing::workspace_suite {

constexpr const char* workspaceOfVersion1 = WAKELINE_SOURCE_DIR "/tests/data/workspace-v1.json";

std::string bookmarksOf(const WindowDriver& driver) {
    std::string names;
    for (const Bookmark& bookmark : driver.session().bookmarks.list())
        names += bookmark.name;
    return names;
}

/// What the window remembers, and what can be sent to a colleague.
class TestWorkspace : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    /// Whatever version 1 wrote must be read by every later release.
    void readsAWorkspaceOfVersion1() {
        WindowDriver driver(samplePath);
        driver.window.useWorkspace(workspaceOfVersion1);
        WindowDriver::settle();
        QCOMPARE(driver.window.message(), "");
        driver.session().panes.set({}); // the driver chose a panel
        QCOMPARE(Workspace::of(driver.session().desk).json(), Workspace::read(workspaceOfVersion1).json());
        QCOMPARE(driver.session().tracks.topLevel().front()->children().size(), 2U);
        QCOMPARE(driver.session().bookmarks.list().at(0).note, "hog holds CPU 1");

        driver.showPanel(bookmarksPanel);
        driver.click(driver.find<QWidget>("exportRanges"), {5, 5});
        driver.saveAs(scratchPath("windows.csv"));
        const QByteArray csv = contentsOf(scratchPath("windows.csv"));
        QCOMPARE(csv.count("details,window,machine\r\n"), 1);
        // Not a raw string: moc loses every test after one that holds quotes.
        QVERIFY(csv.contains(QByteArray(",`'=underrun, ``first```").replace('`', '"')));
        QVERIFY(csv.endsWith(",second,\r\n"));
    }

    void aSavedWorkspaceHoldsAllOfTheSession() {
        const auto rowsOf = [](const WindowDriver& driver) {
            QStringList rows;
            for (const auto pane :
                 {driver.timeline().tracks().pinnedRows(), driver.timeline().tracks().rows()}) {
                for (const TrackRow& row : pane)
                    rows << row.track->title().name + ' ' + QString::number(row.track->arrangement().height);
            }
            return rows;
        };
        WindowDriver first(samplePath);
        Session& session = first.session();
        TrackTree& tree = session.tracks;
        session.recipes.add(PlotRequest{"sched_switch", "next_prio", "next_", "cpu", {false, false, true}});
        WindowDriver::settle();
        const std::vector<TrackNode*> plots = first.session().tracks.topLevel().front()->children();
        tree.togglePinned(*plots.at(1));
        tree.setHeight(*plots.at(2), 70);
        tree.move(*tree.find(LaneRef::slices(0), 0), 2);
        tree.move(*tree.find(LaneRef::slices(3), 0), 0);
        tree.setHidden(*tree.find(first.statesOf(154), 0), true);
        tree.setAllCollapsed("process", true);
        tree.setCollapsed(*tree.find(LaneRef::slices(1), 0), false);
        session.search.set({"audio", true, 1});
        session.navigator.show(worstWait);
        first.click(first.canvas(), first.pointAt(LaneRef::slices(1), worstWait.start + 200'000));
        session.selection.setRange(worstWait);
        session.selection.setTracks({{2}, {first.statesOf(157).owner}});
        first.press(Qt::Key_M);
        first.press(Qt::Key_S, Qt::ControlModifier);
        first.saveAs(scratchPath("all.json"));

        WindowDriver second(samplePath);
        second.window.useWorkspace(scratchPath("all.json").toStdString());
        QVERIFY(second.details().startsWith("hog on CPU 1"));
        QCOMPARE(second.window.message(), "");
        QCOMPARE(rowsOf(second), rowsOf(first));
        QVERIFY(second.session().recipes.recipes() == session.recipes.recipes());
        QCOMPARE(second.find<QComboBox>("searchScope")->currentText(), "Thread names");
        QCOMPARE(second.session().search.hits()->count(), session.search.hits()->count());
        QCOMPARE(second.session().selection.range(), worstWait);
        QVERIFY(second.session().selection.tracks() == session.selection.tracks());
        QCOMPARE(Workspace::of(second.session().desk).json(),
                 contentsOf(scratchPath("all.json")).toStdString());
    }

    void areasOverlaysQueriesAndPanesComeBack() {
        WindowDriver first(samplePath);
        Session& session = first.session();
        session.recipes.add(PlotRequest{"sched_switch", "next_prio", "", "cpu"});
        session.recipes.add(QueryTrackRequest{"select ts_ns, dur_ns, comm from waits", worstWait});
        session.queries.setText("select 42 as answer");
        session.queries.remember("select 1");
        WindowDriver::settle();
        const std::vector<TrackNode*> added = first.session().tracks.topLevel().front()->children();
        session.tracks.shareScale(std::span(added).first(2), true);
        session.tracks.togglePinned(*added.back());
        session.tracks.setHidden(*added.at(2), true);
        first.press(Qt::Key_I);
        const int edge = first.timeline().currentLayout().labelWidth - 1;
        first.drag(first.canvas(), {edge, 200}, {300, 200});
        first.timeline().verticalScrollBar()->setValue(45);
        first.drag(first.canvas(), {500, 100}, {600, 400});
        first.press(Qt::Key_E);
        first.showPanel(eventsPanel);
        QVERIFY(session.selection.contents().plots.size() == 3 &&
                !session.selection.contents().spanTracks.empty());
        const std::string json = Workspace::of(session.desk).json();

        WindowDriver second(samplePath);
        second.window.useWorkspace(saved(json).toStdString());
        WindowDriver::settle();
        QCOMPARE(second.window.message(), "");
        QCOMPARE(Workspace::of(second.session().desk).json(), json);
        QCOMPARE(second.timeline().verticalScrollBar()->value(), 45);
        QCOMPARE(second.timeline().currentLayout().labelWidth, 300);
        QCOMPARE(second.session().selection.contents().spanTracks, session.selection.contents().spanTracks);
        QVERIFY(second.find<QWidget>("events")->isVisible() && !second.find<QWidget>("details")->isVisible());
    }

    void aPlotThatWasAddedUnderAFilterStaysListed() {
        WindowDriver first(samplePath);
        first.press(Qt::Key_T);
        first.type("hog");
        first.session().recipes.add(PlotRequest{"sched_switch", "next_prio"});
        WindowDriver::settle();
        WindowDriver second(samplePath);
        Workspace::read(saved(Workspace::of(first.session().desk).json()).toStdString())
            .applyTo(second.session().desk);
        WindowDriver::settle();
        QCOMPARE(second.timeline().tracks().rows().size(), 3U);
        second.find<QLineEdit>("trackFilter")->setText("hog 154");
        QCOMPARE(second.timeline().tracks().rows().size(), 1U);
    }

    void reopeningBringsBackTheExplanationOrTheThread() {
        Settings settings(scratchPath("explained/wakeline.ini"));
        const auto reopen = [&] {
            return std::make_unique<WindowDriver>(samplePath, QSize(1400, 900), &settings,
                                                  WindowDriver::Start::AsItOpens);
        };
        auto driver = reopen();
        driver->press(Qt::Key_N);
        const QString explanation = driver->details();
        driver->showPanel(eventsPanel);
        driver.reset();
        driver = reopen();
        QCOMPARE(driver->details(), explanation);
        QVERIFY(driver->session().tour.isAtStop() && driver->find<QWidget>("events")->isVisible());

        const ThreadId hog = driver->statesOf(154).owner;
        driver->session().selection.selectThread(hog);
        driver.reset();
        QCOMPARE(reopen()->session().selection.thread(), hog);
    }

    void aWorkspacesNoteLeavesTheTracesWarning() {
        TraceWriter writer = busySchedule(1, 2, 100);
        writer.lose(0, 12);
        WindowDriver driver(saved(writer.bytes()));
        driver.window.useWorkspace(workspaceOfVersion1);
        QVERIFY(driver.window.message().contains("12 events") &&
                driver.window.message().contains("bookmarks were left out"));
    }

    void twoWindowsKeepEachOthersBookmarks() {
        Settings settings(scratchPath("two/wakeline.ini"));
        {
            const WindowDriver first(samplePath, {1400, 900}, &settings);
            const WindowDriver second(samplePath, {1400, 900}, &settings);
            first.session().bookmarks.add({{{1, 1}, "a"}, {{2, 2}, "removed"}});
            second.session().bookmarks.add({{{3, 3}, "b"}});
            first.session().bookmarks.toggle({2, 2});
            second.session().bookmarks.add({{{4, 4}, "c"}});
            first.session().navigator.show(worstWait); // so that it writes last
        }
        QCOMPARE(bookmarksOf(WindowDriver(samplePath, {1400, 900}, &settings)), "abc");
    }

    void typingStaysWithItsBookmarkWhenAnotherArrives() {
        Settings settings(scratchPath("typing/wakeline.ini"));
        const WindowDriver other(samplePath, {1400, 900}, &settings);
        WindowDriver driver(samplePath, {1400, 900}, &settings);
        driver.session().bookmarks.add({{{2, 2}, "b"}});
        driver.showPanel(bookmarksPanel);
        driver.click(driver.find<QWidget>("bookmarkName"), {80, 8});
        other.session().bookmarks.add({{{1, 1}, "a"}});
        driver.type("cd");
        QCOMPARE(bookmarksOf(driver), "abcd");
    }

    void aPartHasTheBookmarksOfTheWhole() {
        Settings settings(scratchPath("part/wakeline.ini"));
        WindowDriver driver(samplePath, {1400, 900}, &settings);
        driver.session().bookmarks.add({{worstWait, "a"}});
        driver.window.open(
            std::make_shared<TraceLoad>(
                TraceRequest{samplePath, {{TimeArgument::parse("9.5"), TimeArgument::parse("9.6")}}, true},
                1),
            {});
        WindowDriver::settle();
        QVERIFY(driver.trace().part);
        driver.session().bookmarks.add({{{9'550'000'000, 9'550'000'000}, "b"}});
        QCOMPARE(bookmarksOf(driver), "ab");
        driver.window.open(samplePath);
        WindowDriver::settle();
        QCOMPARE(bookmarksOf(driver), "ab");
    }

    void aTraceThatHasGrownKeepsItsBookmarks() {
        Settings settings(scratchPath("grown/wakeline.ini"));
        const auto record = [](std::initializer_list<Timestamp> times) {
            TraceWriter writer;
            for (const Timestamp time : times)
                writer.marker({time, 0, 1}, "tick");
            return saved(writer.bytes(), "growing.dat");
        };
        WindowDriver driver(record({1000, 2000}), {1400, 900}, &settings);
        const auto reloaded = [&](std::initializer_list<Timestamp> times) {
            record(times);
            driver.press(Qt::Key_R, Qt::ControlModifier);
            WindowDriver::settle();
            return bookmarksOf(driver);
        };
        driver.session().bookmarks.add({{{1500, 1500}, "a"}});
        QCOMPARE(reloaded({1000, 2000, 3000}), "a");
        driver.session().bookmarks.add({{{2500, 2500}, "b"}});
        QCOMPARE(reloaded({1000, 2000, 3000, 4000}), "ab");
        QCOMPARE(reloaded({1000, 2001, 3000, 4000}), ""); // another capture that starts at the same time
    }

    /// So nothing is lost if the process is killed.
    void aBookmarkIsOnDiskWhenTheKeyIsReleased() {
        Settings settings(scratchPath("killed/wakeline.ini"));
        WindowDriver driver(samplePath, {1400, 900}, &settings);
        driver.press(Qt::Key_M);
        const QFileInfo file = QDir(settings.workspaceFolder()).entryInfoList(QDir::Files).at(0);
        QCOMPARE(Workspace::read(file.filePath().toStdString()).bookmarks.size(), 1U);
    }

    void readsTheKeptFilesOfVersion1() {
        Settings settings(scratchPath("first/wakeline.ini"));
        QDir().mkpath(settings.workspaceFolder());
        const QByteArray whole = contentsOf(workspaceOfVersion1);
        saved(whole.toStdString(), "first/workspaces/8363663495-10371514470-14387.json");
        saved(QByteArray(whole).replace("14387", "200").replace("second", "third").toStdString(),
              "first/workspaces/8363663495-10371514470-200.json");
        {
            const WindowDriver driver(samplePath, {1400, 900}, &settings);
            QCOMPARE(driver.session().tracks.pinned().size(), 3U);
            QCOMPARE(driver.session().bookmarks.list().size(), 4U);
            driver.session().bookmarks.set({{worstWait, "a"}});
        }
        QCOMPARE(bookmarksOf(WindowDriver(samplePath, {1400, 900}, &settings)), "a");
    }

    void aWorkspaceMatchesThreadsByName() {
        TextTrace next;
        next.event({10, 1, 0}, "sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
                               "next_comm=audio next_pid=9 next_prio=49");
        next.event({20, 1, 9}, "softirq_entry: vec=1").event({30, 1, 9}, "softirq_exit: vec=1");
        WindowDriver driver(next.path());
        driver.window.useWorkspace(workspaceOfVersion1);
        WindowDriver::settle();
        QCOMPARE(driver.session().tracks.pinned().at(0)->storedName().id, 9);
        QVERIFY(driver.window.message().contains("bookmarks were left out") &&
                driver.window.message().contains("av_drift_us"));
    }

    void reopeningRestoresAndADamagedFileIsLeftAlone() {
        Settings settings(scratchPath("remember/wakeline.ini"));
        const auto reopened = [&](const std::function<void(WindowDriver&)>& use) {
            WindowDriver driver(samplePath, {1400, 900}, &settings);
            use(driver);
        };
        reopened([](WindowDriver& driver) {
            driver.session().navigator.show(worstWait);
            driver.press(Qt::Key_V);
            driver.press(Qt::Key_M);
        });
        reopened([](WindowDriver& driver) {
            QCOMPARE(driver.session().navigator.visible(), worstWait);
            QCOMPARE(driver.session().bookmarks.list().at(0).times, worstWait);
        });
        const QString name =
            "remember/workspaces/" + QDir(settings.workspaceFolder()).entryList(QDir::Files).at(0);
        const QByteArray good = contentsOf(scratchPath(name));
        for (const auto& bad :
             {std::pair(good.left(200), "damaged"),
              {QByteArray(good).replace("\"version\": 1", "\"version\": 2"), "later Wakeline"}}) {
            saved(bad.first.toStdString(), name);
            reopened([&](WindowDriver& driver) {
                QVERIFY(driver.window.message().contains(bad.second));
                driver.press(Qt::Key_M);
            });
            QCOMPARE(contentsOf(scratchPath(name)), bad.first);
        }
    }
};

const Suite<TestWorkspace, QApplication> suite("workspace");

} // namespace wakeline::testing::workspace_suite

#include "tst_workspace.moc"
