#include "app/files/output_file.h"
#include "model/export/csv_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

namespace wakeline::testing::export_suite {

class TestExport : public QObject {
    Q_OBJECT

private slots:
    void cellsAreQuotedAndStayText() {
        CsvWriter csv(false);
        for (const char* cell : {"plain", "a,b", "say \"x\"", "two\nlines", "=SUM(A1)", "-1", "@x,", "\tx",
                                 "ok \xc3\xa9 bad \xff \xe2\x82"})
            csv.text(cell);
        csv.number(-1).endRow();
        QCOMPARE(csv.bytes(), "plain,\"a,b\",\"say \"\"x\"\"\",\"two\nlines\",'=SUM(A1),'-1,\"'@x,\",'\tx,ok "
                              "\xc3\xa9 bad \xef\xbf\xbd \xef\xbf\xbd,-1\r\n");
        QCOMPARE(CsvWriter(true).text("=SUM(A1)").bytes(), "=SUM(A1),");
    }

    /// Users' scripts rely on these. Columns may be added at the end, and never changed.
    void headersAreStable() {
        const auto trace = load(TraceWriter());
        QCOMPARE(csvOf(*trace, requestFor(Table::Events)),
                 "index,ts_ns,cpu,tid,comm,event,instance,details,machine\r\n");
        QCOMPARE(csvOf(*trace, requestFor(Table::Slices)),
                 "ts_ns,dur_ns,cpu,tid,comm,prio,end_state,complete,machine\r\n");
        QCOMPARE(csvOf(*trace, requestFor(Table::Waits)),
                 "ts_ns,dur_ns,tid,comm,prio,kind,cpu,waker_tid,waker_context,complete,bound,machine\r\n");
        QCOMPARE(csvOf(*trace, requestFor(Table::Spans)),
                 "ts_ns,dur_ns,tid,pid,name,depth,kind,complete,cpu,track,machine\r\n");
        QCOMPARE(csvOf(*trace, requestFor(Table::States)),
                 "ts_ns,dur_ns,tid,comm,state,complete,blocked_function,io_wait,machine\r\n");
    }

    void aRangeKeepsWholeRowsThatTouchIt() {
        const auto trace = load(busySchedule(1, 3, 600, 6));
        for (const Table table : {Table::Events, Table::Slices, Table::Waits, Table::Spans, Table::States}) {
            const QStringList all = rowsOf(*trace, table);
            for (Timestamp start = trace->times.start - 20; start < trace->times.end + 20; start += 13) {
                RowChoice request = requestFor(table);
                request.range = {start, start + start % 7};
                QStringList expected = all;
                expected.removeIf([&](const QString& row) {
                    const Timestamp first = row.section(',', 0, 0).toLongLong();
                    const Timestamp second = row.section(',', 1, 1).toLongLong();
                    return !request.range.touches(table == Table::Events ? TimeRange{second, second}
                                                                         : TimeRange{first, first + second});
                });
                QCOMPARE(rowsOf(*trace, request), expected);
            }
        }
    }

    void tracksChooseRowsByCpuOrThread() {
        const auto trace = load(busySchedule(2, 3, 600));
        RowChoice request = requestFor(Table::Slices);
        QStringList expected = rowsOf(*trace, request);
        expected.removeIf([](const QString& row) {
            return row.section(',', 2, 2) != "1" && row.section(',', 3, 3) != "104";
        });
        request.tracks = TrackSet{{1}, {trace->threadFinder.find(104, 0)}};
        QVERIFY(expected.size() > 50);
        QCOMPARE(rowsOf(*trace, request), expected);
    }

    void oneEventGetsAColumnForEachField() {
        TraceWriter writer;
        writer.setName(5, "=evil");
        writer.waking({10, 0, 1}, 5);
        writer.marker({20, 0, 1}, "job: id=-1 note=two words");
        writer.marker({30, 0, 1}, "job:  size=4 id=2");
        writer.marker({40, 0, 1}, "jobs: id=3");
        const auto trace = load(writer);
        RowChoice request;
        request.eventName = "sched_waking";
        QCOMPARE(csvOf(*trace, request), "index,ts_ns,cpu,tid,comm,event,instance,field_comm,pid,"
                                         "machine\r\n0,10,0,1,,sched_waking,,'=evil,5,\r\n");
        request.eventName = "job";
        QCOMPARE(csvOf(*trace, request),
                 "index,ts_ns,cpu,tid,comm,event,instance,id,note,size,machine\r\n1,20,0,1,,"
                 "print,,-1,two words,,\r\n2,30,0,1,,print,,2,,4,\r\n");
    }

