#include "model/csv/csv_writer.h"
#include "model/filter/filter.h"
#include "model/sql/sql.h"
#include "model/tables/event_list.h"
#include "model/tables/event_pairs.h"
#include "model/tables/field_plot.h"
#include "tests/query/query_fixtures.h"

#include <QFile>
#include <QTest>

#include <fmt/core.h>

#include <random>
#include <thread>

using namespace wakeline;
using namespace wakeline::testing;

namespace {

/// One marker every 10 ns, from thread 1.
TraceWriter markers(const QStringList& texts) {
    TraceWriter writer;
    Timestamp time = 0;
    for (const QString& text : texts) {
        if (text == "LOSS")
            writer.lose(0, 1);
        else
            writer.marker({time += 10, 0, 1}, text.toStdString());
    }
    return writer;
}

/// Thread 5 is woken at 20 and at 60, and CPU 0 changes its frequency at 10, 40 and 70.
std::shared_ptr<const Trace> traceWithFrequencies() {
    constexpr unsigned forkType = 304;
    TraceWriter writer;
    const auto frequency = [&](At at, unsigned kHz) {
        writer.event(at, forkType, writer.number(kHz, 4) + writer.number(0, 4));
    };
    frequency({10, 0, 0}, 1000);
    writer.waking({20, 0, 0}, 5);
    writer.switchTo({30, 0, 0}, 5, Runnable);
    frequency({40, 0, 5}, 2000);
    writer.switchTo({50, 0, 5}, 0);
    writer.waking({60, 0, 0}, 5);
    frequency({70, 0, 0}, 3000);
    writer.switchTo({80, 0, 0}, 5, Runnable);
    // The writer has no such event, so its format takes the place of another.
    std::string bytes = writer.bytes();
    const std::size_t start = bytes.find("name: sched_process_fork");
    const std::size_t size = bytes.find("REC->child_pid\n", start) + 15 - start;
    std::string format =
        formatFile("cpu_frequency", forkType, {{"u32 state", 4}, {"u32 cpu_id", 4}}, R"("")");
    format.resize(size, '\n');
    return load(saved(bytes.replace(start, size, format)));
}

} // namespace

class TestTables : public QObject {
    Q_OBJECT

    Opened sample_{load(samplePath)};

private slots:
    void threadsCountOnlyWhatIsInsideTheWindow() {
        TraceWriter writer;
        writer.switchTo({10, 0, 0}, 5, Runnable);
        writer.switchTo({30, 0, 5}, 0);
        writer.waking({70, 1, 0}, 5);
        writer.switchTo({75, 1, 0}, 5, Runnable);
        writer.switchTo({90, 1, 5}, 0, Zombie);
        writer.marker({100, 0, 0}, "C|7|level|2.5");
        const auto trace = load(writer);
        ExportRequest request = requestFor(Table::Threads);
        QCOMPARE(csvOf(*trace, request),
                 "tid,pid,comm,running_ns,waiting_ns,blocked_ns,switches,migrations\r\n"
                 "5,,t5,35,5,40,2,1\r\n");
        request.window = {20, 72};
        QCOMPARE(rowsOf(*trace, request), QStringList("5,,t5,10,2,40,0,0"));
        QCOMPARE(csvOf(*trace, requestFor(Table::Counters)),
                 "ts_ns,track,value,pid,cpu\r\n100,level,2.5,7,\r\n");
        QCOMPARE(rowsOf(*load(markers({"x"})), Table::Threads), QStringList("1,,,,,,,"));
        QCOMPARE(sqlRows(sample_,
                         "SELECT count(*), min(value) FROM counters WHERE track = 'cpu' || cpu || ' idle'"),
                 QStringList("3496,-1"));
    }

    void aSpecialByteIsFoundAnywhereInACell() {
        for (std::size_t size = 1; size < 40; ++size) {
            for (std::size_t at = 0; at < size; ++at) {
                std::string cell(size, 'x');
                cell[at] = ',';
                QCOMPARE(CsvWriter(true).text(cell).bytes(), fmt::format("\"{}\",", cell));
                cell[at] = '\xff';
                QCOMPARE(CsvWriter(true).text(cell).bytes(), validUtf8(cell) + ',');
            }
        }
    }

