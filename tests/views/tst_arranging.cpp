#include "tests/support/suite.h"
#include "tests/support/text_trace.h"
#include "tests/support/window_driver.h"
#include "views/timeline/track_labels.h"

#include <QAction>
#include <QLabel>
#include <QScrollBar>

namespace wakeline::testing::arranging_suite {

/// A window whose tracks are found by their names.
class Arranger : public WindowDriver {
public:
    using WindowDriver::WindowDriver;

    [[nodiscard]] TimelineLayout layout() const { return timeline().currentLayout(); }
    static QString namesOf(std::span<const TrackRow> rows, std::size_t most = SIZE_MAX) {
        QStringList names;
        for (const TrackRow& row : rows.first(std::min(most, rows.size())))
            names << row.track->title().name;
        return names.join('|');
    }
    [[nodiscard]] QString listed(std::size_t most = SIZE_MAX) const {
        return namesOf(layout().listed.rows, most);
    }
    [[nodiscard]] QString pins() const { return namesOf(layout().pinned.rows); }

    /// The first row in sight that has the name.
    [[nodiscard]] TimelineLayout::PlacedRow row(const QString& name) const {
        for (const TimelineLayout::Pane& pane : layout().panes()) {
            for (const TrackRow& one : pane.visibleRows()) {
                if (one.track->title().name == name)
                    return {one, pane.y(one)};
            }
        }
        qFatal("%s is not in sight", qPrintable(name));
    }
    [[nodiscard]] QPoint label(const QString& name) const { return {90, row(name).y + 9}; }
    [[nodiscard]] QPoint plot(const QString& name, Timestamp time) const {
        return {qRound(layout().x(time)), row(name).y + row(name).row.height / 2};
    }
    void filter(const QString& text) {
        press(Qt::Key_T);
        press(Qt::Key_Backspace);
        type(text);
        press(Qt::Key_Return);
    }
    void goTo(const QString& text) {
        press(Qt::Key_Slash);
        type(text);
        press(Qt::Key_Return);
        settle();
    }
    void choose(QPoint point, const QString& text) {
        QContextMenuEvent event(QContextMenuEvent::Mouse, point, canvas()->mapToGlobal(point));
        QApplication::sendEvent(canvas(), &event);
        QWidget* menu = QApplication::activePopupWidget();
        const QList<QAction*> actions = menu->findChildren<QAction*>();
        const auto action = std::ranges::find(actions, text, &QAction::text);
        QVERIFY2(action != actions.end(), qPrintable(text));
        (*action)->trigger();
        menu->close();
        reactivate();
    }
    void wheel(QPoint point, int notches) const {
        QWheelEvent event(point, point, {}, {0, -120 * notches}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(canvas(), &event);
    }
    /// How many pixels of that colour a row's plot has.
    [[nodiscard]] int count(const QString& name, QRgb colour) const {
        const QImage image = canvas()->grab().toImage();
        const TimelineLayout::PlacedRow placed = row(name);
        int found = 0;
        for (int y = placed.y; y < placed.y + placed.row.height; ++y) {
            for (int x = layout().labelWidth; x < image.width(); ++x)
                found += image.pixel(x, y) == colour ? 1 : 0;
        }
        return found;
    }
};

/// Two CPUs with frequencies and idle states, a clock, and a counter that goes below zero.
QString powerTrace() {
    TextTrace text;
    text.event({1000, 0, 0}, "sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
                             "next_comm=worker next_pid=9 next_prio=120");
    text.event({1001, 0, 9}, "cpu_frequency: state=450000 cpu_id=0");
    text.event({1002, 1, 0}, "cpu_frequency: state=1804800 cpu_id=1");
    text.event({1003, 1, 0}, "cpu_idle: state=1 cpu_id=1");
    text.event({1004, 0, 9}, "clock_set_rate: gpu state=600000000 cpu_id=0");
    text.event({1005, 0, 9}, "tracing_mark_write: C|9|drift|-5");
    text.event({5000, 0, 9}, "cpu_frequency: state=850000 cpu_id=0");
    text.event({5001, 0, 9}, "tracing_mark_write: C|9|drift|5");
    text.event({9000, 0, 9}, "sched_switch: prev_comm=worker prev_pid=9 prev_prio=120 prev_state=S ==> "
                             "next_comm=swapper next_pid=0 next_prio=120");
    return text.path();
}

/// Arranging and selecting tracks, in the real main window.
class TestArranging : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void dragsMoveAndResize() {
        Arranger driver(samplePath);
        driver.drag(driver.canvas(), driver.label("CPU 3"), driver.label("CPU 1") - QPoint(0, 6));
        QCOMPARE(driver.listed(5), "CPUs|CPU 0|CPU 3|CPU 1|CPU 2");
        driver.drag(driver.canvas(), driver.label("CPU 0"), driver.label("render")); // it stays a CPU
        QCOMPARE(driver.listed(6), "CPUs|CPU 3|CPU 1|CPU 2|CPU 0|player");
        QVERIFY(driver.session().selection.nodes().empty());
        driver.click(driver.canvas(), driver.label("CPU 2"));
        driver.press(Qt::Key_Up, Qt::AltModifier | Qt::ShiftModifier);
        QCOMPARE(driver.listed(4), "CPUs|CPU 3|CPU 2|CPU 1");

