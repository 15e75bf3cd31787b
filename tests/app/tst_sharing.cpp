#include "model/export/parquet_sink.h"
#include "model/export/typing_sink.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

#include <QComboBox>
#include <QDir>
#include <QMenuBar>
#include <QRandomGenerator>

#include <nlohmann/json.hpp>

namespace wakeline::testing::sharing_suite {

/// Events without their index, or the complete rows of another table.
QStringList rowsInside(const Trace& trace, Table table, TimeRange window) {
    const auto complete = findColumn(columnsOf(table), "complete");
    QStringList inside;
    for (const QString& row : rowsOf(trace, RowChoice{table, window})) {
        const QStringList cells = row.split(',');
        const Timestamp start = cells[0].toLongLong();
        if (!complete)
            inside << row.section(',', 1);
        else if (cells[static_cast<int>(*complete)] == "1" &&
                 window.contains({start, start + cells[1].toLongLong()}))
            inside << row;
    }
    return inside;
}

/// Keeps what it is given.
struct KeptRows final : RowSink {
    void begin(std::span<const ColumnInfo> columns) override {
        for (const ColumnInfo& column : columns)
            kinds.push_back(column.kind);
    }
    void add(std::span<const Cell> cells) override {
        for (const Cell& cell : cells)
            texts.push_back(cell.toString());
    }
    void finish() override {}

    std::vector<FieldKind> kinds;
    std::vector<std::string> texts;
};

/// Parquet, cuts, reports and several traces at once. DuckDB reads the Parquet files in `./dev corpus`.
class TestSharing : public QObject {
    Q_OBJECT

    static void chooseInFileMenu(WindowDriver& driver, Qt::Key letter) {
        driver.press(Qt::Key_F, Qt::AltModifier);
        QTRY_VERIFY(QApplication::activePopupWidget() != nullptr);
        QTest::keyClick(QApplication::activePopupWidget(), letter);
    }

private slots:
    void initTestCase() { setUpTestApplication(); }

    void aCutHasTheRowsOfItsWindow() {
        QRandomGenerator random(1);
        for (unsigned seed = 0; seed < 8; ++seed) {
            const Flavour flavour{seed % 2 == 0 ? 6 : 7, seed % 4 == 1 ? "zlib" : "none", seed % 3 == 0,
                                  seed < 4 ? 8U : 4U};
            const auto whole = load(busySchedule(seed, 3, 1500, seed == 5 ? 400'000'000 : 2000, flavour));
            const auto first = static_cast<EventId>(random.bounded(whole->events.size() / 2));
            const TimeRange window{whole->events.time(first),
                                   whole->events.time(first + whole->events.size() / 3)};
            const auto cut = cutOf(*whole, window);
            for (const Table table : {Table::Events, Table::Slices, Table::Waits, Table::Spans}) {
                QVERIFY(!rowsInside(*whole, table, window).isEmpty());
                QCOMPARE(rowsInside(*cut, table, window), rowsInside(*whole, table, window));
            }
            QVERIFY(cut->gaps.empty());
        }
    }

    void aCutKeepsGapsNamesAndOpenSpans() {
        TraceWriter writer;
        writer.setName(5, "a b%\xc3\xa9");
        writer.switchTo({10, 0, 0}, 5);
        writer.marker({11, 1, 6}, "early");
        writer.marker({20, 0, 5}, "B|4|outer");
        writer.marker({100, 0, 5}, "B|4|inner");
        writer.marker({110, 0, 5}, "E|4");
        writer.marker({120, 0, 5}, "E|4");
        writer.lose(0, 7);
        writer.marker({130, 0, 5}, "after");
        writer.lose(1, 3);
        writer.marker({900, 1, 6}, "late");
        const auto cut = cutOf(*load(writer), {100, 200});
        QCOMPARE(cut->gaps.size(), 2U);
        QCOMPARE(cut->gaps[0].times, (TimeRange{120, 130}));
        QCOMPARE(cut->gaps[0].lost, LossCount{7});
        QCOMPARE(cut->gaps[1].origin.cpu, 1U);
        QCOMPARE(cut->threadName(cut->emitter(0)), "a b%\xc3\xa9");
        QCOMPARE(rowsOf(*cut, Table::Spans).filter(",sync,"),
                 QStringList({"100,20,5,4,outer,0,sync,0,,", "100,10,5,4,inner,1,sync,0,,"}));
    }