    void aRangeOfCountersStartsWithTheValueInForce() {
        TraceWriter writer;
        for (const auto& [time, text] :
             {std::pair(10, "C|7|a|1"), {20, "C|7|b|5"}, {30, "C|7|a|2"}, {40, "C|7|a|3"}})
            writer.marker({time, 0, 7}, text);
        const auto trace = load(writer);
        const auto within = [&](TimeRange range) {
            return rowsOf(*trace, {Table::Counters, range}).join(' ');
        };
        QCOMPARE(within({22, 25}), "10,a,1,7, 20,b,5,7,");
        QCOMPARE(within({30, 35}), "20,b,5,7, 30,a,2,7,");
        QCOMPARE(within({35, 99}), "20,b,5,7, 30,a,2,7, 40,a,3,7,");
        QCOMPARE(within({0, 9}) + within({41, 99}), "");
    }

    void anEventWithTooManyFieldsIsRefused() {
        TraceWriter writer;
        for (int line = 0; line < 50; ++line) {
            std::string text = "wide:";
            for (int key = line * 40; key < line * 40 + 40; ++key)
                text += " k" + std::to_string(key) + '=' + std::to_string(key);
            writer.marker({line + 1, 0, 1}, text);
        }
        const auto trace = load(writer);
        QVERIFY_THROWS_EXCEPTION(Error, csvOf(*trace, {.eventName = "wide"}));
        const QStringList cells = rowsOf(*trace, {.range = {1, 49}, .eventName = "wide"}).at(2).split(',');
        QCOMPARE(cells.size(), 7 + 49 * 40);
        for (int key = 0; key < 49 * 40; ++key)
            QCOMPARE(cells[7 + key], key / 40 == 2 ? QString::number(key) : "");
    }

    void namedRangesShareOneHeader() {
        TraceWriter writer;
        writer.marker({10, 0, 1}, "a\rb");
        writer.marker({20, 0, 1}, "c");
        const auto trace = load(writer);
        Job job;
        std::string csv;
        CsvSink sink([&](std::string_view bytes) { csv += bytes; });
        const std::vector<NamedRange> ranges{{"=x,y", {0, 15}}, {"", {10, 20}}};
        QCOMPARE(writeRanges(MachineRows(CatalogCaches({trace}), {Table::Spans}, job), ranges, sink, job),
                 3U);
        const QStringList rows = rowsOf(*trace, Table::Spans);
        QCOMPARE(QString::fromStdString(csv),
                 "ts_ns,dur_ns,tid,pid,name,depth,kind,complete,cpu,track,window,machine\r\n" + rows[0] +
                     ",\"'=x,y\",\r\n" + rows[0] + ",,\r\n" + rows[1] + ",,\r\n");
    }

    void aCancelledExportLeavesNothingAndHarmsNothing() {
        const auto trace = load(busySchedule(3, 2, 60000));
        const QDir folder(scratchPath("exports"));
        QVERIFY(folder.mkpath("."));
        const QString old = saved("precious", "exports/old.csv");
        for (const Table table : {Table::Events, Table::States}) {
            for (const QString& path : {old, folder.filePath("new.csv")}) {
                Job job(2);
                int writes = 0;
                const auto write = [&](const ByteSink& file) {
                    CsvSink sink([&](std::string_view bytes) {
                        file(bytes);
                        if (++writes == 2)
                            job.cancel();
                    });
                    writeRows(ChosenRows(*trace, {table}, job), sink, job);
                };
                QVERIFY_THROWS_EXCEPTION(Cancelled, writeOutput(path.toStdString(), {trace->path}, write));
            }
        }
        QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList("old.csv"));
        QCOMPARE(contentsOf(old), "precious");
    }

    void writesThroughALinkAndKeepsPermissions() {
        const QString target = saved("old", "target.csv");
        const QFile::Permissions before =
            QFile::ReadOwner | QFile::WriteOwner | QFile::ReadUser | QFile::WriteUser;
        QVERIFY(QFile::setPermissions(target, before) && QFile::link(target, scratchPath("link.csv")));
        writeOutput(scratchPath("link.csv").toStdString(), {}, [](const ByteSink& sink) { sink("new"); });
        QCOMPARE(contentsOf(target), "new");
        QCOMPARE(QFile::permissions(target), before);
    }
};

const Suite<TestExport> suite("export");

} // namespace wakeline::testing::export_suite

#include "tst_export.moc"
