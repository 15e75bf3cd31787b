#include "app/files/workspace.h"
#include "tests/support/host_and_guest.h"
#include "tests/support/suite.h"
#include "tests/views/panel_input.h"
#include "views/panels/details_panel.h"

#include <QComboBox>
#include <QDir>
#include <QLabel>

#include <nlohmann/json.hpp>

namespace wakeline::testing::several_traces_suite {

using panel_input::cell;

void addThroughMenu(WindowDriver& driver, const QString& path) {
    driver.press(Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
    driver.saveAs(path);
}

/// Clicks the first CPU of a machine, which must be on screen.
void clickCpu(WindowDriver& driver, std::size_t machine, Timestamp time) {
    const TimelineLayout layout = driver.timeline().currentLayout();
    driver.click(driver.canvas(),
                 {qRound(layout.x(time)), layout.bandsOf(LaneRef::slices(0), machine).at(0).center().y()});
    WindowDriver::settle();
}

const Machine& machineOf(const WindowDriver& driver, std::size_t place) {
    return driver.session().desk.machines().at(place)->machine;
}

/// Several traces in the real window, and at the command line.
class TestSeveralTraces : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void theWindowOpensOnAGuestsFindingWithItsHostsTracks() {
        const HostAndGuest files;
        WindowDriver driver({}, {1366, 768});
        TraceRequest request{files.host.toStdString()};
        request.with = {{files.guest.toStdString()}};
        driver.window.open(std::make_shared<TraceLoad>(request, 0), {});
        QCOMPARE(cell(driver, "findings", 0, 0), "guest.dat");
        QCOMPARE(driver.find<QComboBox>("machine")->currentText(), "guest.dat");
        QVERIFY(driver.window.traceView()->details().toPlainText().contains(
            "the host ran hog 10 (nice 0) in place of this virtual CPU"));
        QStringList cast;
        for (const TrackRow& row : driver.timeline().tracks().pinnedRows())
            cast << row.track->whereabouts() + ' ' + row.track->title().name;
        QCOMPARE(cast,
                 QStringList({"guest.dat mixer", "guest.dat CPU 0", "host.dat CPU 0/KVM", "host.dat hog"}));
    }

    void panelsFollowTheMachineThatIsClicked() {
        const HostAndGuest files;
        WindowDriver driver(files.host);
        addThroughMenu(driver, files.guest);
        driver.press(Qt::Key_Escape);
        driver.press(Qt::Key_0);
        const auto worstOnShow = [&] {
            WindowDriver::settle();
            for (const QTableView* table : driver.window.findChildren<QTableView*>("worst-waits")) {
                if (table->isVisible())
                    return table->model()->index(0, 1).data().toString();
            }
            return QString();
        };
        clickCpu(driver, 0, HostAndGuest::woken + 3'000'000);
        QCOMPARE(driver.trace().threadName(
                     intervalOf(driver.trace(), driver.session().selection.interval().value_or(IntervalRef()))
                         .thread),
                 "hog");
        QCOMPARE(worstOnShow(), "CPU 0/KVM");
        clickCpu(driver, 1, HostAndGuest::start + 50'050'000);
        QCOMPARE(worstOnShow(), "mixer");

        // One search has the hits of both, and steps through them in the order of time.
        driver.press(Qt::Key_Slash);
        driver.type("ts >= 20.1 && ts < 20.108");
        driver.press(Qt::Key_Return);
        std::vector<std::size_t> machines;
        for (int step = 0; step < 6; ++step) {
            WindowDriver::settle();
            machines.push_back(driver.session().machine);
            QCOMPARE(driver.find<QLabel>("searchStatus")->text(), QString("%1 of 6").arg(step + 1));
            driver.press(Qt::Key_Return);
        }
        QCOMPARE(machines, (std::vector<std::size_t>{1, 0, 0, 0, 1, 1}));

        driver.timeline().setFocus();
        driver.press(Qt::Key_T);
        driver.type("guest");
        for (const TrackRow& row : driver.timeline().tracks().rows())
            QCOMPARE(row.track->machine(), 1U);
        QVERIFY(driver.timeline().tracks().rows().size() >= 3);
    }

    void aWorkspaceThatTookAReportsMachinesForOneTraceStillOpens_data() {
        QTest::addColumn<QString>("start");
        QTest::newRow("the first machine starts") << "10";
        QTest::newRow("the second starts") << "12";
    }
    void aWorkspaceThatTookAReportsMachinesForOneTraceStillOpens() {
        QFETCH(const QString, start);
        const QString line = "%1: a-7 [000] %2.000000: sched_waking: comm=b pid=8 prio=120 target_cpu=000\n";
        const QString text = "one.dat: cpus=1\ntwo.dat: cpus=1\n" + line.arg("one.dat", start) +
                             line.arg("two.dat", "11") + line.arg("two.dat", "13");
        const Timestamp first = (start == "10" ? 10 : 11) * 1'000'000'000LL;
        Workspace old;
        old.capture = {3, old.view = {first, 13'000'000'000}};
        old.bookmarks.push_back({{first, first}, "kept", ""});
        Settings settings(scratchPath("report " + start + "/wakeline.ini"));
        QDir().mkpath(settings.workspaceFolder());
        const QString stored = saved(old.json());
        QVERIFY(QFile::copy(stored, settings.workspaceFolder() + QString("/%1_13000000000.json").arg(first)));
        const QString path = saved(text.toStdString());
        WindowDriver kept(path, {1400, 900}, &settings);
        QCOMPARE(kept.session().desk.machines().size(), 2U);
        QCOMPARE(kept.session().desk.bookmarks.list(), old.bookmarks);
        WindowDriver applied(path);
        applied.window.useWorkspace(stored.toStdString());
        QCOMPARE(applied.session().desk.bookmarks.list(), old.bookmarks);
    }

    void twoPickedEventsLineTracesUpAndAWorkspaceKeepsThat() {
        const HostAndGuest files(false);
        Settings settings(scratchPath("lined-up/wakeline.ini"));
        std::string workspace;
        {
            WindowDriver driver(files.host, {1400, 900}, &settings);
            addThroughMenu(driver, files.guest);
            QVERIFY(driver.window.message().contains("guest.dat shares no time"));
            driver.press(Qt::Key_Escape);
            Desk& desk = driver.session().desk;
            desk.navigator.jumpTo({HostAndGuest::woken, HostAndGuest::woken + 9'000'000});
            clickCpu(driver, 0, HostAndGuest::woken + 8'000'000);
            const Timestamp inGuest = HostAndGuest::woken + HostAndGuest::stolen - HostAndGuest::guestBehind;
            desk.navigator.jumpTo({inGuest, inGuest + 200'000});
            clickCpu(driver, 1, inGuest + 50'000);
            driver.press(Qt::Key_P);
            driver.press(Qt::Key_L);
            WindowDriver::settle();
            QCOMPARE(machineOf(driver, 1).offset, HostAndGuest::guestBehind - 4000);
            QVERIFY(driver.timeline()
                        .tracks()
                        .rowOf(driver.session().desk.sessions()[1]->trackOf(LaneRef::slices(0))->parent())
                        ->track->note(driver.timeline().tracks())
                        .startsWith("Moved by 4.999996 s, from the two events that you picked."));
            QCOMPARE(driver.window.message(), "");
            workspace = Workspace::of(driver.session().desk).json();
        }
        const auto verify = [&](const WindowDriver& driver) {
            QCOMPARE(machineOf(driver, 1).offset, HostAndGuest::guestBehind - 4000);
            QCOMPARE(machineOf(driver, 1).alignment, Machine::Alignment::Events);
            QCOMPARE(driver.session().tracks.pinned().size(), 1U);
            QCOMPARE(driver.session().tracks.pinned().front()->machine(), 1U);
        };
        verify(WindowDriver(files.host, {1400, 900}, &settings));

        // The traces have moved together, and the workspace finds the second beside the first.
        QDir().mkpath(scratchPath("moved"));
        QVERIFY(QFile::copy(files.host, scratchPath("moved/host.dat")) &&
                QFile::rename(files.guest, scratchPath("moved/guest.dat")));
        WindowDriver moved(scratchPath("moved/host.dat"));
        moved.window.useWorkspace(saved(workspace).toStdString());
        WindowDriver::settle();
        verify(moved);

        // With the second gone, the first opens alone and forgets nothing.
        const WindowDriver alone(files.host, {1400, 900}, &settings);
        QVERIFY(!alone.session().desk.hasSeveral());
        QVERIFY(alone.window.message().contains("Cannot open " + files.guest));
        QCOMPARE(alone.session().desk.added.size(), 1U);
    }

    void theDialogMovesAndRemovesATrace() {
        const HostAndGuest files;
        Settings settings(scratchPath("removed/wakeline.ini"));
        WindowDriver driver(files.host, {1400, 900}, &settings);
        addThroughMenu(driver, files.guest);
        const auto answer = [&](const char* choice, const QString& offset) {
            driver.window.showLineUpDialog();
            QWidget* dialog = QApplication::activeModalWidget();
            QTest::mouseClick(dialog->findChild<QAbstractButton*>(choice), Qt::LeftButton, {}, {8, 8});
            if (auto* field = dialog->findChild<QLineEdit*>("offset"); !offset.isEmpty()) {
                field->selectAll();
                QTest::keyClicks(field, offset);
            }
            QTest::keyClick(dialog, Qt::Key_Return);
            driver.reactivate();
        };
        answer("byOffset", "-1.5ms");
        QCOMPARE(machineOf(driver, 1).offset, -1'500'000);
        answer("byStart", {});
        QCOMPARE(machineOf(driver, 1).offset, -2000);
        answer("byClocks", {});
        QCOMPARE(machineOf(driver, 1).alignment, Machine::Alignment::GuestShift);
        addThroughMenu(driver, saved("no trace", "junk.txt"));
        QVERIFY(driver.window.message().startsWith("Cannot open"));
        QCOMPARE(driver.session().desk.added.size(), 1U);
        answer("removed", {});
        driver.window.reload();
        WindowDriver::settle();
        QVERIFY(!driver.session().desk.hasSeveral());
    }

    void commandsCoverEveryMachine() {
        const HostAndGuest files(false);
        const auto run = [&](const QString& command, const QStringList& more) {
            return runWakeline(QStringList{command, files.host, "--with", files.guest, "--offset", "5s"} +
                               more);
        };
        const auto info = nlohmann::json::parse(run("info", {"--json"}).out.toStdString());
        QCOMPARE(info["events"].get<int>(),
                 info["machines"][0]["events"].get<int>() + info["machines"][1]["events"].get<int>());
        QCOMPARE(info["machines"][1]["aligned_by"].get<std::string>(), "offset");
        const auto findings =
            nlohmann::json::parse(run("diagnose", {"--json"}).out.toStdString())["findings"];
        QCOMPARE(findings.size(), 1U);
        QCOMPARE(findings[0]["machine"].get<std::string>(), "guest.dat");
        QVERIFY(run("latency", {"-o", "-"}).out.contains(",max_bound,trace,machine\r\n"));
        QCOMPARE(run("latency", {"--fail-over", "1ms"}).status, 3);
        QCOMPARE(run("latency", {"--fail-over", "1ms", "--machine", "host.dat"}).status, 0);
        QCOMPARE(run("latency", {"--fail-over", "1ms", "--tid", "5000"}).status, 0);
        QCOMPARE(run("export", {"--table", "threads", "--tid", "10"}).out.count('\n'), 3);

        const QStringList when{"--tid", "10", "--at", "20.103", "--json"};
        QVERIFY(run("explain", when).error.contains("Choose one with --machine"));
        const auto part = nlohmann::json::parse(
            run("explain", when + QStringList{"--machine", "guest.dat"}).out.toStdString())["parts"][0];
        QCOMPARE(part["cause"].get<std::string>(), "host");
        QCOMPARE(part["on_host"]["name"].get<std::string>(), "hog");
        QVERIFY(run("info", {"--machine", "vm"}).error.contains("There are \"host.dat\" and \"guest.dat\""));
        QVERIFY(
            run("report", {"-o", scratchPath("one.html")}).error.contains("only the first of the machines"));
        QVERIFY(run("export", {"--machine", "host.dat", "-o", files.guest})
                    .error.contains("it is the trace itself"));
        QCOMPARE(runWakeline({"info", files.host, "--offset", "1s"}).status, 2);
    }
};

const Suite<TestSeveralTraces, QApplication> suite("several_traces");

} // namespace wakeline::testing::several_traces_suite

#include "tst_several_traces.moc"
