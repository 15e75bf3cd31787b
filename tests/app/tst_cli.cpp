#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QImage>
#include <QRegularExpression>
#include <QTest>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace wakeline::testing::cli_suite {

class TestCli : public QObject {
    Q_OBJECT

private slots:
    void helpAndVersion() {
        const Outcome help = runWakeline({"--help"});
        QCOMPARE(help.status, 0);
        for (const char* word : {"info", "export", "snapshot", "--from", "--to", "--threads"})
            QVERIFY2(help.out.contains(word), word);
        QVERIFY(runWakeline({"export", "--help"}).out.contains("--table"));
        QCOMPARE(runWakeline({"help", "sql"}).out, runWakeline({"sql", "--help"}).out);
        QCOMPARE(runWakeline({"--version"}).out, "wakeline " WAKELINE_VERSION "\n");
    }

    void infoDescribesTheSample() {
        const Outcome outcome = runWakeline({"info", samplePath, "--json"});
        QCOMPARE(outcome.error, "");
        const auto json = nlohmann::json::parse(outcome.out.toStdString());
        QCOMPARE(json.at("format").get<std::string>(), "trace.dat");
        QCOMPARE(json.at("events").get<int>(), 14387);
        QCOMPARE(json.at("cpus").get<int>(), 4);
        QCOMPARE(json.at("threads").get<int>(), 28);
        QCOMPARE(json.at("start_ns").get<Timestamp>(), 8'363'663'495);
        QVERIFY(json.at("end_ns").get<Timestamp>() > worstWait.end);
        int counted = 0;
        for (const auto& count : json.at("event_counts"))
            counted += count.get<int>();
        QCOMPARE(counted, 14387);
        QVERIFY(runWakeline({"info", samplePath}).out.contains("14,387"));
        QVERIFY(runWakeline({"info", samplePath, "--json", "--to=+0"}).out.contains("\"events\": 1,"));
    }

    void exportTakesARangeAndTracks() {
        const Outcome outcome = runWakeline({"export", samplePath, "--table", "waits", "--from", "9.036",
                                             "--to", "9036000001ns", "--tid", "157"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out.split('\n').at(1), "9035372018,6737653,157,audio,49,wakeup,1,,irq,1,exact,\r");
        QCOMPARE(outcome.out.count('\n'), 2);
        QVERIFY(runWakeline({"export", samplePath, "--table=spans"}).out.contains(",'=SUM(A1:A9),"));
        QVERIFY(
            runWakeline({"export", samplePath, "--table=spans", "--verbatim"}).out.contains(",=SUM(A1:A9),"));
        QVERIFY(runWakeline({"export", samplePath, "--from", "100"}).error.contains("outside the trace"));
    }

    void latencyExplainAndCompare() {
        const auto jsonOf = [](const QStringList& arguments) {
            return nlohmann::json::parse(runWakeline(arguments + QStringList{"--json"}).out.toStdString());
        };
        const auto latency = jsonOf({"latency", samplePath, "--top", "2"});
        QCOMPARE(latency.at("max_ns").get<Duration>(), worstWait.length());
        QCOMPARE(latency.at("time_unit").get<std::string>(), "ns");
        QCOMPARE(latency.at("worst").size(), 2U);
        QCOMPARE(latency.at("worst").at(0).at("ts_ns").get<Timestamp>(), worstWait.start);
        QCOMPARE(latency.at("threads").at(0).at("comm").get<std::string>(), "audio");
        QCOMPARE(jsonOf({"latency", samplePath, "--filter", "dur > 6.7ms"}).at("count").get<int>(), 1);
        QCOMPARE(runWakeline({"latency", samplePath, "--fail-over", "5ms"}).status, 3);
        QCOMPARE(runWakeline({"latency", samplePath, "--fail-over", "6737653ns"}).status, 0);

        const auto why = jsonOf({"explain", samplePath, "--tid", "157", "--at", "9.04"});
        QCOMPARE(why.at("parts").at(0).at("tid").get<int>(), 154);
        QCOMPARE(why.at("parts").at(0).at("dur_ns").get<int>(), 6'728'917);
        QCOMPARE(why.at("parts").at(1).at("cause").get<std::string>(), "softirq");
        QCOMPARE(why.at("waker").at("context").get<std::string>(), "irq");
        QVERIFY(runWakeline({"explain", samplePath, "--tid", "157", "--at", "9.04"})
                    .out.startsWith("audio 157 waited 6.74 ms after its wakeup: hog 154"));

        const auto same = jsonOf({"compare", samplePath, samplePath});
        QVERIFY(same.at("before") == same.at("after"));
        QCOMPARE(same.at("threads").at(0).at("p99_change_ns").get<int>(), 0);
        for (const char* key : {"threads", "spans", "activations"})
            QVERIFY(same.at(key).at(0).at("ranked").get<bool>() &&
                    same.at(key).at(0).at("before") == same.at(key).at(0).at("after"));
        QCOMPARE(same.at("cpu_time").at(0).at("cpu_share_change").get<double>(), 0.0);
        const QString ranking = runWakeline({"latency", samplePath}).out;
        QVERIFY(
            !ranking.section("Worst waits:", 1).section("Threads:", 0, 0).contains(QString::fromUtf8("µs")));
    }

    void aTraceWithoutWakeupsSaysWhatToRecord() {
        TraceWriter writer;
        writer.switchTo({10, 0, 0}, 5);
        writer.switchTo({20, 0, 5}, 0);
        const QString path = saved(writer.bytes());
        const Outcome outcome = runWakeline({"latency", path});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.error.contains("add -e sched_waking"));
        QCOMPARE(runWakeline({"latency", path, "--fail-over", "1ms"}).status, 1);
        QVERIFY(runWakeline({"export", path, "--table", "states"}).error.contains("add -e sched_waking"));
        QCOMPARE(runWakeline({"export", path, "--table", "slices"}).error, "");
    }

    void aTraceWithoutPrioritiesFailsARealTimeLimit() {
        const QString path =
            saved("a 5 [000] 1.000010: PERF_RECORD_SWITCH_CPU_WIDE OUT preempt  next pid/tid:     6/6\n"
                  "b 6 [000] 1.000011: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     5/5\n"
                  "b 6 [000] 1.000020: PERF_RECORD_SWITCH_CPU_WIDE OUT          next pid/tid:     5/5\n"
                  "a 5 [000] 1.000021: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     6/6\n");
        const QStringList gate{"latency", path, "--kind", "preempt", "--fail-over", "1us"};
        QCOMPARE(runWakeline(gate).status, 3);
        const Outcome blind = runWakeline(gate + QStringList{"--real-time"});
        QCOMPARE(blind.status, 1);
        QVERIFY2(blind.error.contains("No priorities were recorded"), blind.error);
    }

    void nothingIsIgnoredInSilence() {
        const std::vector<std::pair<QStringList, const char*>> cases{
            {{"export", "--filter", "cpu == 1", "--filter", "cpu == 2"}, "only the last counts"},
            {{"export", "--table", "threads", "--cpu", "1"}, "have no CPU"},
            {{"export", "--table", "waits", "--filter", "dur > 1.5"}, "1.5 nanoseconds"},
            {{"export", "--filter", "comm is audio"}, "holds no comparison"},
            {{"info", "--filter", "event == sched_swich"}, "Did you mean sched_switch?"},
            {{"latency", "--filter", "comm == audoi"}, "Did you mean audio?"},
            {{"latency", "--filter", "kind == preempt"}, "only with --kind preempt"},
            {{"explain", "--tid", "157", "--at", "9.04", "--from", "9.5"}, "--at lies outside"},
            {{"sql", "select count(*) from events", "--filter", "dur > 1ms"}, "narrows no table"}};
        for (auto [arguments, words] : cases) {
            arguments.insert(1, samplePath);
            const Outcome outcome = runWakeline(arguments);
            QCOMPARE(outcome.status, 0);
            QVERIFY2(outcome.error.contains(words), words);
        }
        QCOMPARE(runWakeline({"export", samplePath, "--tid", "1", "--tid", "157", "--table", "waits"})
                     .error.count("more than once"),
                 0);
    }

    void aPartHasTheRowsOfItsRange() {
        const QStringList waits{"export", samplePath, "--table", "waits", "--from", "9.036", "--to", "9.1"};
        const Outcome part = runWakeline(waits + QStringList{"--part"});
        QVERIFY(part.error.contains("partial_load"));
        QCOMPARE(part.out, runWakeline(waits).out);
    }

    void filtersAndSql() {
        QCOMPARE(runWakeline(
                     {"export", samplePath, "--table", "waits", "--filter", "dur > 6.7ms && comm == audio"})
                     .out.count('\n'),
                 2);
        QCOMPARE(
            runWakeline({"sql", samplePath, "select max(dur_ns) as worst from waits where tid = 157"}).out,
            "worst\r\n6737653\r\n");
        QVERIFY(runWakeline({"info", samplePath, "--json", "--filter", "event == sched_switch"})
                    .out.contains("\"events\": 1926,"));
        QVERIFY(runWakeline({"info", samplePath, "--filter", "event == sched_switch"})
                    .out.contains("Matching:     1,926 events"));
        QCOMPARE(runWakeline({"sql", samplePath, "-- a comment\nselect 1 as a"}).out, "a\r\n1\r\n");
        const Outcome absent = runWakeline({"export", samplePath, "--event", "sched_swich"});
        QVERIFY(absent.status == 0 && absent.error.contains("sched_switch"));
    }

    void aMemberOfAnArchiveIsChosenByName() {
        saved(contentsOf(samplePath).toStdString(), "a.dat");
        const QString second = saved(busySchedule(1, 2, 200).bytes(), "b.dat");
        const QString archive = scratchPath("two.tar");
        QCOMPARE(QProcess::execute("tar", {"-cf", archive, "-C", scratchPath("."), "a.dat", "b.dat"}), 0);
        const Outcome unchosen = runWakeline({"info", archive});
        QVERIFY2(unchosen.status == 1 && unchosen.error.contains("--member") &&
                     unchosen.error.contains("b.dat"),
                 unchosen.error);
        QCOMPARE(runWakeline({"export", archive, "--member", "b.dat"}).out,
                 runWakeline({"export", second}).out);
        const Outcome compared =
            runWakeline({"compare", archive, archive, "--member", "a.dat", "--after-member", "b.dat"});
        QCOMPARE(compared.status, 0);
        QCOMPARE(compared.out, runWakeline({"compare", samplePath, second}).out);
        QVERIFY(runWakeline({"compare", second, archive}).error.contains("--after-member"));
    }

    void lostEventsAreOnlyAWarning() {
        TraceWriter writer;
        writer.marker({10, 0, 1}, "a");
        writer.lose(0, 12);
        writer.marker({20, 0, 1}, "b");
        const Outcome outcome = runWakeline({"info", saved(writer.bytes()), "--json"});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.error.contains("warning") && outcome.error.contains("12 events"));
        const auto first = nlohmann::json::parse(outcome.out.toStdString()).at("diagnostics").at(0);
        QCOMPARE(first.at("code").get<std::string>(), "lost_events");
        QCOMPARE(first.at("count").get<int>(), 1);
        QVERIFY(first.at("message").is_string());
    }

