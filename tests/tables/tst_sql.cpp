#include "model/filter/filter.h"
#include "model/sql/sql.h"
#include "tests/support/suite.h"
#include "tests/tables/query_fixtures.h"

#include <QFile>
#include <QTest>
#include <fmt/core.h>

#include <random>
#include <thread>

namespace wakeline::testing::sql_suite {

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

class TestSql : public QObject {
    Q_OBJECT

    Opened sample_{load(samplePath)};

private slots:
    void sqlTablesAreTheExports() {
        for (const TimeRange range : {TimeRange(), worstWait}) {
            for (const SqlTable& table : sqlTables(sample_.catalog)) {
                const bool hasTid = findColumn(columnsOf(table.table), "tid").has_value();
                const RowChoice request{table.table, range, {}, table.eventName, hasTid ? "tid != 154" : ""};
                QCOMPARE(sqlRows(sample_, "SELECT * FROM " + table.name, range, request.filter),
                         QString::fromStdString(csvOf(*sample_.trace, request))
                             .split("\r\n", Qt::SkipEmptyParts)
                             .mid(1));
            }
        }
        QCOMPARE(sqlRows(sample_, "SELECT ts_ns, track, value, pid, cpu FROM counters", {}, "tid == 1"),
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

    void aResultIsKeptUpToALimit() {
        const auto stored = [&](std::size_t mostCells) {
            const SqlQuery query =
                openQuery(sample_.catalog, {"VALUES (1, 'b'), (2.5, NULL), (-1, 'a')"}, sample_.job);
            return storeRows(*query.cursor, {}, mostCells);
        };
        QVERIFY(stored(5).isCutShort && stored(5).rows.count == 2);
        const auto [rows, isCutShort] = stored(6);
        QVERIFY(!isCutShort && rows.columns[0].isNumeric() && !rows.columns[1].isNumeric());
        const std::vector<std::size_t> places{0, 1, 2};
        QCOMPARE(
            copiedText(rows.sorted(0, true, sample_.job), places, std::span(places).first(2), sample_.job),
            "2.5\t\n1\tb\n-1\ta\n");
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
        QCOMPARE(mistakeIn("SELECT nope FROM counters"),
                 "7 no such column: nope. The counters table has ts_ns, track, value, pid, cpu, machine.");
        QCOMPARE(mistakeIn("SELECT w.ts FROM waits w"), "7 no such column: w.ts. Did you mean ts_ns?");
        QCOMPARE(mistakeIn("SELECT s.comm FROM spans s, waits"), "7 no such column: s.comm.");
        QVERIFY(mistakeIn("SELECT nxt_pid FROM sched_switch").ends_with("Did you mean next_pid?"));
        QCOMPARE(mistakeIn("SELECT \"dur\" FROM waits"),
                 "7 no such column: dur. Did you mean dur_ns? A text needs single quotes.");
        QCOMPARE(mistakeIn("SELECT dur_ns > '1ms' FROM waits"),
                 "16 '1ms' is a text, and is compared with a number. Times are nanoseconds: write 1000000.");
        QVERIFY(mistakeIn("SELECT index FROM events").ends_with("with the quotes."));
        QVERIFY(mistakeIn("SELECT 1 FROM elephants").ends_with("and one for each event name."));
        QCOMPARE(mistakeIn("SELECT 1 FROM wait"), "0 no such table: wait. Did you mean waits?");
    }

    void aNumberIsNotComparedWithAText() {
        for (const char* query :
             {"SELECT 1 FROM waits WHERE dur_ns > '1ms'", "SELECT 1 FROM waits w WHERE '1ms' < w.dur_ns",
              "SELECT sum(dur_ns > 'long') FROM waits",
              "SELECT 1 FROM waits WHERE dur_ns NOT BETWEEN 5 AND '2 s'",
              "SELECT tid FROM waits w GROUP BY tid HAVING max(w.dur_ns) > '1000'",
              "SELECT 1 FROM waits WHERE tid IN ('157', 'audio')",
              "SELECT max(dur_ns) AS worst FROM waits GROUP BY tid HAVING worst > '1ms'",
              "SELECT 1 FROM waits WHERE waker_tid = ''", "SELECT 1 FROM sched_switch WHERE next_pid = '157'",
              "SELECT 1 FROM sched_switch WHERE cpu = 9 OR prev_state = 'S'",
              "SELECT 1 FROM waits WHERE \"dur\" > 1000000", "SELECT 1 FROM waits WHERE comm = \"audio\""})
            QVERIFY_THROWS_EXCEPTION(SqlError, sqlRows(sample_, query));
        for (const char* query :
             {"SELECT 1 FROM waits WHERE tid = '157' AND waker_tid != '' OR comm > '1ms' -- dur_ns > '1ms'",
              "SELECT 1 FROM waits WHERE 'c' || cpu = 'c1' AND typeof(dur_ns) = 'integer'",
              "SELECT 1 FROM waits WHERE tid = '15' || '7'",
              "SELECT 1 FROM (SELECT hex(tid) AS tid FROM waits) WHERE tid != 'zz'",
              "SELECT 'dur_ns > ''1ms'' ' FROM \"Waits\"", "SELECT tid IN ('1'), 'a', 'b' FROM [waits]",
              "SELECT 1 FROM sched_switch WHERE next_comm IN ('audio', '157')"})
            QVERIFY2(!sqlRows(sample_, query).isEmpty(), query);
        Opened mixed(load(markers({"e: v=1 big=0", "e: v=b big=18446744073709551615"})));
        QCOMPARE(sqlRows(mixed, "SELECT count(*) FROM e WHERE v = 'b' AND big = '18446744073709551615'"),
                 QStringList("1"));
    }

    void aFilterNarrowsOneTable() {
        const auto outcome = [&](const std::string& query,
                                 const std::string& filter = "dur > 1ms") -> std::string {
            try {
                const SqlQuery opened = openQuery(sample_.catalog, {query, {}, filter}, sample_.job);
                return opened.narrowedTable + ':' + listInWords(opened.warnings, "and");
            } catch (const SqlError& error) {
                return error.what();
            }
        };
        QCOMPARE(outcome("SELECT count(*) FROM sched_switch"),
                 ":The filter narrows no table of this query. It fits only slices, waits, spans, states, "
                 "findings, activations, flows and frames.");
        QCOMPARE(outcome("SELECT count(*) AS waits FROM threads, waits ORDER BY 1, waits"), "waits:");
        QCOMPARE(
            outcome("WITH s AS (SELECT * FROM spans) SELECT (SELECT 1 FROM s) FROM waits WHERE waits.tid"),
            "waits:The filter narrows waits, the query's first table, and leaves spans whole.");
        QVERIFY(outcome("SELECT 1 FROM waits", "comm == audoi").ends_with("Did you mean audio?"));
        for (const char* query :
             {"SELECT 1 FROM waits a JOIN waits b USING (tid)", "SELECT 1 FROM threads, waits, slices",
              "SELECT 1 FROM waits WHERE dur_ns > (SELECT avg(dur_ns) FROM Waits)",
              "SELECT tid FROM waits UNION SELECT tid FROM slices"})
            QVERIFY2(outcome(query).starts_with("It is unclear"), query);

        const std::string join = "SELECT w.ts_ns, s.dur_ns FROM waits w JOIN slices s ON s.tid = w.tid AND "
                                 "s.ts_ns = w.ts_ns + w.dur_ns";
        QCOMPARE(sqlRows(sample_, join + " ORDER BY 1, 2", {}, "dur > 1ms"),
                 sqlRows(sample_, join + " WHERE w.dur_ns > 1000000 ORDER BY 1, 2"));
    }

    /// Each of these would take minutes if it were quadratic.
    void manyThreadsAndNamesCostLittle() {
        constexpr int count = 30'000;
        TraceWriter writer;
        for (int number = 1; number <= count; ++number)
            writer.marker({number, 0, number}, fmt::format("name{}: v=1", number));
        Opened opened(load(writer));
        for (const char* key : {"nullif(e.tid, e.tid)", "-0.5 - e.tid"})
            QCOMPARE(sqlRows(opened,
                             fmt::format(
                                 "SELECT count((SELECT comm FROM threads t WHERE t.tid = {})) FROM events e",
                                 key)),
                     QStringList("0"));
        QCOMPARE(sqlRows(opened, "SELECT tid FROM threads WHERE tid IN (7.0, '8', 9.5)"),
                 QStringList({"7", "8"}));
        QCOMPARE(sqlRows(opened, "SELECT tid, v FROM NAME29999"), QStringList("29999,1"));
    }

    void anEndlessQueryCanBeCancelled() {
        Job job(1);
        const SqlRequest request{
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"};
        const SqlQuery query = openQuery(sample_.catalog, request, job);
        const std::jthread canceller([&] { job.cancel(); });
        QVERIFY_THROWS_EXCEPTION(Cancelled, query.cursor->next());
    }

    void theManualsExamplesGiveRows() {
        const QString page = contentsOf(WAKELINE_SOURCE_DIR "/docs/filters-and-sql.md");
        const QString filters =
            page.section("| Filter | Table | Keeps |\n|---|---|---|\n", 1).section("\n\n", 0, 0);
        QVERIFY(filters.count('\n') >= 5);
        for (const QString& line : filters.split('\n')) {
            const auto table = tableCalled(line.section('`', 3, 3).toStdString());
            QVERIFY2(table, qPrintable(line));
            RowChoice request = requestFor(table.value_or(Table::Events));
            request.filter = line.section('`', 1, 1).toStdString();
            QVERIFY2(!rowsOf(*sample_.trace, request).isEmpty(), qPrintable(line));
        }
        const QStringList queries = page.split("```sql\n").mid(1);
        QCOMPARE(queries.size(), 3);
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

const Suite<TestSql> suite("sql");

} // namespace wakeline::testing::sql_suite

#include "tst_sql.moc"