    void quickFieldsAreThePlainOnes() {
        const Trace& trace = *sample_.trace;
        const auto reader = trace.source->makeReader();
        for (EventId event = 0; event < trace.events.size(); ++event) {
            std::size_t index = 0;
            for (const FieldValue& field : reader->fields(trace.events.address(event))) {
                Cell cell;
                QVERIFY(reader->readField(trace.events.address(event), index++, cell));
                QCOMPARE(cell.toString(), field.text);
                QCOMPARE(cell.isNumber(), field.isNumber);
            }
        }
    }

    void aFormatNeedsNoQuickFields() {
        ExportRequest request;
        request.eventName = "sched_switch";
        request.filter = "prev_state == S && next_pid > 150 && next_comm ~ o";
        const QStringList expected = rowsOf(*sample_.trace, request);
        QVERIFY(!expected.isEmpty());
        QCOMPARE(rowsOf(*withoutQuickFields(load(samplePath)), request), expected);
    }

    void theCatalogKnowsInjectedEvents() {
        const Opened opened(load(markers({"job: b=1", "B|1|x: y=1", "job: a=2 b=3", "E", "plain"})));
        QCOMPARE(opened.catalog.names().size(), 2U);
        QCOMPARE(opened.catalog.find("job")->count, 2U);
        QVERIFY(opened.catalog.find("job")->fields == std::vector<std::string>({"b", "a"}));
        QVERIFY(!opened.catalog.missingEventMessage("print"));
        QCOMPARE(opened.catalog.missingEventMessage("jbo").value_or(""),
                 "The trace has no event called jbo. Did you mean job?");
    }

