#include "app/files/view_state.h"
#include "app/window/appearance.h"
#include "tests/support/text_trace.h"
#include "tests/support/window_driver.h"

#include <QDir>

using namespace wakeline;
using namespace wakeline::testing;

namespace {

constexpr const char* workspaceOfVersion1 = WAKELINE_SOURCE_DIR "/tests/data/workspace-v1.json";

} // namespace

/// What the window remembers, and what can be sent to a colleague.
class TestWorkspace : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        qputenv("XDG_CONFIG_HOME", scratchPath("config").toUtf8());
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        setUpApplication();
    }

    /// Whatever version 1 wrote must be read by every later release.
    void readsAWorkspaceOfVersion1() {
        WindowDriver driver(samplePath);
        driver.window.useWorkspace(workspaceOfVersion1);
        WindowDriver::settle();
        QCOMPARE(driver.window.message(), "");
        QCOMPARE(workspaceOf(*driver.window.traceView()).json(), Workspace::read(workspaceOfVersion1).json());
        QCOMPARE(driver.session().extras().added().size(), 2U);
        QCOMPARE(driver.session().bookmarks().at(0).note, "hog holds CPU 1");

        driver.press(Qt::Key_7, Qt::ControlModifier);
        WindowDriver::settle();
        driver.click(driver.find<QWidget>("exportWindows"), {5, 5});
        driver.saveAs(scratchPath("windows.csv"));
        const QByteArray csv = contentsOf(scratchPath("windows.csv"));
        QCOMPARE(csv.count("details,window\r\n"), 1);
        // Not a raw string: moc loses every test after one that holds quotes.
        QVERIFY(csv.contains(QByteArray(",`'=underrun, ``first```").replace('`', '"')));
        QVERIFY(csv.endsWith(",second\r\n"));
    }

    void aWorkspaceMatchesThreadsByName() {
        TextTrace next;
        next.event({10, 1, 0}, "sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
                               "next_comm=audio next_pid=9 next_prio=49");
        next.event({20, 1, 9}, "softirq_entry: vec=1").event({30, 1, 9}, "softirq_exit: vec=1");
        WindowDriver driver(next.path());
        driver.window.useWorkspace(workspaceOfVersion1);
        WindowDriver::settle();
        QCOMPARE(driver.trace().threads[driver.timeline().pinned().at(0).index].tid, 9);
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
            driver.session().show(worstWait);
            driver.press(Qt::Key_V);
            driver.press(Qt::Key_M);
        });
        reopened([](WindowDriver& driver) {
            QCOMPARE(driver.session().visible(), worstWait);
            QCOMPARE(driver.session().bookmarks().at(0).times, worstWait);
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

QTEST_MAIN(TestWorkspace)
#include "tst_workspace.moc"
