#include "model/analysis/distribution.h"
#include "model/reports/event_listing.h"
#include "tests/support/suite.h"
#include "tests/support/text_trace.h"
#include "tests/views/panel_input.h"
#include "views/common/choice_bar.h"
#include "views/panels/wait_chart.h"
#include "views/tables/table_view.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSignalSpy>

namespace wakeline::testing::panels_suite {

using namespace panel_input;

/// The analysis panels, in the real main window.
class TestPanels : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void oneClickFramesAndExplainsTheWorstWait() {
        WindowDriver driver(samplePath);
        QCOMPARE(cell(driver, "worst-waits", 0, 0), "6.738 ms");
        QCOMPARE(driver.find<TableView>("worst-waits")->page().exactText(0, 0), "6.737653 ms");
        clickCell(driver, "worst-waits", 0, 1);
        QVERIFY(driver.session().navigator.visible().contains(worstWait) &&
                driver.session().navigator.visible().length() < 20'000'000);
        QVERIFY(!driver.timeline().currentLayout().bandsOf(LaneRef::slices(1)).empty());
        for (const char* words : {"Why did audio wait 6.74 ms?", "hog 154 (real-time 80)", "6.728917 ms",
                                  "softirq", "CPUs 2 and 3 sat idle"})
            QVERIFY2(driver.details().contains(words), words);
        driver.press(Qt::Key_X, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(QApplication::clipboard()->text().startsWith("audio 157 waited 6.74 ms"));
    }

    void theRankingNarrowsSortsAndExports() {
        WindowDriver driver(samplePath);
        driver.click(driver.find<QWidget>("waitsThread"), {5, 5});
        driver.type("decoder");
        QCOMPARE(cell(driver, "worst-waits", 0, 1), "decoder");
        driver.find<QLineEdit>("waitsThread")->clear();
        driver.session().selection.setRange(TimeRange{9'600'000'000, 9'800'000'000});
        QCOMPARE(cell(driver, "worst-waits", 0, 0), "5.634 ms");
        driver.session().selection.setRange(std::nullopt);
        driver.click(driver.find<QWidget>("waitsRealTime"), {8, 10});
        choose(driver, "waitsView", 1);
        QCOMPARE(cell(driver, "worst-waits", 0, 2), "399"); // it waits twice before it becomes real-time
        driver.click(driver.find<QWidget>("waitsRealTime"), {8, 10});
        clickHeading(driver, "worst-waits", 0);
        clickHeading(driver, "worst-waits", 0);
        QVERIFY(cell(driver, "worst-waits", 0, 0) > "audio");
        driver.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        driver.saveAs(scratchPath("threads.csv"));
        const QByteArray csv = contentsOf(scratchPath("threads.csv"));
        QVERIFY(csv.startsWith("comm,tid,count,p50_ns,p99_ns,max_ns,total_ns,max_bound\r\n"));
        QVERIFY(csv.contains("\naudio,157,401,10644,3209389,6737653,28092807,exact\r\n"));
    }

    void chartsLeadToTheirWaits() {
        WindowDriver driver(samplePath);
        auto* overTime = driver.find<WaitChart>("latency over time");
        driver.click(overTime, overTime->placeOfPoint(1));
        QVERIFY(driver.details().startsWith("Why did audio wait 5.63 ms?"));
        auto* histogram = driver.find<WaitChart>("histogram");
        driver.click(histogram, histogram->placeOfBin(WaitHistogram::binOf(4'000'000)));
        QVERIFY(driver.details().startsWith("Why did audio wait 4.54 ms?"));
        QCOMPARE(driver.find<QTableView>("worst-waits")->model()->rowCount(), 3);
    }

    void aKeyGoesToTheWakerAndAnotherBack() {
        WindowDriver driver(chainOfWakers().path());
        driver.click(driver.canvas(),
                     driver.pointAt(LaneRef::states(driver.trace().threadFinder.find(1, 0)), 250));
        QVERIFY(driver.details().contains("Critical path") && driver.details().contains("t3 3"));
        driver.press(Qt::Key_G);
        QVERIFY(driver.details().startsWith("t2 on CPU 1"));
        driver.press(Qt::Key_G);
        QVERIFY(driver.details().startsWith("t3 on CPU 2"));
        driver.press(Qt::Key_B);
        driver.press(Qt::Key_B);
        QVERIFY(driver.details().startsWith("t1: sleeping"));
    }

