#include "app/window/record_dialog.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "views/panels/details_panel.h"

#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStandardPaths>

#include <csignal>

namespace wakeline::testing::record_suite {

/// While it lives, PATH has only the stand-ins and some plain tools, so that nothing can really be traced.
class StandIns {
public:
    explicit StandIns(const QStringList& names = {"trace-cmd", "sudo", "pkexec", "ssh"}) {
        static int count = 0;
        folder_.setPath(scratchPath(QString("stand-in %1").arg(++count)));
        for (const char* inside : {"bin", "buffers", "tmp", "out", "run"})
            folder_.mkpath(inside);
        for (const char* tool : {"sh", "cat", "df", "grep", "mkdir", "rm", "sleep", "tail", "touch"})
            QFile::link(QStandardPaths::findExecutable(tool), path("bin/") + tool);
        for (const QString& name : names + QStringList{"id", "uname"})
            QFile::link(WAKELINE_SOURCE_DIR "/tests/support/stand_in.sh", path("bin/") + name);
        set("trace", contentsOf(samplePath));
        for (const auto& [variable, inside] : {std::pair("PATH", "bin"),
                                               {"TMPDIR", "tmp"},
                                               {"HOME", "out"},
                                               {"XDG_RUNTIME_DIR", "run"},
                                               {"STAND_IN", ""}}) {
            before_.emplace_back(variable, qgetenv(variable));
            qputenv(variable, path(inside).toUtf8());
        }
    }
    StandIns(const StandIns&) = delete;
    StandIns& operator=(const StandIns&) = delete;
    ~StandIns() {
        for (const auto& [variable, value] : before_)
            value.isNull() ? qunsetenv(variable) : qputenv(variable, value);
    }