    void theEdgesOfACutInventNothing() {
        TraceWriter writer;
        writer.switchTo({10, 0, 5}, 0);
        writer.switchTo({20, 1, 0}, 6);
        writer.waking({90, 1, 6}, 5);
        writer.wakeup({110, 0, 0}, 5);
        writer.switchTo({120, 0, 0}, 5);
        writer.switchTo({130, 0, 5}, 0);
        writer.waking({140, 1, 6}, 5);
        writer.marker({90'000'000, 1, 6}, "still here");
        writer.switchTo({95'000'000, 0, 0}, 5);
        const auto cut = cutOf(*load(writer), {100, 90'000'000});
        QCOMPARE(rowsInside(*cut, Table::Waits, {}), QStringList());
        QVERIFY(cut->gaps.empty());
    }

    void aCutOfTextKeepsItsLinesAndLosses() {
        const std::string inside =
            "  a-5 [000] .... 2.000000: tracing_mark_write: B|5|inner\n"
            "CPU:1 [LOST 4 EVENTS]\n"
            "  b-6 [001] .... 2.500000: <stack trace>\n => schedule\n => do_nanosleep\n";
        const QString whole = saved("# tracer: nop\n# entries-in-buffer/entries-written: 5/5   #P:4\n"
                                    "  a-5 [000] .... 1.000000: tracing_mark_write: B|5|outer\n" +
                                    inside + "  a-5 [000] .... 9.000000: tracing_mark_write: E|5\n");
        const Outcome cut = runWakeline({"cut", whole, "--from", "2", "--to", "3", "-o", "-"});
        QVERIFY2(cut.out.endsWith(inside.c_str()), cut.out);
        QVERIFY(cut.out.contains("2/2   #P:4\n") && cut.out.contains("# wakeline: span 5 outer\n"));
        QVERIFY(
            runWakeline({"cut", whole, "--from", "4", "--to", "5", "-o", "-"}).error.contains("no event"));
        QCOMPARE(runWakeline({"cut", whole, "-o", "-"}).status, 2);
        QCOMPARE(runWakeline({"cut", whole, "--to", "3", "-o", whole}).status, 1);
    }

    void aColumnGetsTheNarrowestKindThatLosesNothing() {
        const Cell huge = Cell::ofUnsigned(~std::uint64_t{0});
        const std::vector<std::tuple<Cell, Cell, FieldKind>> cases{
            {Cell(), Cell::ofInteger(-1), FieldKind::Signed},
            {huge, Cell::ofInteger(1), FieldKind::Unsigned},
            {huge, Cell::ofInteger(-1), FieldKind::Text},
            {Cell::ofReal(0.5), Cell::ofInteger(1), FieldKind::Real},
            {Cell::ofReal(0.5), Cell::ofInteger((std::int64_t{1} << 53) + 1), FieldKind::Text},
            {Cell::ofInteger(1), Cell::ofText("=x"), FieldKind::Text}};
        for (const auto& [first, last, kind] : cases) {
            auto owner = std::make_unique<KeptRows>();
            const KeptRows& kept = *owner;
            const Job job;
            TypingSink sink(std::move(owner), job);
            sink.begin(std::array{ColumnInfo{"field", ColumnInfo::Any}});
            sink.add({&first, 1});
            sink.add({&last, 1});
            sink.finish();
            QCOMPARE(kept.kinds, std::vector{kind});
            QCOMPARE(kept.texts, (std::vector{first.toString(), last.toString()}));
        }
    }