    void theChainOfWakersGoesOnThroughPreemptions() {
        TextTrace text;
        text.switchTo({10, 0, 0}, 1)
            .switchTo({10, 1, 0}, 2)
            .switchTo({20, 0, 1}, 0)
            .wakeup({100, 1, 2}, 1, 0);
        text.switchTo({110, 0, 0}, 1)
            .switchTo({200, 0, 1}, 3, "R")
            .switchTo({300, 0, 3}, 1)
            .switchTo({500, 0, 1}, 0);
        WindowDriver driver(text.path());
        driver.click(driver.canvas(), driver.pointAt(LaneRef::slices(0), 400));
        QVERIFY(driver.details().contains("after it was preempted"));
        driver.press(Qt::Key_G);
        QVERIFY(driver.details().startsWith("t2 on CPU 1"));
    }

    void aSmallScreenClipsNoColumnOfTheRanking() {
        const WindowDriver driver(samplePath, {1366, 700});
        const auto* table = driver.find<QTableView>("worst-waits");
        QCOMPARE(table->horizontalScrollBar()->maximum(), 0);
        for (int column = 0; column < table->model()->columnCount(); ++column)
            QVERIFY(table->columnWidth(column) >=
                    table->sizeHintForIndex(table->model()->index(0, column)).width());
    }

    void aTraceOpensOnItsFirstFinding() {
        WindowDriver driver(WAKELINE_SOURCE_DIR "/tests/data/recordings/two-faults.dat", {1366, 768}, nullptr,
                            WindowDriver::Start::AsItOpens);
        Session& session = driver.session();
        const auto onTop = [&] {
            QStringList names;
            for (const TrackRow& row : driver.timeline().tracks().pinnedRows())
                names << row.track->title().name;
            return names.join(',');
        };
        QVERIFY(driver.details().startsWith(
            "gimbal missed 25 of 500 periods, the worst by 21.7 ms\nPriority inversion: "
            "blackbox held the lock, and mapper kept it off CPU 1."));
        QCOMPARE(onTop(), "gimbal,blackbox,mapper,CPU 1");
        QCOMPARE(session.selection.chain()->links.size(), 3U);
        QCOMPARE(session.landmarks.marks().size(), 4U);
        QVERIFY(session.navigator.visible().length() < 200'000'000);

        driver.press(Qt::Key_N);
        QVERIFY(driver.details().contains("Episode 3 of 3"));
        driver.press(Qt::Key_N);
        QVERIFY(driver.details().startsWith("lidar missed 1 of"));
        QCOMPARE(onTop(), "lidar,scanner,CPU 2");
        driver.press(Qt::Key_N, Qt::ShiftModifier);
        QVERIFY(driver.details().contains("Episode 3 of 3"));
        clickCell(driver, "findings", 1, 1);
        QVERIFY(driver.details().startsWith("lidar"));
        driver.timeline().setFocus();
        driver.press(Qt::Key_Escape);
        QCOMPARE(onTop(), "");
    }

    void aHealthyTraceOpensWhole() {
        WindowDriver driver(WAKELINE_SOURCE_DIR "/tests/data/recordings/healthy-build.dat", {1366, 768},
                            nullptr, WindowDriver::Start::AsItOpens);
        QVERIFY(driver.details().startsWith("No finding\nNothing is wrong"));
        QCOMPARE(driver.session().navigator.visible(), driver.trace().times);
    }