    [[nodiscard]] QString path(const QString& name) const { return folder_.filePath(name); }
    [[nodiscard]] QString output() const { return path("out/it's.dat"); }
    void set(const QString& name, const QByteArray& content) const {
        QFile file(path(name));
        file.open(QIODevice::WriteOnly);
        file.write(content);
    }
    [[nodiscard]] QStringList log() const {
        return QString(contentsOf(path("log"))).split('\n', Qt::SkipEmptyParts);
    }
    [[nodiscard]] QStringList filesIn(const QString& name) const {
        return QDir(path(name)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }
    [[nodiscard]] bool isTracing() const { return !filesIn("buffers").isEmpty(); }
    [[nodiscard]] bool isTidy() const { return !isTracing() && filesIn("tmp").isEmpty(); }

    /// In a session of its own, so that it has no terminal to ask on.
    void start(QProcess& process, const QStringList& arguments) const {
        process.setChildProcessModifier([] { setsid(); });
        process.start(WAKELINE_PROGRAM, QStringList{"record", "--no-open", "-o", output()} + arguments);
    }
    [[nodiscard]] Outcome record(const QStringList& arguments) const {
        QProcess process;
        start(process, arguments);
        process.waitForFinished(60'000);
        return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
    }

private:
    QDir folder_;
    std::vector<std::pair<const char*, QByteArray>> before_;
};

bool waitUntilItRecords(QProcess& process) {
    QByteArray said;
    process.setReadChannel(QProcess::StandardError);
    while (!said.contains("Ctrl+C stops it") && process.waitForReadyRead(60'000))
        said += process.readAll();
    return said.contains("Ctrl+C stops it");
}

template <typename Widget>
Widget* field(const char* name) {
    return QApplication::activeModalWidget()->findChild<Widget*>(name);
}

void clickButton(const char* name) {
    QTest::mouseClick(field<QPushButton>(name), Qt::LeftButton);
}

/// Recording, against stand-ins for trace-cmd, sudo, pkexec and ssh.
class TestRecord : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void onlyTraceCmdRunsAsRootAndEveryWordStaysText_data() {
        QTest::addColumn<QString>("host");
        QTest::newRow("here") << "";
        QTest::newRow("over ssh") << "me@board";
    }
    void onlyTraceCmdRunsAsRootAndEveryWordStaysText() {
        QFETCH(const QString, host);
        const StandIns machine;
        const QString awkward = "a 'b' \"c\" \\ $(touch $HOME/made);\t`touch $HOME/made` *\\";
        const QString script = "printf '%s|%s|%s|' \"$AS_ROOT\" \"$ON_HOST\" \"$1\"; cat "
                               "\"$STAND_IN\"/buffers/* 2>&1 | grep -c directory";
        const Outcome outcome = machine.record((host.isEmpty() ? QStringList() : QStringList{"--ssh", host}) +
                                               QStringList{"--", "sh", "-c", script, "sh", awkward});
        QCOMPARE(outcome.status, 0);
        // The last figure says that the buffer was there while the command ran.
        QVERIFY2(outcome.out.contains(('|' + host + '|' + awkward + "|1\n").toUtf8()), outcome.out);
        QVERIFY(!outcome.out.contains("1|"));
        QVERIFY(outcome.out.contains("audio missed"));
        QCOMPARE(contentsOf(machine.output()), contentsOf(samplePath));
        QCOMPARE(machine.filesIn("out"), QStringList{"it's.dat"});
        QVERIFY(machine.isTidy());
        const QStringList asRoot = machine.log().filter(QRegularExpression("^root "));
        QCOMPARE(asRoot.size(), 1);
        QVERIFY(asRoot[0].startsWith("root trace-cmd record ") && asRoot[0].contains(" --user alice "));
        QVERIFY(!asRoot[0].contains("printf") && !asRoot[0].contains("stacktrace"));
    }

    void anOldKernelsMainBufferIsMadeToGrowFirstAndOnce() {
        const StandIns machine;
        machine.set("kernel", "6.1.0-59-amd64");
        for (int round = 0; round < 2; ++round) {
            QCOMPARE(machine.record({"--for", "1ms"}).status, 0);
            QVERIFY(QFile::remove(machine.output()));
        }
        const QStringList asRoot = machine.log().filter(QRegularExpression("^root "));
        QCOMPARE(asRoot.size(), 3);
        QCOMPARE(asRoot[0], "root trace-cmd set -i -v -e initcall:initcall_level");
        QCOMPARE(asRoot.filter("trace-cmd record").size(), 2);
    }

    void theLineThatIsShownRecordsByItself() {
        const StandIns machine;
        const Outcome outcome =
            machine.record({"--ssh", "board", "--dry-run", "--preset", "stacks", "--event", "net:*"});
        QVERIFY(machine.filesIn("out").isEmpty());
        QProcess shell;
        shell.start("sh", {"-c", outcome.out});
        shell.write("\n");
        QVERIFY(shell.waitForFinished(60'000) && shell.exitCode() == 0);
        QVERIFY(contentsOf(machine.output()).endsWith(contentsOf(samplePath)));
        QVERIFY(machine.log().last().contains(
            " -e sched_switch -R stacktrace if prev_pid != 0 -e sched_waking "));
        QVERIFY(machine.log().last().contains(" -e net:* "));
    }

    void timeEndsACommandAndAFailedOneIsKept() {
        const StandIns machine;
        QCOMPARE(machine.record({"--for", "50ms", "--ssh", "board", "--", "sleep", "600"}).status, 0);
        QVERIFY(machine.record({"--for", "1ms"})
                    .error.contains("it is a trace or an archive, which would be lost"));
        QVERIFY(QFile::remove(machine.output()));
        const Outcome failed = machine.record({"--", "sh", "-c", "exit 4"});
        QVERIFY(failed.status == 0 && failed.error.contains("sh ended with status 4"));
    }

    void aFlightKeepsItsLastSecondsAtCtrlC() {
        const StandIns machine;
        QProcess process;
        machine.start(process, {"--preset", "flight", "--for", "500ms"});
        QVERIFY(waitUntilItRecords(process));
        kill(-static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(60'000) && process.exitCode() == 0);
        const Timestamp end = load(samplePath)->times.end;
        const auto kept = load(machine.output());
        QCOMPARE(kept->events.size(), load(samplePath)->events.within({end - 500'000'000, end}).size());
        QCOMPARE(machine.filesIn("out"), QStringList{"it's.dat"});
        QVERIFY(machine.isTidy());
    }

    void cancellingOrDyingLeavesTracingAsItWas() {
        for (const int signal : {SIGTERM, SIGKILL}) {
            const StandIns machine;
            QProcess process;
            machine.start(process, {"--for", "600s", "--ssh", "board"});
            QVERIFY(waitUntilItRecords(process) && machine.isTracing());
            kill(static_cast<pid_t>(process.processId()), signal);
            QVERIFY(process.waitForFinished(60'000));
            QTRY_VERIFY(machine.isTidy());
            QVERIFY(!QFile::exists(machine.output()));
        }
    }

    void eachFailureHasItsCure_data() {
        QTest::addColumn<QStringList>("programs");
        QTest::addColumn<QByteArray>("fault");
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QByteArray>("cure");
        const QStringList all{"trace-cmd", "sudo", "ssh"};
        const auto add = [](const char* name, const QStringList& programs, const char* fault,
                            const QStringList& arguments, const char* cure) {
            QTest::newRow(name) << programs << QByteArray(fault) << arguments << QByteArray(cure);
        };
        add("no trace-cmd", {"sudo"}, "", {}, "apt install trace-cmd");
        add("no ssh", {}, "", {"--ssh", "board"}, "apt install openssh-client");
        add("no sudo", {"trace-cmd"}, "", {}, "sudo is not installed");
        add("denied", all, "denied", {}, "ask an administrator");
        add("dismissed", {"trace-cmd", "pkexec"}, "denied", {}, "pkexec did not let alice");
        add("no tracefs", all, "no-tracefs", {}, "mount -t tracefs");
        add("unreachable", all, "unreachable", {"--ssh", "board"}, "See that ssh board works");
        add("full", all, "full", {"--ssh", "board"}, "make room");
        add("no command", all, "", {"--", "no-such-program"}, "Cannot run no-such-program");
        add("no command there", all, "", {"--ssh", "board", "--", "no-such-program"},
            "Cannot run no-such-program");
        add("option as host", all, "", {"--ssh", "-oProxyCommand=x"}, "is not a host");
    }
    void eachFailureHasItsCure() {
        QFETCH(const QStringList, programs);
        QFETCH(const QByteArray, fault);
        QFETCH(const QStringList, arguments);
        QFETCH(const QByteArray, cure);
        const StandIns machine(programs);
        machine.set("fault", fault);
        const Outcome outcome =
            machine.record(QStringList{"--for", arguments.contains("--") ? "60s" : "1ms"} + arguments);
        QVERIFY2(outcome.status != 0 && outcome.error.contains(cure), outcome.error);
        QVERIFY(machine.isTidy() && machine.filesIn("out").isEmpty());
    }

    void theWelcomePageRecordsThroughPkexecAndOpensTheResult() {
        const StandIns machine;
        WindowDriver driver;
        driver.click(driver.find<QPushButton>("recordTrace"), {5, 5});
        WindowDriver::settle();
        field<QDoubleSpinBox>("seconds")->setValue(600);
        clickButton("copy");
        const QString shown = QGuiApplication::clipboard()->text();
        QVERIFY(shown.contains("/pkexec") && shown == field<QPlainTextEdit>("commandLine")->toPlainText());
        clickButton("record");
        QTRY_VERIFY(field<QPushButton>("record")->isEnabled());
        QVERIFY(shown.contains(" -B " + machine.filesIn("buffers").at(0) + ' '));
        clickButton("record"); // it now stops
        driver.reactivate();
        QCOMPARE(driver.trace().events.size(), load(samplePath)->events.size());
        QVERIFY(machine.isTidy());

        driver.press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
        WindowDriver::settle();
        field<QLineEdit>("file")->setText(machine.output());
        clickButton("record");
        QTRY_VERIFY(machine.isTracing());
        QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape);
        QTRY_VERIFY(machine.isTidy() && !BackgroundTask::anyThreadLeft());
        QVERIFY(!QFile::exists(machine.output()));
    }

    void theDialogAsksForSudosPasswordAndOneClickRecordsAgain() {
        const StandIns machine;
        machine.set("password", "sesame");
        machine.set("trace", contentsOf(WAKELINE_SOURCE_DIR "/tests/data/recordings/convoy-rt.dat"));
        WindowDriver driver;
        driver.window.showRecordDialog();
        QTest::keyClick(field<QComboBox>("place"), Qt::Key_Down);
        QTest::keyClicks(field<QLineEdit>("host"), "board");
        QTest::keyClicks(field<QLineEdit>("command"), "sleep 0.01");
        clickButton("record");
        for (const char* password : {"wrong", "sesame"}) {
            QTRY_VERIFY(field<QLineEdit>("password")->isVisible());
            QVERIFY(field<QLabel>("recordStatus")->text().startsWith("Password of alice for sudo on board"));
            QTest::keyClicks(field<QLineEdit>("password"), password);
            QTest::keyClick(field<QLineEdit>("password"), Qt::Key_Return);
        }
        driver.reactivate();
        QVERIFY(!machine.log().join(' ').contains("sesame"));
        const std::string first = driver.trace().path;
        QVERIFY2(driver.details().contains("Record again with that"), qPrintable(driver.details()));

        QVERIFY(QFile::remove(machine.path("password")));
        DetailsPanel& details = driver.window.traceView()->details();
        QTextCursor link = details.document()->find("Record again");
        link.setPosition(link.selectionStart() + 3);
        driver.click(details.viewport(), details.cursorRect(link).center());
        driver.reactivate();
        QVERIFY(driver.trace().path != first);
        emit driver.session().recordingRequested(Lack::Stacks); // what the preset leaves out
        driver.reactivate();
        const QStringList asRoot = machine.log().filter(QRegularExpression("^root "));
        QCOMPARE(asRoot.size(), 3);
        QVERIFY(asRoot[1].contains("-e sys_enter_futex") && !asRoot[1].contains("stacktrace"));
        QVERIFY(asRoot[2].contains("stacktrace"));
        QCOMPARE(machine.log().filter("sleep 0.01").size(), 3);
    }

    void theDialogStartsOnTheStoredChoicesAndStoresThoseOfARecording() {
        const StandIns machine;
        const QString path = saved("[recording]\nplace=ssh\nhost=board\npreset=stacks\nseconds=0.1\n"
                                   "command=\nevents=syscalls\n",
                                   "recording.ini");
        Settings settings(path);
        WindowDriver driver({}, {1366, 768}, &settings);
        const RecordRequest request = driver.window.showRecordDialog()->request();
        QCOMPARE(request.host, "board");
        QCOMPARE(request.preset, Preset::Stacks);
        QCOMPARE(request.length, 100'000'000);
        QCOMPARE(request.moreEvents, Words{"syscalls"});
        QTest::keyClick(field<QComboBox>("preset"), Qt::Key_Up);
        clickButton("record");
        driver.reactivate();
        QCOMPARE(Settings(path).recording().value("preset"), "latency");
    }

    void aPhoneGetsAConfigurationToCopy() {
        const StandIns machine;
        WindowDriver driver;
        driver.window.showRecordDialog();
        QTest::keyClick(field<QComboBox>("place"), Qt::Key_End);
        clickButton("copy");
        QCOMPARE(QGuiApplication::clipboard()->text().toUtf8(),
                 machine.record({"--android", "--for", "5s"}).out);
        QVERIFY(QGuiApplication::clipboard()->text().contains("duration_ms: 5000\n"));
        WindowDriver::settle();
        QVERIFY(machine.log().isEmpty());
    }
};

const Suite<TestRecord, QApplication> suite("record");

} // namespace wakeline::testing::record_suite

#include "tst_record.moc"