    void failuresHaveAStatusAndASentence_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("words");
        const auto row = [](const QStringList& arguments, int status, const char* words) {
            QTest::newRow(words) << arguments << status << words;
        };
        const QString copy = saved(contentsOf(samplePath).toStdString());
        row({"info", "absent.dat"}, 1, "absent.dat: there is no such file");
        row({"snapshot", saved(""), "-o", scratchPath("x.png")}, 1, "the file is empty");
        row({"export", samplePath, "-o", scratchPath("no/x.csv")}, 1, "its folder does not exist");
        row({"export", copy, "-o", copy}, 1, "it is the trace itself");
        row({samplePath}, 1, "no display");
        row({"info"}, 2, "needs a trace file");
        row({"frobnicate", samplePath}, 2, "not a command");
        row({"info", samplePath, "--nope"}, 2, "no option --nope");
        row({"info", samplePath, "--jsno"}, 2, "Did you mean --json?");
        row({"latancy", samplePath}, 2, "Did you mean latency?");
        row({"compare", "-", "-"}, 2, "from standard input");
        row({"sql", samplePath, "select", "1"}, 2, "must be in quotes");
        row({"export", samplePath, "--filter", "dur > 1ms"}, 2, "a column of the slices, waits");
        row({"info", samplePath, "--table", "waits"}, 2, "does not apply to info");
        row({"export", samplePath, "--table", "nope"}, 2, "one of events, slices");
        row({"export", samplePath, "--from", "soon"}, 2, "a time such as");
        row({"export", samplePath, "--from", "9.5", "--to", "9"}, 2, "later than --to");
        row({"export", samplePath, "--threads", "0"}, 2, "from 1 to 1024");
        row({"latency", samplePath, "--fail-over", "5"}, 2, "a duration with a unit");
        row({"explain", samplePath, "--tid", "157"}, 2, "--at TIME");
        row({"explain", samplePath, "--tid", "157", "--at", "1"}, 2, "Its states run from 8.");
        row({"compare", samplePath}, 2, "a second trace file");
        row({"export", samplePath, "--filter", "nxt_pid == 1"}, 2, "next_pid");
        row({"sql", samplePath, "select * from nothing_here"}, 2, "no such table");
        row({"snapshot", samplePath}, 2, "needs -o");
        row({"snapshot", samplePath, "-o", "x.png", "--size", "big"}, 2, "a size from");
    }
    void failuresHaveAStatusAndASentence() {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, words);
        const Outcome outcome = runWakeline(arguments);
        QCOMPARE(outcome.status, status);
        QVERIFY2(outcome.error.contains(words.toUtf8()), outcome.error);
        QCOMPARE(outcome.out, "");
    }

    void aFullDiskHarmsNoOldFile() {
        const QDir folder(scratchPath("full"));
        QVERIFY(folder.mkpath("."));
        const QString old = saved("precious", "full/out.csv");
        QProcess shell;
        shell.start("sh", {"-c", R"(ulimit -f 64 && exec "$@")", "sh", WAKELINE_PROGRAM, "export", samplePath,
                           "-o", old});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(shell.exitCode(), 1);
        QVERIFY(shell.readAllStandardError().contains("Cannot write " + old.toUtf8() + ": file too large."));
        QCOMPARE(contentsOf(old), "precious");
        QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList("out.csv"));
    }

    void standardOutputByNameIsAppendedTo() {
        const QString all = saved("first\n");
        QVERIFY(QFile::link("/dev/stdout", scratchPath("out-link")));
        for (const QString& name : {QString("/dev/stdout"), QString("/dev/fd/1"), scratchPath("out-link")}) {
            QProcess process;
            process.setStandardOutputFile(all, QIODevice::Append);
            process.start(WAKELINE_PROGRAM, {"sql", samplePath, "select 1 as a", "-o", name});
            QVERIFY(process.waitForFinished() && process.exitCode() == 0);
        }
        QCOMPARE(contentsOf(all), "first\n" + QByteArray("a\r\n1\r\n").repeated(3));
    }

    void noTraceIsWrittenOver() {
        const std::string line =
            "a-1 [000] d..2. 10.000000: sched_waking: comm=b pid=2 prio=120 target_cpu=000\n";
        for (const std::string& bytes :
             {contentsOf(samplePath).toStdString(), line, std::string("\x1f\x8b\x08 packed")}) {
            const QString other = saved(bytes);
            const Outcome outcome = runWakeline({"export", samplePath, "-o", other});
            QVERIFY2(outcome.status == 1 && outcome.error.contains("is a trace"), outcome.error);
            QCOMPARE(contentsOf(other).toStdString(), bytes);
        }
        // An export may be replaced, even if it quotes a trace.
        TraceWriter writer;
        writer.marker({10, 0, 1}, "copy of\n" + line + line);
        const QStringList again{"export", saved(writer.bytes()), "-o", scratchPath("again.csv")};
        QCOMPARE(runWakeline(again).status + runWakeline(again).status, 0);
    }

    void progressGoesOnlyToATerminal() {
        const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
        QVERIFY(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
        QProcess piped;
        QProcess watched;
        watched.setStandardErrorFile(ptsname(terminal));
        for (QProcess* process : {&piped, &watched}) // each waits for its input
            process->start(WAKELINE_PROGRAM, {"info", "-"});
        QByteArray shown;
        const auto shows = [&](const char* text) {
            for (char next = 0; read(terminal, &next, 1) == 1;)
                shown += next;
            return shown.contains(text);
        };
        QTRY_VERIFY_WITH_TIMEOUT(shows("wakeline: Reading... 0 %"), 60'000);
        for (QProcess* process : {&piped, &watched}) {
            process->write(contentsOf(samplePath));
            process->closeWriteChannel();
            QVERIFY(process->waitForFinished() && process->exitCode() == 0);
        }
        QTRY_VERIFY(shows("    \r") && shown.endsWith("    \r")); // it is wiped out
        QCOMPARE(piped.readAllStandardError(), "");
        QCOMPARE(watched.readAllStandardOutput(), piped.readAllStandardOutput());
        close(terminal);
    }

    void aTerminalGetsNoControlCharacters() {
        TraceWriter writer;
        const std::string name = "\x1b]x\xc2\x9b\u202e\r\x7f\u202c"; // NOLINT(misc-misleading-bidirectional)
        writer.setName(5, name);
        writer.waking({10, 0, 0}, 5);
        writer.switchTo({20, 0, 0}, 5, Runnable);
        writer.marker({30, 0, 5}, name);
        const QString path = saved(writer.bytes());
        const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
        QVERIFY(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
        for (QStringList arguments :
             std::vector<QStringList>{{"export"},
                                      {"sql", "select name from spans"},
                                      {"latency"},
                                      {"latency", "--json"},
                                      {"compare", path},
                                      {"explain", "--tid", "5", "--at", "15ns"},
                                      {"explain", "--tid", "5", "--at", "15ns", "--json"}}) {
            arguments.insert(1, path);
            QProcess process;
            process.setStandardOutputFile(ptsname(terminal));
            process.start(WAKELINE_PROGRAM, arguments);
            QVERIFY(process.waitForFinished() && process.exitCode() == 0);
            QByteArray shown;
            std::array<char, 4096> piece{};
            for (ssize_t size = 0; (size = read(terminal, piece.data(), piece.size())) > 0;)
                shown.append(piece.data(), size);
            QVERIFY2(shown.contains("]x\\u009b\\u202e"), shown);
            QVERIFY2(!QString(shown).remove("\r\n").contains(QRegularExpression("[\\p{Cc}\\p{Cf}]")), shown);
        }
        close(terminal);
        QVERIFY(runWakeline({"export", path}).out.contains(name.c_str()));
        QVERIFY(runWakeline({"latency", path}).out.contains("\\x1b]x\\u009b\\u202e"));
    }

    void snapshotPaintsTheWindow() {
        const auto picture = [](const QStringList& more) {
            const QString path = scratchPath("window.png");
            const Outcome outcome =
                runWakeline(QStringList{"snapshot", samplePath, "-o", path, "--size", "1200x700"} + more);
            return outcome.status == 0 && outcome.error.isEmpty() ? QImage(path) : QImage();
        };
        const QImage whole = picture({});
        QCOMPARE(whole.size(), QSize(1200, 700));
        QCOMPARE(picture({"--threads", "1"}), whole);
        const QImage zoomed = picture({"--from", "9.03", "--to", "9.05"});
        QCOMPARE(zoomed.size(), whole.size());
        QVERIFY(zoomed != whole);
    }
};

const Suite<TestCli> suite("cli");

} // namespace wakeline::testing::cli_suite

#include "tst_cli.moc"