    void aMissingCpuIsDrawnAndItsWaitsAreBounded() {
        TextTrace text;
        text.switchTo({1000, 1, 0}, 7)
            .waking({2000, 1, 7}, 5, 0)
            .waking({9000, 1, 7}, 5, 0)
            .switchTo({12'000, 1, 7}, 5);
        WindowDriver driver(text.path());
        QCOMPARE(cell(driver, "worst-waits", 0, 0), QString::fromUtf8("≤ 3.000 µs"));
        QCOMPARE(driver.find<QLabel>("waitsUnjudged")->text(),
                 "1 wait cannot be judged, because events are missing.");
        QVERIFY(driver.session().trackOf(LaneRef::slices(0)) != nullptr);
        driver.showPanel(healthPanel);
        QVERIFY(driver.find<QTextBrowser>("health")->toPlainText().contains(
            "CPU 0 has no events, yet t5 5 was woken onto it"));
        driver.showPanel(selectionPanel);
        QVERIFY(
            driver.find<QLabel>("selection-scope")->text().contains(QString::fromUtf8("0:\u00a0unknown")));
    }

    void selectionAndComparison() {
        WindowDriver driver(samplePath);
        driver.session().selection.setRange(worstWait);
        driver.showPanel(selectionPanel);
        QCOMPARE(cell(driver, "selection", 0, 0), "hog");
        QCOMPARE(cell(driver, "selection", 0, 2), "6.738 ms");
        choose(driver, "selectionView", 3);
        QCOMPARE(cell(driver, "selection", 0, 1), "softirq");
        driver.session().selection.setRange(std::nullopt);
        clickCell(driver, "selection", 0, 0);
        driver.press(Qt::Key_A, Qt::ControlModifier);
        driver.press(Qt::Key_C, Qt::ControlModifier);
        WindowDriver::settle();
        QVERIFY(QApplication::clipboard()->text().contains("\n'=SUM(A1:A9)\tsync\t"));
        QVERIFY(QApplication::clipboard()->text().contains("\n<b>bold</b> & caption\tsync\t3\t"));

        TextTrace before;
        for (Timestamp time = 100; time <= 500; time += 100) {
            before.event({time, 0, 0}, "sched_wakeup: comm=audio pid=9 prio=49 target_cpu=000");
            before.event({time + 10, 0, 0},
                         "sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
                         "next_comm=audio next_pid=9 next_prio=49");
            before.event({time + 60, 0, 9},
                         "sched_switch: prev_comm=audio prev_pid=9 prev_prio=49 prev_state=S ==> "
                         "next_comm=swapper next_pid=0 next_prio=120");
        }
        driver.window.compareWith(before.path().toStdString());
        QCOMPARE(cell(driver, "comparison", 0, 0), "audio");
        QCOMPARE(cell(driver, "comparison", 0, 1), "+3.206 ms");
        driver.click(driver.find<QWidget>("compareSwap"), {5, 5});
        QCOMPARE(cell(driver, "comparison", 0, 1), "-3.206 ms");
        choose(driver, "compareView", 3);
        QVERIFY(cell(driver, "comparison", 0, 0) == "audio" && cell(driver, "comparison", 0, 9) == "5");
        choose(driver, "compareView", 4);
        QVERIFY(cell(driver, "comparison", 0, 0) == "audio" && cell(driver, "comparison", 0, 3) == "54.3 %");
    }

    void anAreaGetsAnswersForItsTracks() {
        TextTrace text = chainOfWakers();
        text.marker({500, 1, 2}, "cpu_frequency: state=850000 cpu_id=1").marker({500, 1, 2}, "C|2|level|10");
        text.marker({800, 1, 2}, "cpu_frequency: state=1200000 cpu_id=1").marker({800, 1, 2}, "C|2|level|50");
        text.switchTo({900, 1, 2}, 0);
        WindowDriver driver(text.path(), {1366, 768});
        Selection& selection = driver.session().selection;
        const auto firstRow = [&] {
            QStringList cells;
            for (int column = 0; column < 4; ++column)
                cells << cell(driver, "selection", 0, column);
            return cells.join('|');
        };
        selection.setRange(TimeRange{500, 900});
        selection.setTracks({{1}, {}});
        driver.showPanel(selectionPanel);
        QCOMPARE(firstRow(), "t2|2|400 ns|100.0 %");
        clickCell(driver, "selection", 0, 0);
        QVERIFY(selection.tracks() == (TrackSet{{1}, {}}));
        choose(driver, "selectionView", 4);
        QCOMPARE(firstRow(), "1|t2|2|400 ns");
        choose(driver, "selectionView", 5);
        QCOMPARE(firstRow(), "1|850.0 MHz|300 ns|75.0 %");

        // A view that cannot say anything of the new tracks gives way to one that can.
        for (const TrackNode* track : driver.session().tracks.all()) {
            if (track->storedName().name == "level")
                selection.setNodes({track});
        }
        QCOMPARE(firstRow(), "level|10|20.00|50");
    }

    void noViewOfTheSelectionScrollsSideways() {
        WindowDriver driver(samplePath, {1366, 700});
        driver.showPanel(selectionPanel);
        for (int view = 0;
             view < driver.find<QWidget>("selectionView")->findChildren<QAbstractButton*>().size(); ++view) {
            choose(driver, "selectionView", view);
            QCOMPARE(driver.find<QTableView>("selection")->horizontalScrollBar()->maximum(), 0);
        }
    }

    void aThreadsSummaryChartsItsActivations() {
        WindowDriver driver(samplePath);
        driver.session().selection.selectThread(driver.statesOf(157).owner);
        for (const char* words : {"audio 157", "with a period of 5.00 ms", "Sleeping", "Where it ran",
                                  "CPU 1", "Woken by", "migration"})
            QVERIFY2(driver.details().contains(words), words);
        auto* histogram = driver.find<Chart>("distribution");
        driver.click(histogram, histogram->placeOfBin(Distribution::binCount - 1));
        QVERIFY(driver.session().navigator.visible().contains(worstWait) &&
                driver.session().navigator.visible().length() < 30'000'000);
        choose(driver, "activationMeasure", 2);
        QVERIFY(driver.find<QLabel>("distributionFigures")
                    ->text()
                    .startsWith(QString::fromUtf8("p50\u00a05.00\u00a0ms")));
        driver.session().selection.setRange(worstWait);
        QVERIFY(driver.details().contains("In the window of 6.74 ms"));
        const Panes::State saved = driver.session().panes.state();
        driver.session().selection.setRange(std::nullopt);
        WindowDriver::settle();
        choose(driver, "activationMeasure", 0);
        driver.session().panes.set(saved);
        WindowDriver::settle();
        QCOMPARE(driver.find<ChoiceBar>("activationMeasure")->current(), 2);
    }

    void aSpanLeadsToOthersOfItsName() {
        TextTrace text;
        for (const auto& [start, length] : {std::pair(100, 50), {300, 20}, {500, 200}, {800, 30}})
            text.marker({start, 0, 5}, "B|5|draw").marker({start + length, 0, 5}, "E");
        WindowDriver driver(text.path());
        driver.session().selection.selectInterval({LaneRef::spans(driver.statesOf(5).owner, 0), 0});
        const auto after = [&](const char* button) {
            WindowDriver::settle();
            driver.click(driver.find<QWidget>(button), {5, 5});
            return driver.details().section("Duration\n", 1).section('\n', 0, 0) + ", " +
                   driver.find<QLabel>("spanPlace")->text();
        };
        QCOMPARE(after("nextSpan"), "20 ns, 2 of 4");
        QCOMPARE(after("slowestSpan"), "200 ns, 3 of 4");
        QCOMPARE(after("previousSpan"), "20 ns, 2 of 4");
        QCOMPARE(driver.details().count("B|5|draw"), 1);
        QVERIFY(!driver.details().contains("\nip\n"));
    }

    void eventsShowTheirFlagsAndAMarkersFields() {
        WindowDriver driver(TextTrace()
                                .event({10, 0, 5}, "tracing_mark_write: evt=se avg=185", "d.h2.")
                                .marker({20, 0, 5}, "cpu_frequency: state=850000 cpu_id=0")
                                .path());
        driver.showPanel(eventsPanel);
        QCOMPARE(cell(driver, "events", 0, EventListing::Flags), "d.h2.");
        clickCell(driver, "events", 0, 0);
        QVERIFY(driver.details().contains("avg\n185") && driver.details().count("evt=se") == 1);
        clickCell(driver, "events", 1, 0);
        QVERIFY(driver.details().contains("850000 (850 MHz)"));
    }

    void aQueryIsRememberedAndBecomesATrack() {
        WindowDriver driver(samplePath);
        driver.showPanel(sqlPanel);
        const QString waits = "select ts_ns, dur_ns from waits where tid = 157";
        for (const QString& query : {waits, QString("select 1")}) {
            driver.find<QPlainTextEdit>("sqlEditor")->setPlainText(query);
            driver.press(Qt::Key_Return, Qt::ControlModifier);
        }
        QCOMPARE(cell(driver, "query", 0, 0), "1");
        QVERIFY(!driver.find<QWidget>("sqlAsTrack")->isEnabled());
        QMenu* history = driver.find<QPushButton>("sqlHistory")->menu();
        emit history->aboutToShow();
        history->actions().at(1)->trigger();
        WindowDriver::settle();
        QCOMPARE(driver.find<QPlainTextEdit>("sqlEditor")->toPlainText(), waits);
        driver.click(driver.find<QWidget>("sqlAsTrack"), {5, 5});
        WindowDriver::settle();
        QCOMPARE(driver.session().recipes.recipes().size(), 1U);
    }

    void sqlFollowsTheRangeAndTheFilterUnlessSwitchedOff() {
        WindowDriver driver(samplePath);
        driver.showPanel(sqlPanel);
        driver.find<QPlainTextEdit>("sqlEditor")->setPlainText("select count(*) from events");
        driver.press(Qt::Key_Return, Qt::ControlModifier);
        QCOMPARE(cell(driver, "query", 0, 0), "14387");
        driver.session().selection.setRange(worstWait);
        const EventRange inRange = driver.trace().events.within(worstWait);
        QCOMPARE(cell(driver, "query", 0, 0), QString::number(inRange.size()));
        driver.session().search.set({"cpu == 1", true});
        WindowDriver::settle();
        const HitSet& hits = *driver.session().search.hits();
        QCOMPARE(cell(driver, "query", 0, 0),
                 QString::number(hits.countBefore(inRange.last) - hits.countBefore(inRange.first)));
        for (const char* words : {"9.035372018 to 9.042109671 s", "cpu == 1"})
            QVERIFY2(driver.find<QLabel>("query-summary")->text().contains(words), words);
        driver.click(driver.find<QWidget>("sqlInRange"), {8, 10});
        QCOMPARE(cell(driver, "query", 0, 0), QString::number(hits.count()));
        driver.click(driver.find<QWidget>("sqlFiltered"), {8, 10});
        QCOMPARE(cell(driver, "query", 0, 0), "14387");
        QVERIFY(!driver.find<QLabel>("query-summary")->text().contains("Only"));
    }

    void anExportOfTheRankingHasEveryWait() {
        WindowDriver driver(samplePath);
        driver.showPanel(waitsPanel);
        QCOMPARE(driver.find<TableView>("worst-waits")->page().rows().count, 500U);
        driver.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        driver.saveAs(scratchPath("ranked.csv"));
        const qsizetype rows = contentsOf(scratchPath("ranked.csv")).count('\n') - 1;
        QVERIFY(rows > 900);
        QVERIFY(
            driver.find<QLabel>("worst-waits-summary")->text().startsWith(QString::number(rows) + " waits"));
    }

    void aClickLeavesAPendingRefreshAlone() {
        WindowDriver driver(samplePath);
        driver.showPanel(waitsPanel);
        choose(driver, "waitsView", 1);
        driver.find<QLineEdit>("waitsThread")->setText("decoder");
        QTest::mouseClick(driver.find<QTableView>("worst-waits")->viewport(), Qt::LeftButton, {}, {20, 5});
        QCOMPARE(cell(driver, "worst-waits", 0, 0), "decoder");
        QVERIFY(driver.details().startsWith("Why did audio wait 6.74 ms?"));
    }

    void aTableOfAnySizeScrollsSelectsAndSurvivesAFailedSort() {
        constexpr std::size_t count = 4'000'000'000;
        const Desk desk({load(samplePath)}, 1);
        Session& session = desk.first();
        TableView table(session, "numbers");
        const QSignalSpy failures(&session, &Session::failed);
        table.setRows(Rows::of({{"n"}}, count, {}, [](std::size_t index, TableRow& row) { row.add(index); }));
        table.show();
        QTest::keyClick(&table, Qt::Key_End);
        QTest::keyClick(&table, Qt::Key_Up, Qt::ShiftModifier);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, Qt::ControlModifier, {10, 5});
        QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
        WindowDriver::settle();
        QCOMPARE(QApplication::clipboard()->text(),
                 QString::number(table.page().first()) + "\n3999999998\n3999999999\n");

        table.setRows(Rows::of({{"n"}}, std::size_t{1} << 40, {},
                               [](std::size_t index, TableRow& row) { row.add(index); }));
        QTest::mouseClick(table.horizontalHeader()->viewport(), Qt::LeftButton, {}, {10, 5});
        WindowDriver::settle();
        QCOMPARE(failures.at(0).at(0), "There is not enough memory for that.");
        QVERIFY(!table.horizontalHeader()->isSortIndicatorShown());
        QCOMPARE(table.page().text(1, 0), "1");
    }

    void traceHealthCountsWarningsAndLeadsToGaps() {
        TraceWriter writer;
        writer.switchTo({1000, 0, 0}, 5);
        writer.switchTo({2000, 0, 5}, 0);
        writer.lose(0, 12);
        writer.switchTo({5000, 0, 0}, 5);
        writer.switchTo({9000, 0, 5}, 0);
        WindowDriver driver(saved(writer.bytes()));
        driver.click(driver.find<QWidget>("warnings")->findChild<QPushButton*>(), {5, 5});
        auto* health = driver.find<QTextBrowser>("health");
        QVERIFY(health->isVisible());
        QCOMPARE(health->parentWidget()->accessibleName(), "Trace health (1)");
        for (const char* words : {"12 events", "Not in this trace", "Interrupts", "Recording"})
            QVERIFY2(health->toPlainText().contains(words), words);
        QTest::keyClick(health, Qt::Key_Tab);
        QTest::keyClick(health, Qt::Key_Return);
        QCOMPARE(driver.session().navigator.visible(), (TimeRange{2000, 5000}));
    }

    void anEventsFieldsSortAndPlot() {
        WindowDriver driver(samplePath);
        driver.showPanel(eventsPanel);
        auto* table = driver.find<QTableView>("events");
        chooseFromMenu(driver, table->viewport(), {20, 5}, "Show the Fields of softirq_raise");
        QCOMPARE(table->model()->headerData(EventListing::Details, Qt::Horizontal).toString().trimmed(),
                 "vec");
        clickHeading(driver, "events", EventListing::Details);
        clickHeading(driver, "events", EventListing::Details);
        QCOMPARE(cell(driver, "events", 0, EventListing::Details), "1");
        chooseFromMenu(driver, table->viewport(),
                       table->visualRect(table->model()->index(0, EventListing::Details)).center(),
                       "cpu of the event");
        QCOMPARE(driver.session().tracks.topLevel().front()->children().size(), 4U);
        QCOMPARE(driver.timeline().currentLayout().scrolling.rows[1].track->kind(), "plot");
    }

    void fieldsAreShownWholeAndOnlyNumbersPlot() {
        TextTrace text;
        text.event({100, 0, 5}, "job_begin: id=18446744073709551615 name=mix");
        WindowDriver driver(text.path());
        driver.showPanel(eventsPanel);
        auto* table = driver.find<QTableView>("events");
        chooseFromMenu(driver, table->viewport(), {20, 5}, "Show the Fields of job_begin");
        WindowDriver::settle();
        QVERIFY(table->columnWidth(EventListing::Details) >
                table->fontMetrics().horizontalAdvance("18446744073709551615"));
        const auto offers = [&](int column, const QString& entry) {
            QWidget* menu =
                openMenu(table->viewport(), table->visualRect(table->model()->index(0, column)).center());
            const bool isOffered = actionIn(menu, entry) != nullptr;
            menu->close();
            driver.reactivate();
            return isOffered;
        };
        QVERIFY(offers(EventListing::Details, "Plot id"));
        QVERIFY(offers(EventListing::Details + 1, "Only name = mix"));
        QVERIFY(!offers(EventListing::Details + 1, "Plot name"));
    }

    void pairsAndSqlLeadToTheTimeline() {
        TextTrace text;
        text.event({100, 0, 5}, "job_begin: id=1")
            .event({200, 0, 6}, "job_begin: id=2")
            .event({250, 0, 5}, "job_end: id=1")
            .event({900, 0, 5}, "job_end: id=2");
        WindowDriver driver(text.path());
        driver.showPanel(pairsPanel);
        driver.find<QComboBox>("pairBegin")->setEditText("job_begin");
        driver.find<QLineEdit>("pairKey")->setText("id");
        QTest::keyClick(driver.find<QLineEdit>("pairKey"), Qt::Key_Return);
        QCOMPARE(cell(driver, "pairs", 0, 0), "700 ns");
        clickCell(driver, "pairs", 0, 1);
        QVERIFY(driver.details().contains("700 ns") && driver.details().contains("t6 6"));

        driver.showPanel(sqlPanel);
        driver.find<QPlainTextEdit>("sqlEditor")->setPlainText("select ts_ns, id from job_end order by id");
        driver.press(Qt::Key_Return, Qt::ControlModifier);
        clickCell(driver, "query", 0, 0);
        QCOMPARE(driver.session().selection.item().value_or(Selection::Item()).event, 2U);
    }
};

const Suite<TestPanels, QApplication> suite("panels");

} // namespace wakeline::testing::panels_suite

#include "tst_panels.moc"
