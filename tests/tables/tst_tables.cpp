#include "model/base/memory_guard.h"
#include "model/reports/event_listing.h"
#include "model/reports/event_pairs.h"
#include "model/reports/field_plot.h"
#include "model/tables/computed_table.h"
#include "tests/support/suite.h"
#include "tests/tables/query_fixtures.h"

#include <QTest>

#include <fmt/core.h>

namespace wakeline::testing::tables_suite {

class TestTables : public QObject {
    Q_OBJECT

    Opened sample_{load(samplePath)};

private slots:
    void stagesShareOneProgressBar() {
        Job job;
        inStage(job, 0.5, [&] {
            inStage(job, 0.5, [&] {
                job.setProgress(0.5);
                QCOMPARE(job.progress(), 0.125);
            });
            QCOMPARE(job.progress(), 0.25);
            job.setProgress(0.5);
            QCOMPARE(job.progress(), 0.375);
        });
        job.setProgress(0.5);
        QCOMPARE(job.progress(), 0.75);
        job.resetProgress();
        job.setProgress(0.5);
        QCOMPARE(job.progress(), 0.5);
    }

    void threadsCountOnlyWhatIsInsideTheRange() {
        TraceWriter writer;
        writer.switchTo({10, 0, 0}, 5, Runnable);
        writer.switchTo({30, 0, 5}, 0);
        writer.waking({70, 1, 0}, 5);
        writer.switchTo({75, 1, 0}, 5, Runnable);
        writer.switchTo({90, 1, 5}, 0, Zombie);
        writer.marker({100, 0, 0}, "C|7|level|2.5");
        const auto trace = load(writer);
        RowChoice request = requestFor(Table::Threads);
        QCOMPARE(csvOf(*trace, request),
                 "tid,pid,comm,running_ns,waiting_ns,blocked_ns,switches,migrations,instructions,machine\r\n"
                 "5,,t5,35,5,40,2,1,,\r\n");
        request.range = {20, 72};
        QCOMPARE(rowsOf(*trace, request), QStringList("5,,t5,10,2,40,0,0,"));
        QCOMPARE(csvOf(*trace, requestFor(Table::Counters)),
                 "ts_ns,track,value,pid,cpu,machine\r\n100,level,2.5,7,,\r\n");
        QCOMPARE(rowsOf(*load(markers({"x"})), Table::Threads), QStringList("1,,,,,,,,"));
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
        RowChoice request;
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
        const auto sortedBy = [](Opened& of, const std::string& name, std::string_view field,
                                 bool isDescending) {
            const EventView view(of.catalog, name);
            const auto events = share(EventFilter("", of.catalog).list(view, {}, of.job));
            const Rows rows =
                view.rows(*of.trace, events).sorted(view.requireField(field), isDescending, of.job);
            std::vector<EventId> order;
            for (std::size_t place = 0; place < rows.count; ++place)
                order.push_back((*events)[rows.indexAt(place)]);
            return order;
        };
        const auto sorted = [&](const std::string& name, bool isDescending) {
            return sortedBy(opened, name, "v", isDescending);
        };
        QVERIFY(sorted("e", false) == std::vector<EventId>({3, 4, 7, 0, 5, 6, 1, 2}));
        QVERIFY(sorted("e", true) == std::vector<EventId>({1, 6, 5, 0, 4, 7, 3, 2}));
        QVERIFY(sorted("f", false) == std::vector<EventId>({9, 8, 11, 10}));

        Opened large(load(busySchedule(1, 2, 140'000)));
        std::vector<EventId> events = EventFilter("", large.catalog).list({}, {}, large.job);
        std::ranges::stable_sort(events, {}, [&](EventId event) { return large.trace->events.tid(event); });
        QVERIFY(sortedBy(large, "", "tid", false) == events);
    }

    void aSortThatCannotFitIsRefusedBeforeItReads() {
        const std::uint64_t count = availableMemory().value_or(0) / 8;
        if (count == 0)
            QSKIP("The system does not say how much memory is left.");
        const Rows rows =
            Rows::of(columnsCalled("n"), count, {}, [](std::size_t, TableRow&) { throw Error("read"); });
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, (void)rows.sorted(0, false, sample_.job));
    }

    void aComputedTableSeeksAsAScanWould() {
        std::vector<std::pair<Timestamp, Tid>> elements(60);
        for (int index = 0; index < 60; ++index)
            elements[index] = {index / 2 * 10, index % 7};
        const TableDefinition table = computedTable(
            {.name = "t",
             .summary = "",
             .columns = columnsCalled("ts_ns tid label:text"),
             .isInTimeOrder = true},
            [&](const Trace&, TimeRange, Job&) { return elements; },
            [](const Trace&, const auto& element, TableRow& row) {
                row.add(element.first, element.second, std::string(40, 'x') + std::to_string(element.second));
            });
        const auto cursor = table.open(table, *sample_.trace, {}, sample_.job);
        for (int round = 0; round < 90; ++round) {
            RowSeek seek{{round * 3 - 5, round * 4}, round % 2 == 0};
            seek.tid = round % 9 == 8 ? std::nullopt : std::optional<std::int64_t>(round % 9);
            auto expected = elements;
            std::erase_if(expected, [&](auto one) {
                return !seek.starts.contains(one.first) || (seek.tid && *seek.tid != one.second);
            });
            if (seek.isDescending)
                std::ranges::reverse(expected);
            decltype(expected) found;
            for (cursor->seek(seek); cursor->next();)
                found.emplace_back(cursor->cell(0).integer, cursor->cell(2).text.back() - '0');
            QVERIFY(found == expected);
        }
    }

    void aListingShowsGapsAndExportsOnlyEvents() {
        const auto trace = load(markers({"e: v=2", "LOSS", "f: v=1", "e: v=1"}));
        Job job;
        const EventListing all(trace);
        RowsCursor cursor(all.rows());
        cursor.moveTo(1);
        QCOMPARE(cursor.text(EventListing::Name), "(gap)");
        QVERIFY(cursor.text(EventListing::Details).starts_with("1 event lost on CPU 0"));
        QVERIFY(all.indexOf(1) == 2U && all.firstIndexFrom(1) == 1 && all.at(3).event == 2);

        const auto written = [&](const EventListing& listing, std::size_t column, bool isDescending) {
            std::string csv;
            CsvSink sink([&](std::string_view bytes) { csv += bytes; });
            listing.write(listing.rows().sorted(column, isDescending, job), sink, job);
            return csv;
        };
        QCOMPARE(written(all, EventListing::Time, false), csvOf(*trace, {}));
        const EventListing some(trace, std::make_shared<CatalogCache>(trace), "e", nullptr, job);
        QVERIFY(!some.indexOf(1) && some.indexOf(2) == 1U);
        QCOMPARE(written(some, EventListing::Details, false),
                 "index,ts_ns,cpu,tid,comm,event,instance,v,machine\r\n2,30,0,1,,print,,1,\r\n0,10,0,1,,"
                 "print,,2,\r\n");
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
        QCOMPARE(plotField(opened.catalog, {"load", "path"}, opened.job).note,
                 "Cannot plot path: it is not a number in any load event.");
        QCOMPARE(plotField(opened.catalog, {"load", "util", "util == x"}, opened.job).note,
                 "Cannot plot util: it is not a number in any load event that passes the filter.");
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
        const SearchScope threadNames{true, false, false};
        QCOMPARE(
            pairEvents(opened.catalog, {"go", "go", "tid", "", "go", threadNames}, opened.job).pairs.size(),
            0U);
        QCOMPARE(plotField(opened.catalog, {"go", "d", "go", "", threadNames}, opened.job).note,
                 "No go event passes the filter.");
        QCOMPARE(pairEvents(opened.catalog, {"go", "go", "tid"}, opened.job).pairs.size(), 4U);
        QVERIFY_THROWS_EXCEPTION(Error, pairEvents(opened.catalog, {"go", "done", "d,s", "d"}, opened.job));
    }
};

const Suite<TestTables> suite("tables");

} // namespace wakeline::testing::tables_suite

#include "tst_tables.moc"