        const int usual = driver.row("CPU 3").row.height;
        const QPoint edge(90, driver.row("CPU 2").y - 2);
        driver.drag(driver.canvas(), edge, edge + QPoint(0, 40));
        QCOMPARE(driver.row("CPU 3").row.height, usual + 40);
        QTest::mouseDClick(driver.canvas(), Qt::LeftButton, {}, edge + QPoint(0, 40));
        QCOMPARE(driver.row("CPU 3").row.height, usual);

        driver.drag(driver.canvas(), {driver.layout().labelWidth - 1, 200}, {400, 200});
        QCOMPARE(driver.layout().labelWidth, 400);
        QVERIFY(driver.find<QWidget>("trackFilter")->width() > 380);
        driver.drag(driver.canvas(), driver.label("player"), driver.label("CPUs"));
        QCOMPARE(driver.listed(1), "player");
    }

    void hideHidesAndTheMenuShowsAgain() {
        Arranger driver(samplePath);
        driver.choose(driver.label("CPU 1"), "Hide CPU 1");
        driver.click(driver.canvas(), driver.label("CPU 2"));
        driver.click(driver.canvas(), driver.label("CPU 3"), Qt::ShiftModifier);
        driver.press(Qt::Key_X);
        QCOMPARE(driver.listed(3), "CPUs|CPU 0|player");
        QVERIFY(driver.session().search.query().text.empty() && driver.session().selection.nodes().empty());
        QCOMPARE(driver.find<QLineEdit>("trackFilter")->placeholderText(), "Filter tracks (3 hidden)");
        driver.choose(driver.label("CPU 0"), "CPU 2");
        QCOMPARE(driver.listed(4), "CPUs|CPU 0|CPU 2|player");
        driver.press(Qt::Key_X, Qt::ShiftModifier);
        QCOMPARE(driver.listed(5), "CPUs|CPU 0|CPU 1|CPU 2|CPU 3");
    }

    void theFilterTakesTermsAndIsNeverCleared() {
        Arranger driver(samplePath);
        driver.session().tracks.setAllCollapsed("process", true);
        for (const auto& [text, rows] : {std::pair("hog, CPU 1", "CPUs|CPU 1|hog"),
                                         {"decoder hog", "player|decoder|hog"},
                                         {"drift", "player|av_drift_us"},
                                         {"CPU 2 migrations", "CPUs|migrations"},
                                         {"io-pool -159", "player|io-pool:1"},
                                         {"hog", "hog"}}) {
            driver.filter(text);
            QCOMPARE(driver.listed(), rows);
        }
        driver.click(driver.find<QAbstractScrollArea>("worst-waits")->viewport(), {40, 8});
        QVERIFY(!driver.layout().bandsOf(driver.statesOf(157)).empty());
        QCOMPARE(driver.find<QLineEdit>("trackFilter")->text(), "hog");
    }