    void sortsInTypedOrder() {
        Opened opened(
            load(markers({"e: v=10", "e: v=b", "e: w=1", "e: v=-3", "e: v=9", "e: v=0xffffffffffffffff",
                          "e: v=a", "e: v=9", "f: v=-0.5", "f: v=-2", "f: v=1.5", "f: v=1"})));
        const auto sorted = [&](const std::string& name, bool isDescending) {
            const EventView view(opened.catalog, name);
            return sortEvents(*opened.trace, view, listEvents(opened.catalog, view, "", {}, opened.job),
                              view.requireField("v"), isDescending, opened.job);
        };
        QVERIFY(sorted("e", false) == std::vector<EventId>({3, 4, 7, 0, 5, 6, 1, 2}));
        QVERIFY(sorted("e", true) == std::vector<EventId>({1, 6, 5, 0, 4, 7, 3, 2}));
        QVERIFY(sorted("f", false) == std::vector<EventId>({9, 8, 11, 10}));

        Opened large(load(busySchedule(1, 2, 140'000)));
        const EventView all;
        std::vector<EventId> events = listEvents(large.catalog, all, "", {}, large.job);
        const auto byTid = sortEvents(*large.trace, all, events, all.requireField("tid"), false, large.job);
        std::ranges::stable_sort(events, {}, [&](EventId event) { return large.trace->events.tid(event); });
        QVERIFY(byTid == events);
    }

    void plotsAFieldByAnother() {
        QStringList texts{"load: cpu=10 util=1 path=/", "load: cpu=2 util=5 path=/",
                          "load: cpu=2 util=9 path=/a", "load: cpu=2 util=x path=/",
                          "load: cpu=2 util=0.5 path=/"};
        for (int id = 0; id < 300; ++id)
            texts << QString("many: id=%1").arg(id);
        Opened opened(load(markers(texts)));
        const FieldPlot plot =
            plotField(opened.catalog, {"load", "util", "path == \"/\"", "cpu"}, opened.job);
        QCOMPARE(plot.lines.size(), 2U);
        QCOMPARE(plot.lines[0].name, "util, cpu 2");
        QCOMPARE(plot.lines[0].series.size(), 2U);
        QCOMPARE(plot.lines[0].series.event(1), 4U);
        QCOMPARE(plot.lines[0].series.text(1), "0.5");
        QCOMPARE(plot.note, "Left out: 1 event in which util is no number.");
        QCOMPARE(plotField(opened.catalog, {"many", "id", "", "id"}, opened.job).note,
                 "Only the first 256 values of id are plotted, which leaves out 44 events.");
        QVERIFY_THROWS_EXCEPTION(Error, plotField(opened.catalog, {"load", "utl"}, opened.job));
    }

    void pairsByKey() {
        Opened opened(
            load(markers({"done: d=1 at=9", "go: d=1 s=1", "go: d=2 s=1", "done: d=1 at=1", "go: d=2 s=1",
                          "go: d=1 s=2", "done: d=2 at=1", "LOSS", "done: d=1 at=2", "go: d=3 s=3"})));
        const EventPairs found = pairEvents(opened.catalog, {"go", "done", "d, s", "d,at"}, opened.job);
        QStringList rows;
        for (const EventPair& pair : found.pairs)
            rows << fmt::format("{}-{} {} [{}] {}", pair.begin, pair.end, pair.duration, pair.key,
                                pair.complete)
                        .c_str();
        QCOMPARE(rows, QStringList({"1-3 20 [1 1] true", "4-6 20 [2 1] true", "5-7 20 [1 2] false"}));
        QCOMPARE(found.unmatchedBegins, 2U);
        QCOMPARE(found.unmatchedEnds, 1U);
        QCOMPARE(found.track.lanes.size(), 2U);
        QCOMPARE(found.track.lanes[0].totals(opened.trace->events, {}).busy, 40);
        const Span span = spanAt(*opened.trace, {{LaneRef::Kind::Track, 0, 1, &found.track}, 0});
        QVERIFY(span.name == "go to done" && span.kind == SpanKind::Pair && !span.complete);
        QCOMPARE(pairEvents(opened.catalog, {"go", "go", "tid"}, opened.job).pairs.size(), 4U);
        QVERIFY_THROWS_EXCEPTION(Error, pairEvents(opened.catalog, {"go", "done", "d,s", "d"}, opened.job));
    }

    void sqlTablesAreTheExports() {
        for (const TimeRange window : {TimeRange(), worstWait}) {
            for (const SqlTable& table : sqlTables(sample_.catalog)) {
                const ExportRequest request{table.table, window, {}, table.eventName, false, "tid != 154"};
                if (table.table != Table::Counters) {
                    QCOMPARE(sqlRows(sample_, "SELECT * FROM " + table.name, window, request.filter),
                             rowsOf(*sample_.trace, request));
                }
            }
        }
        QCOMPARE(sqlRows(sample_, "SELECT * FROM counters", {}, "tid == 1"),
                 rowsOf(*sample_.trace, Table::Counters));
        Opened odd(load(markers({"threads: A=1 a=2 cpu=18446744073709551615"})));
        QCOMPARE(sqlRows(odd, "SELECT A, field_a, field_cpu FROM event_threads"),
                 QStringList("1,2,18446744073709551615"));
    }

    /// A unary plus hides a column from the indexes.
    void indexesChangeNoResult() {
        Opened opened(load(eventfulSchedule(7, 900)));
        std::mt19937 random(8);
        const std::array<std::string_view, 5> operators{"=", "<", "<=", ">", ">="};
        for (const std::string_view table :
             {"events", "sched_switch", "job", "slices", "waits", "spans", "states", "counters"}) {
            for (int round = 0; round < 20; ++round) {
                const std::string_view key = table == "counters"                   ? "track"
                                             : round % 3 == 0 && table != "states" ? "cpu"
                                                                                   : "tid";
                const std::string_view op = operators[random() % operators.size()];
                const std::string_view half = round % 4 == 0 ? " + 0.5" : "";
                const auto query = [&](std::string_view plus) {
                    return fmt::format(
                        "SELECT o.ts_ns, (SELECT count(*) FROM {0} WHERE {1}ts_ns {2} o.ts_ns{3} AND "
                        "{1}{4} = o.{4}), (SELECT ts_ns FROM {0} WHERE {1}ts_ns {2} "
                        "o.ts_ns ORDER BY {1}ts_ns {5} LIMIT 1) FROM {0} o LIMIT 8 OFFSET {6}",
                        table, plus, op, half, key, round % 2 == 0 ? "DESC" : "ASC", round % 5);
                };
                const QStringList expected = sqlRows(opened, query("+"));
                QVERIFY(!expected.isEmpty());
                QCOMPARE(sqlRows(opened, query("")), expected);
            }
        }
        QCOMPARE(sqlRows(opened,
                         R"(SELECT "index" FROM events WHERE "index" IN (7, -1, 3, 1e12) ORDER BY 1 DESC)"),
                 QStringList({"7", "3"}));
        QCOMPARE(sqlRows(sample_, "SELECT * FROM spans WHERE tid = 153"),
                 sqlRows(sample_, "SELECT * FROM spans WHERE +tid = 153"));
        QCOMPARE(sqlRows(opened, "SELECT * FROM threads WHERE tid = 110"),
                 sqlRows(opened, "SELECT * FROM threads WHERE +tid = 110"));
    }

    void aQueryOnlyReads() {
        const std::string file = scratchPath("made.db").toStdString();
        for (const std::string& query :
             {fmt::format("ATTACH '{}' AS other", file), fmt::format("VACUUM INTO '{}'", file),
              fmt::format("SELECT load_extension('{}')", file),
              fmt::format("SELECT 1; VACUUM INTO '{}'", file)})
            QVERIFY_THROWS_EXCEPTION(SqlError, sqlRows(sample_, query));
        for (const char* query :
             {"PRAGMA temp_store", "SELECT * FROM pragma_temp_store", "CREATE TEMP TABLE t(a)",
              "DELETE FROM events", "BEGIN", " -- nothing", "SELECT 1; SELECT 2"})
            QVERIFY_THROWS_EXCEPTION(SqlError, sqlRows(sample_, query));
        QVERIFY(!QFile::exists(file.c_str()));
        QCOMPARE(sqlRows(sample_, "SELECT '=1', -2, 0.25, NULL; -- fine"), QStringList("'=1,-2,0.25,"));
        QVERIFY_THROWS_EXCEPTION(FilterError, sqlRows(sample_, "SELECT 1", {}, "nothing == 1"));
    }

    void aWrongQuerySaysWhy() {
        const auto mistakeIn = [&](const std::string& query) -> std::string {
            try {
                sqlRows(sample_, query);
            } catch (const SqlError& error) {
                return fmt::format("{} {}", error.offset.value_or(0), error.what());
            }
            return {};
        };
        QCOMPARE(mistakeIn("SELECT nope FROM waits"), "7 no such column: nope");
        QCOMPARE(mistakeIn("SELECT 1 FROM wait"), "0 no such table: wait. Did you mean waits?");
    }

    void anEndlessQueryCanBeCancelled() {
        Job job(1);
        std::jthread canceller;
        const SqlReceiver receiver{[&](const auto&) { canceller = std::jthread([&] { job.cancel(); }); },
                                   [](auto) { return true; }};
        const SqlRequest request{
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"};
        QVERIFY_THROWS_EXCEPTION(Cancelled, runSql(sample_.catalog, request, receiver, job));
    }

    void theManualsExamplesGiveRows() {
        const QString page = contentsOf(WAKELINE_SOURCE_DIR "/docs/filters-and-sql.md");
        const QString filters =
            page.section("| Filter | Table | Keeps |\n|---|---|---|\n", 1).section("\n\n", 0, 0);
        QVERIFY(filters.count('\n') >= 5);
        for (const QString& line : filters.split('\n')) {
            const auto* table = std::ranges::find(tableNames, line.section('`', 3, 3).toStdString());
            QVERIFY2(table != tableNames.end(), qPrintable(line));
            ExportRequest request = requestFor(static_cast<Table>(table - tableNames.begin()));
            request.filter = line.section('`', 1, 1).toStdString();
            QVERIFY2(!rowsOf(*sample_.trace, request).isEmpty(), qPrintable(line));
        }
        const QStringList queries = page.split("```sql\n").mid(1);
        QCOMPARE(queries.size(), 5);
        for (const QString& block : queries) {
            const std::string query = block.section("```", 0, 0).toStdString();
            if (block.contains(" frequency'")) { // the sample's machine had none
                Opened opened(traceWithFrequencies());
                QCOMPARE(sqlRows(opened, query), QStringList({"20,10,t5,0,1000", "60,20,t5,0,2000"}));
            } else {
                QVERIFY2(!sqlRows(sample_, query).isEmpty(), query.c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestTables)
#include "tst_tables.moc"