    void parquetDoesNotDependOnTheThreads() {
        const auto trace = load(busySchedule(3, 4, 70'000));
        QVERIFY(trace->events.size() > 2 * 32768);
        std::array<std::string, 2> files;
        for (const unsigned threads : {1U, 2U}) {
            Job job(threads);
            const auto sink =
                makeParquetSink([&](std::string_view bytes) { files[threads - 1] += bytes; }, {}, job);
            QCOMPARE(writeRows(ChosenRows(*trace, {}, job), *sink, job), trace->events.size());
        }
        QVERIFY(files[0] == files[1] && files[0].starts_with("PAR1") && files[0].ends_with("PAR1"));
        QVERIFY(4 * files[0].size() < csvOf(*trace, {}).size());
    }

    void aFolderAppearsWholeAndReplacesNothing() {
        const QString trace =
            saved("  a-5 [000] .... 1.000000: waits: n=1\n  a-5 [000] .... 2.000000: Waits: n=2\n");
        const QDir folder(scratchPath("tables"));
        QCOMPARE(runWakeline({"export", trace, "--all", "-o", folder.path() + '/'}).status, 0);
        const QStringList files = folder.entryList(QDir::Files);
        QCOMPARE(files.size(), std::ssize(allTables()) + 2);
        QCOMPARE(files.filter("waits", Qt::CaseInsensitive).size(), 3);
        QVERIFY(runWakeline({"export", samplePath, "--all", "-o", folder.path()})
                    .error.contains("not an empty folder"));
        QCOMPARE(folder.entryList(QDir::Files), files);
        QVERIFY(QDir(scratchPath("")).entryList({".wakeline*"}, QDir::Dirs | QDir::Hidden).isEmpty());
    }

    void aReportKeepsTextAsText() {
        std::string text;
        for (const int second : {1, 2})
            text += "  <idle>-0 [000] d... " + std::to_string(second) +
                    ".000000: sched_wakeup: comm=<script>&x pid=5 prio=120 target_cpu=000\n"
                    "  <idle>-0 [000] d... " +
                    std::to_string(second) +
                    ".100000: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
                    "next_comm=<script>&x next_pid=5 next_prio=120\n";
        const QString page = scratchPath("page.html");
        for (int run = 0; run < 2; ++run) // it may replace an earlier report, which is no systrace
            QCOMPARE(runWakeline({"report", saved(text, "<b>.txt"), "-o", page}).status, 0);
        const QByteArray html = contentsOf(page);
        QVERIFY(html.contains("&#60;script&#62;&#38;x") && html.contains("<h1>&#60;b&#62;.txt</h1>"));
        for (const char* unwanted : {"<script", "src=", "href=", "url(", "http:"})
            QVERIFY2(!html.contains(unwanted), unwanted);
        QVERIFY(!html.contains(scratchPath("").toUtf8()));
    }

    void severalTracesGoOnPastOneThatFails() {
        const QString bad = saved("no trace");
        const QString other = saved(busySchedule(1, 2, 300).bytes());
        const Outcome rows = runWakeline({"export", bad, samplePath, other, "--table", "waits"});
        QCOMPARE(rows.status, 1);
        QVERIFY(rows.error.contains(bad.toUtf8()));
        QVERIFY(rows.out.split('\n')[0].endsWith(",trace,machine\r"));
        for (const QString& path : {QString(samplePath), other})
            QCOMPARE(rows.out.count((',' + path + ",\r\n").toUtf8()),
                     rowsOf(*load(path), Table::Waits).size());

        const Outcome gate = runWakeline({"diagnose", samplePath, bad, "--json", "--fail-on-finding"});
        QCOMPARE(gate.status, 3);
        const auto json = nlohmann::json::parse(gate.out.toStdString());
        QCOMPARE(json["findings"][0]["trace"].get<std::string>(), samplePath);
        QCOMPARE(json["failures"][0]["trace"].get<std::string>(), bad.toStdString());
        QCOMPARE(json["traces"].size(), 1U);

        const QString file = scratchPath("none.csv");
        QCOMPARE(runWakeline({"latency", bad, bad, "-o", file}).status, 1);
        QVERIFY(!QFile::exists(file));
        QVERIFY(runWakeline({"latency", samplePath, "-o", "-"}).out.contains("audio,157,401,"));
    }

    void theWindowWritesWhatTheCommandsDo() {
        WindowDriver driver(samplePath);
        driver.session().selection.setRange(worstWait);
        const QStringList window{"--from", QString::number(worstWait.start) + "ns", "--to",
                                 QString::number(worstWait.end) + "ns"};
        chooseInFileMenu(driver, Qt::Key_N);
        driver.saveAs(scratchPath("window.dat"));
        WindowDriver::settle();
        QCOMPARE(contentsOf(scratchPath("window.dat")),
                 runWakeline(QStringList{"cut", samplePath, "-o", "-"} + window).out);

        driver.reactivate();
        driver.session().bookmarks.set({{worstWait, "Glitch", "heard <here>"}});
        chooseInFileMenu(driver, Qt::Key_V);
        driver.saveAs(scratchPath("window.html"));
        WindowDriver::settle();
        const QByteArray html = contentsOf(scratchPath("window.html"));
        QVERIFY(html.contains("<h3>1. audio missed") && html.contains("<svg") &&
                html.contains("heard &#60;here&#62;"));

        driver.reactivate();
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QWidget* dialog = QApplication::activeModalWidget();
        auto* path = dialog->findChild<QLineEdit*>("path");
        QTest::keyClick(path, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(path, scratchPath("window.csv"));
        QTest::keyClick(dialog->findChild<QComboBox*>("format"), Qt::Key_Down);
        QTest::keyClick(path, Qt::Key_Return);
        WindowDriver::settle();
        QCOMPARE(
            runWakeline(QStringList{"export", samplePath, "-o", scratchPath("own.parquet")} + window).status,
            0);
        QCOMPARE(contentsOf(scratchPath("window.parquet")), contentsOf(scratchPath("own.parquet")));
    }
};

const Suite<TestSharing, QApplication> suite("sharing");

} // namespace wakeline::testing::sharing_suite

#include "tst_sharing.moc"