    void pinsScrollAndNameTheirProcess() {
        Arranger driver(samplePath, {1366, 720});
        driver.click(driver.canvas(), driver.label("ui"));
        driver.press(Qt::Key_P);
        QVERIFY(driver.layout().pinned.rows[0].namesOwner);
        QCOMPARE(driver.row("ui").row.track->owner(), "player 153");
        driver.drag(driver.canvas(), driver.label("CPU 2"), driver.label("ui") - QPoint(0, 6));
        QCOMPARE(driver.pins(), "CPU 2|ui");

        TrackSet all;
        for (ThreadId thread = 1; thread <= 20; ++thread)
            all.threads.insert(thread);
        driver.session().selection.setTracks(all);
        driver.press(Qt::Key_P);
        QVERIFY(driver.layout().pinned.rows.size() > 20 &&
                driver.find<QScrollBar>("pinsScrollBar")->isVisible());
        for (int turn = 0; turn < 20; ++turn)
            driver.wheel({400, 60}, 1);
        QCOMPARE(driver.layout().pinned.visibleRows().back().track, driver.layout().pinned.rows.back().track);
        QCOMPARE(driver.layout().listed.scroll, 0);
    }

    void aHeadingStaysAndShowsActivityWhenCollapsed() {
        Arranger driver(samplePath, {1366, 720});
        driver.session().navigator.zoomAround(worstWait);
        driver.timeline().verticalScrollBar()->setValue(driver.row("ui").row.top);
        QCOMPARE(driver.row("player").y, driver.layout().listed.top);
        driver.click(driver.canvas(), driver.label("player"));
        QVERIFY(driver.row("player").row.isFolded);
        driver.canvas()->grab(); // asks for it
        WindowDriver::settle();
        const int y = driver.row("player").y + driver.row("player").row.height - 3;
        const auto at = [&](Timestamp time) { return driver.pixelAt({qRound(driver.layout().x(time)), y}); };
        QCOMPARE(at(worstWait.start + 1'000'000), Theme::light().header);
        QCOMPARE(at(worstWait.end + 200'000),
                 Theme::light().threadColour(driver.trace(), driver.statesOf(153).owner));
    }

    void aTrackIsAsTallAsItsSpansInView() {
        TraceWriter writer;
        for (const auto& [time, text] : {std::pair(0, "B|5|outer"),
                                         {400'000, "B|5|middle"},
                                         {500'000, "B|5|inner"},
                                         {500'100, "E"},
                                         {600'000, "E"},
                                         {1'000'000, "E"},
                                         {2'000'000, "B|5|x"}})
            writer.marker({time, 0, 5}, text);
        Arranger driver(saved(writer.bytes()));
        const auto lanes = [&] {
            const TrackMetrics& metrics = driver.timeline().tracks().metrics;
            const auto row = driver.timeline().tracks().rowOf(driver.session().trackOf(driver.statesOf(5)));
            QString heights;
            for (const LanePlace& place : driver.timeline().tracks().lanesOf(*row))
                heights += !place.lane.holdsSpans()           ? ""
                           : place.height == metrics.span - 1 ? "full "
                                                              : "thin ";
            return heights + (row->height == metrics.states ? "none" : "");
        };
        QCOMPARE(lanes(), "full full thin ");
        driver.session().navigator.show({1'100'000, 1'200'000});
        QCOMPARE(lanes(), "none");
        driver.session().navigator.show({499'000, 501'000});
        QCOMPARE(lanes(), "full full full ");
        for (int step = 0; step < 9; ++step)
            driver.press(Qt::Key_D);
        QTRY_COMPARE(lanes(), "full full ");
    }

    void aDragSelectsTimeByTracksOfAnyKind() {
        Arranger driver(powerTrace());
        const Selection& selection = driver.session().selection;
        driver.press(Qt::Key_I);
        const QPoint outside = driver.plot("CPU 0", 3000) - QPoint(0, 12);
        const QRgb plain = driver.pixelAt(outside);
        driver.drag(driver.canvas(), driver.plot("idle state", 6000), driver.plot("cpu0 frequency", 2000));
        const TimeRange range = selection.range().value_or(TimeRange());
        QVERIFY(std::abs(range.start - 2000) < 20 && std::abs(range.end - 6000) < 20);
        QVERIFY(selection.tracks() == (TrackSet{{1}, {}}));
        QCOMPARE(selection.contents().counters.size(), 2U);
        QCOMPARE(selection.contents().idleCpus, std::set<std::uint32_t>{1});
        QCOMPARE(driver.pixelAt(outside), plain);
        QVERIFY(driver.pixelAt(driver.plot("CPU 1", 3100)) != driver.pixelAt(driver.plot("CPU 1", 7100)));

        driver.drag(driver.canvas(), driver.plot("CPU 0", range.end), driver.plot("CPU 0", 7000));
        QVERIFY(selection.range() != range && selection.contents().counters.size() == 2);
        driver.drag(driver.canvas(), {500, 10}, {600, 200});
        QVERIFY(selection.range() && selection.nodes().empty());

        const QRgb tinted = driver.pixelAt({550, driver.layout().plot.bottom() - 3});
        driver.press(Qt::Key_F);
        QVERIFY(tinted != Theme::light().background);
        QVERIFY(driver.count("CPU 1", Theme::light().background) >
                10'000); // a window that fills the view tints nothing
    }

    void aClickOnANameSelectsTheThread() {
        Arranger driver(samplePath);
        const Selection& selection = driver.session().selection;
        driver.click(driver.canvas(), driver.label("audio"));
        QCOMPARE(selection.thread(), driver.statesOf(157).owner);
        driver.click(driver.canvas(), driver.plot("CPU 1", worstWait.start));
        QVERIFY(selection.item() && selection.thread() == noThread);
        driver.click(driver.canvas(), driver.label("audio"));
        QVERIFY(!selection.item());
        driver.press(Qt::Key_Escape);
        QCOMPARE(selection.thread(), noThread);
    }

    void signalsHaveUnitsAZeroAndOneScale() {
        Arranger driver(powerTrace());
        driver.filter("frequency, gpu, drift");
        QCOMPARE(driver.row("cpu0 frequency").row.track->title().detail, "450 to 850 MHz");
        QVERIFY(driver.toolTipAt(driver.plot("cpu1 frequency", 3000)).startsWith("1.8048 GHz"));
        QVERIFY(driver.toolTipAt(driver.plot("gpu rate", 3000)).startsWith("600 MHz"));
        QVERIFY(driver.count("drift", blend(Theme::light().line, Theme::light().dimText, 60)) > 500);

        driver.click(driver.canvas(), driver.label("cpu0 frequency"));
        driver.click(driver.canvas(), driver.label("cpu1 frequency"), Qt::ControlModifier);
        driver.press(Qt::Key_O, Qt::ShiftModifier);
        QCOMPARE(driver.row("cpu0 frequency").row.track->title().detail, "shared scale 0 to 1.805 GHz");
        driver.press(Qt::Key_O);
        QVERIFY(!driver.listed().contains("cpu1"));
        for (const std::size_t line : {0U, 1U})
            QVERIFY(driver.count("cpu0 frequency", Theme::light().lineColour(line)) > 500);
        const QString tip = driver.toolTipAt(driver.plot("cpu0 frequency", 6000));
        QVERIFY(tip.contains("850 MHz") && tip.contains("1.8048 GHz"));
        driver.choose(driver.label("cpu0 frequency"), "Separate the Lines");
        QVERIFY(driver.listed().contains("cpu1"));

        driver.session().recipes.add(PlotRequest{"cpu_frequency", "state", "state > 1", "cpu_id"});
        WindowDriver::settle();
        const Track& plot = *driver.row("state, cpu_id 0").row.track;
        QCOMPARE(plot.note(driver.timeline().tracks()), "cpu_frequency where state > 1");
        QCOMPARE(plot.title().detail, "shared scale 0 to 1.805 GHz");
    }

    /// Its times are not those of any event.
    void aQuerysResultIsATrack() {
        Arranger driver(powerTrace());
        const QString bars = "select 2500 as ts_ns, 1234 as dur_ns, 'a' union select 3000, 2000, 'b' union "
                             "select null, 1, 'c'";
        driver.session().recipes.add(QueryTrackRequest{bars.toStdString()});
        driver.session().recipes.add(
            QueryTrackRequest{"select 7000 as ts_ns, 2.5 as value union all select 3333, 7"});
        WindowDriver::settle();
        QVERIFY(driver.window.message().contains("Left out: 1 row"));
        driver.click(driver.canvas(), {qRound(driver.layout().x(3500)), driver.row(bars).y + 8});
        QCOMPARE(driver.session().selection.range(), (TimeRange{2500, 3734}));
        QVERIFY(driver.toolTipAt(driver.plot(bars, 3500) + QPoint(0, 8)).startsWith("b"));
        QVERIFY(!driver.layout().hitTest(driver.plot("value", 3200)).description);
        QVERIFY(driver.toolTipAt(driver.plot("value", 3500)).startsWith("7"));
        QVERIFY(driver.toolTipAt(driver.plot("value", 8000)).startsWith("2.5"));
        driver.choose(driver.label(bars), "Remove This Track");
        QCOMPARE(driver.listed(2), "Plots and pairs|value");
        driver.session().recipes.add(QueryTrackRequest{"select 1 as ts_ns"});
        WindowDriver::settle();
        QVERIFY(driver.window.message().contains("dur_ns or value"));
    }

    void aTypedTimeIsGoneTo() {
        Arranger driver(samplePath);
        const Session& session = driver.session();
        for (const char* text : {"9.035372018", "9035372018", "+671.708523ms"}) {
            driver.press(Qt::Key_Escape);
            driver.press(Qt::Key_0);
            driver.goTo(text);
            QCOMPARE(driver.trace().events.time(session.selection.item().value_or(Selection::Item()).event),
                     worstWait.start);
            QVERIFY(session.navigator.visible().contains(worstWait.start) &&
                    session.navigator.visible().length() < 100'000'000);
        }
        driver.goTo("9.5 to 9.6");
        QCOMPARE(session.selection.range(), (TimeRange{9'500'000'000, 9'600'000'000}));
        driver.goTo("77.25");
        QVERIFY(driver.find<QLabel>("searchStatus")->text().startsWith("The trace runs from"));
        driver.press(Qt::Key_Escape);
        driver.goTo("9");
        QCOMPARE(session.search.query().text, "9");
    }

    void panesShutAndTheTracksGetHalfOfASmallWindow() {
        Arranger driver(samplePath, {1366, 720});
        for (const PanelKind* kind : panelKinds) {
            driver.showPanel(*kind);
            QCOMPARE(driver.window.size(), QSize(1366, 720));
            QVERIFY2(driver.layout().plot.height() >= 360, kind->title);
        }
        driver.timeline().setFocus();
        const QSize before = driver.canvas()->size();
        for (const bool isShut : {true, false}) {
            driver.type("qe");
            driver.press(Qt::Key_Q, Qt::ShiftModifier);
            WindowDriver::settle();
            QCOMPARE(driver.find<QWidget>("overview")->isHidden(), isShut);
            QVERIFY(isShut ? driver.canvas()->width() > 1340 && driver.canvas()->height() > 620
                           : driver.canvas()->size() == before);
        }
        driver.click(driver.find<QWidget>("shutPanels"), {5, 5});
        driver.showPanel(eventsPanel);
        QVERIFY(driver.find<QWidget>("events")->isVisible());
    }

    void labelsEndAfterWholeLettersAndDiffer() {
        const QFont font = QApplication::font();
        const QFontMetrics metrics(font);
        const QStringList names{"com.example.camera.background.service",
                                "com.example.gallery.background.service", "kworker_pool_for_io_1_of_the_disk",
                                "kworker_pool_for_io_2_of_the_disk"};
        QSet<QString> shown;
        for (const QString& name : names)
            shown << shortenedName(name, names, metrics, 120);
        QCOMPARE(shown.size(), names.size());

        LabelCache labels;
        labels.setFont(font, 1);
        const auto drawn = [&](int room) {
            QImage image(200, 30, QImage::Format_RGB32);
            image.fill(Qt::white);
            labels.draw(Canvas(image, image.rect()), "waiting", {}, room, qRgb(0, 0, 0));
            return image;
        };
        // A cut at any pixel would give a picture for each width.
        int pictures = 0;
        for (int room = 1; room < 100; ++room)
            pictures += drawn(room) != drawn(room - 1) ? 1 : 0;
        QVERIFY(pictures >= 3 && pictures <= 6);
    }
};

const Suite<TestArranging, QApplication> suite("arranging");

} // namespace wakeline::testing::arranging_suite

#include "tst_arranging.moc"
