#include "model/analysis/latency.h"
#include "model/reports/event_listing.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "views/tables/table_view.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QRandomGenerator>
#include <QScrollBar>
#include <QTextBrowser>

namespace wakeline::testing::timeline_suite {

/// Far beyond what a double holds exactly.
constexpr Timestamp wallClock = 1'798'000'000'123'456'789;
constexpr TimeRange aroundWorstWait{worstWait.start - 3'000'000, worstWait.end + 3'000'000};

EventId selectedEvent(const WindowDriver& driver) {
    return driver.session().selection.item().value_or(Selection::Item{noEvent, {}}).event;
}

/// The timeline and its tracks, in the real main window.
class TestTimeline : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void zoomsToNanosecondsAndBack() {
        const TimeRange trace{wallClock, wallClock + 3'600'000'000'000};
        const Timestamp anchor = wallClock + 1'234'567'890'123;
        Navigator navigator(trace);
        for (int step = 0; step < 100; ++step) {
            navigator.zoom(0.7, anchor);
            QVERIFY(navigator.visible().contains(anchor));
        }
        QCOMPARE(navigator.visible().length(), Navigator::shortest);
        const TimeScale scale(navigator.visible(), trace.start, 1000);
        QCOMPARE(scale.x(anchor + 1) - scale.x(anchor), 100.0);
        QCOMPARE(scale.time(scale.x(anchor)), anchor);
        QVERIFY(scale.x(trace.start) > -1000 && scale.x(trace.end) < 2000);
        for (int step = 0; step < 4000; ++step)
            navigator.zoom(1.01, anchor);
        QCOMPARE(navigator.visible(), trace);
    }

    void staysInsideTheTrace() {
        Navigator navigator({100, 1100});
        navigator.show({200, 300});
        navigator.centreOn(timeLimit);
        QCOMPARE(navigator.visible(), (TimeRange{1000, 1100}));
        navigator.goBack();
        navigator.goBack();
        QCOMPARE(navigator.visible(), (TimeRange{200, 300}));
        QCOMPARE(Navigator({7, 7}).visible().length(), Navigator::shortest);
    }

    void panningKeepsTheGridOfPixels() {
        const auto fraction = [](Timestamp start) {
            const double x = TimeScale({start, start + 1'000'000}, 0, 997).x(5'600'000);
            return x - std::floor(x);
        };
        QVERIFY(std::abs(fraction(5'000'000) - fraction(5'123'457)) < 1e-6);
    }

    void rulerLabelsOneTimeAndThenDistances() {
        const Ruler ruler(TimeScale({9'034'100'000, 9'040'100'000}, 0, 600), {}, 150);
        QStringList labels;
        for (const Ruler::Tick& tick : ruler.ticks)
            labels << tick.label;
        QCOMPARE(labels, QStringList({"9.036 s", "+2 ms", "+4 ms"}));
    }

    void samplerKeepsAnInstantAtTheVeryEnd() {
        TraceWriter writer;
        writer.marker({1000, 0, 5}, "first");
        writer.marker({9000, 0, 5}, "last");
        const auto trace = load(writer);
        LaneSampler sampler;
        sampler.sample(trace->spanTracks.at(0).lanes.at(0), trace->events,
                       {trace->times, trace->times.start, 100});
        QVERIFY(sampler.columns().back().longest >= 0);
        QCOMPARE(trace->strings.names[sampler.columns().back().tag.value()], "last");
    }

    void samplerKeepsLoadAndTheOneLongSlice() {
        TraceWriter writer;
        Timestamp time = 0;
        for (int slice = 0; slice < 50000; ++slice) {
            const Tid tid = slice == 31234 ? 9 : 5;
            writer.switchTo({time, 0, 0}, tid);
            writer.switchTo({time += tid == 9 ? 300 : 10, 0, tid}, 0);
            time += 30;
        }
        const auto trace = load(writer);
        LaneSampler sampler;
        sampler.sample(trace->cpus[0].slices, trace->events, TimeScale(trace->times, 0, 500));
        QVERIFY(sampler.bars().empty());
        int columnsOfLongSlice = 0;
        for (const LaneSampler::Column& column : sampler.columns()) {
            const bool isLong = trace->threads[column.tag.value()].tid == 9;
            columnsOfLongSlice += isLong ? 1 : 0;
            QVERIFY(isLong || std::abs(column.busy - 0.25) < 0.01);
        }
        QVERIFY(columnsOfLongSlice == 1 || columnsOfLongSlice == 2);
    }

    void clickingASliceShowsItsWaitAndItsWaker() {
        WindowDriver driver(samplePath);
        driver.session().navigator.show(aroundWorstWait);
        const QPoint underWait =
            driver.pointAt(LaneRef::slices(1), worstWait.start + 500'000) +
            QPoint(0, driver.timeline().currentLayout().bandsOf(LaneRef::slices(1))[0].height() / 2 + 1);
        const QRgb before = driver.pixelAt(underWait);
        driver.click(driver.canvas(), driver.pointAt(LaneRef::slices(1), worstWait.end + 100'000));
        for (const char* words :
             {"audio on CPU 1", "6.737653 ms", "an interrupt on CPU 1", "next_pid", "common_flags"})
            QVERIFY2(driver.details().contains(words), words);
        QVERIFY(qGray(driver.pixelAt(underWait)) < qGray(before) - 60); // the arrow

        const EventId audio = selectedEvent(driver);
        driver.press(Qt::Key_Comma);
        QVERIFY(driver.details().startsWith("hog on CPU 1"));
        driver.press(Qt::Key_Period);
        QCOMPARE(selectedEvent(driver), audio);
    }

    void keysAndMouseMoveTheView() {
        WindowDriver driver(samplePath);
        const Session& session = driver.session();
        const QPoint middle = driver.pointAt(LaneRef::slices(0), worstWait.start);
        QWheelEvent wheel(middle, middle, {}, {0, 480}, Qt::NoButton, Qt::ControlModifier, Qt::NoScrollPhase,
                          false);
        QApplication::sendEvent(driver.canvas(), &wheel);
        const TimeRange zoomed = session.navigator.visible();
        QVERIFY(zoomed.length() < driver.trace().times.length() / 4);
        QVERIFY(std::abs(driver.pointAt(LaneRef::slices(0), worstWait.start).x() - middle.x()) <= 4);
        driver.press(Qt::Key_D);
        QVERIFY(session.navigator.visible().start > zoomed.start);
        driver.press(Qt::Key_A);
        QCOMPARE(session.navigator.visible(), zoomed);
        driver.drag(driver.canvas(), middle, middle + QPoint(100, 0), Qt::MiddleButton);
        const TimeRange panned = session.navigator.visible();
        QVERIFY(panned.start < zoomed.start && panned.length() == zoomed.length());

        driver.drag(driver.canvas(), middle, middle + QPoint(60, 0));
        driver.press(Qt::Key_F);
        QCOMPARE(session.navigator.visible(), session.selection.range());
        driver.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(session.navigator.visible(), panned);
        driver.press(Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(session.navigator.visible(), session.selection.range());
        driver.press(Qt::Key_M);
        QCOMPARE(session.bookmarks.list().size(), 1U);
        for (int step = 0; step < 60; ++step)
            driver.press(Qt::Key_W);
        QCOMPARE(session.navigator.visible().length(), Navigator::shortest);
        driver.press(Qt::Key_0);
        QCOMPARE(session.navigator.visible(), driver.trace().times);

        auto* overview = driver.find<QWidget>("overview");
        driver.drag(overview, {overview->width() / 4, 30}, {overview->width() / 2, 30});
        QVERIFY(std::abs(session.navigator.visible().length() - driver.trace().times.length() / 4) <
                5'000'000);
    }

    void tableAndTimelineStayInStep() {
        WindowDriver driver(samplePath);
        driver.showPanel(eventsPanel);
        auto* table = driver.find<TableView>("events");
        const QAbstractItemModelTester tester(table->model());
        const auto cell = [&](int row, int column) {
            return table->model()->index(row, column).data().toString();
        };
        driver.session().navigator.show(aroundWorstWait);
        QTRY_COMPARE(table->page().first(), driver.trace().events.firstFrom(aroundWorstWait.start));

        driver.click(driver.canvas(), driver.pointAt(LaneRef::slices(1), worstWait.end + 100'000));
        WindowDriver::settle();
        const int row = table->selectionModel()->selectedRows().at(0).row();
        QCOMPARE(cell(row, EventListing::Time), "9.042109671");
        QVERIFY(cell(row, EventListing::Details).contains("next_comm=audio"));

        const EventId event = selectedEvent(driver);
        driver.click(table->viewport(), table->visualRect(table->model()->index(row + 1, 1)).center());
        QCOMPARE(selectedEvent(driver), event + 1);
        driver.press(Qt::Key_Up, Qt::ShiftModifier);
        driver.press(Qt::Key_C, Qt::ControlModifier);
        WindowDriver::settle();
        const QStringList copied = QApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
        QCOMPARE(copied.size(), 2);
        QVERIFY(copied[0].startsWith(QString::number(event) +
                                     "\t9.042109671\t1\thog 154\td..2.\tsched_switch\tprev_comm=hog"));

        driver.press(Qt::Key_End);
        QCOMPARE(selectedEvent(driver), 14386U);
        QVERIFY(driver.session().navigator.visible().contains(driver.trace().times.end));
        table->rowScrollBar()->setValue(5000);
        QCOMPARE(cell(0, EventListing::Index), "5000");
    }

    void tracksCollapsePinAndFilter() {
        WindowDriver driver(samplePath);
        const auto bands = [&](LaneRef lane) {
            return driver.timeline().currentLayout().bandsOf(lane).size();
        };
        const ThreadId audio = driver.trace().threadFinder.find(157, 0);
        const int audioY = driver.pointAt(LaneRef::states(audio), 0).y();
        driver.click(driver.canvas(), {22, audioY});
        QCOMPARE(bands(LaneRef::spans(audio, 0)), 0U);
        driver.click(driver.canvas(), {driver.timeline().currentLayout().labelWidth - 12, audioY});
        QCOMPARE(bands(LaneRef::states(audio)), 2U);
        driver.click(driver.canvas(), {60, driver.timeline().currentLayout().scrolling.top + 5});
        QCOMPARE(bands(LaneRef::slices(0)), 0U);

        driver.press(Qt::Key_T);
        driver.type("HOG");
        QCOMPARE(driver.timeline().currentLayout().scrolling.rows.size(), 1U);
        QCOMPARE(bands(LaneRef::states(driver.trace().threadFinder.find(154, 0))), 1U);
        QCOMPARE(bands(LaneRef::states(audio)), 1U);
    }

    void tracksAreOrderedHiddenAndSized() {
        WindowDriver driver(samplePath);
        TrackTree& tree = driver.session().tracks;
        const auto band = [&](std::uint32_t cpu) {
            return driver.timeline().currentLayout().bandsOf(LaneRef::slices(cpu));
        };
        const int usual = band(1).at(0).height();
        tree.move(*tree.find(LaneRef::slices(2), 0), 0);
        tree.setHidden(*tree.find(LaneRef::slices(3), 0), true);
        tree.setHeight(*tree.find(LaneRef::slices(1), 0), 80);
        QVERIFY(band(2).at(0).bottom() < band(0).at(0).top());
        QVERIFY(band(3).empty());
        QVERIFY(band(1).at(0).height() > 70 && usual < 40);

        driver.session().navigator.show(aroundWorstWait);
        driver.click(driver.canvas(), {driver.pointAt(LaneRef::slices(1), worstWait.end + 100'000).x(),
                                       band(1).at(0).bottom() - 2});
        QVERIFY(driver.details().startsWith("audio on CPU 1"));
        emit driver.session().selection.revealRequested(LaneRef::slices(3));
        QCOMPARE(band(3).size(), 1U);
    }

    void aPanelTellsAStoryWithoutTouchingThePins() {
        WindowDriver driver(samplePath);
        Session& session = driver.session();
        const LaneRef audio = driver.statesOf(157);
        const LaneRef hog = driver.statesOf(154);
        session.tracks.togglePinned(*session.trackOf(LaneRef::slices(3)));
        const auto onTop = [&] {
            QStringList names;
            for (const TrackRow& row : driver.timeline().tracks().pinnedRows())
                names << row.track->title().name;
            return names.join(',');
        };
        const IntervalRef wait{audio, worstWaits(driver.trace(), {}, 1, Job()).front().index};
        const auto tell = [&] {
            session.tracks.feature(
                {session.trackOf(audio), session.trackOf(hog), session.trackOf(LaneRef::slices(1))});
            session.selection.goToInterval(wait);
            session.selection.setChain(std::make_shared<const CriticalPath>(
                CriticalPath{{{worstWait, hog.owner}}, {{audio.owner}, {hog.owner}}}));
        };
        session.landmarks.set("Episodes.",
                              {{driver.trace().times.start + driver.trace().times.length() / 2, {}, tell}});
        auto* overview = driver.find<QWidget>("overview");
        QCOMPARE(overview->grab().toImage().pixel(overview->width() / 2, 5), Theme::light().danger);
        driver.click(overview, {overview->width() / 2, 5});
        QVERIFY(driver.details().startsWith("Why did audio wait"));
        QCOMPARE(onTop(), "audio,hog,CPU 1,CPU 3");
        QCOMPARE(driver.pixelAt({driver.pointAt(hog, worstWait.start + 1'000'000).x(),
                                 driver.timeline().currentLayout().bandsOf(hog).at(0).bottom() + 1}),
                 Theme::light().danger);
        QCOMPARE(session.tracks.choices().size(), 1U);
        session.tracks.feature({});
        QCOMPARE(onTop(), "CPU 3");
    }

    /// It is also run at scale 2.
    void barsAreSharpAndWhereTheyAreClicked() {
        WindowDriver driver(samplePath);
        const int scale = qEnvironmentVariable("QT_SCALE_FACTOR", "1").toInt();
        driver.session().navigator.show(aroundWorstWait);
        const QImage picture = driver.canvas()->grab().toImage();
        QCOMPARE(picture.size(), driver.canvas()->size() * scale);
        const QPoint inHog = driver.pointAt(LaneRef::slices(1), worstWait.start + 200'000);
        const int top = driver.timeline().currentLayout().bandsOf(LaneRef::slices(1)).at(0).top() * scale;
        QCOMPARE(picture.pixel(inHog.x() * scale, top),
                 Theme::light().threadColour(driver.trace(), driver.statesOf(154).owner));
        QCOMPARE(picture.pixel(inHog.x() * scale, top - 1), Theme::light().background);
        driver.click(driver.canvas(), inHog);
        QVERIFY(driver.details().startsWith("hog on CPU 1"));
    }

    void everyKindOfTrackHasItsDetails() {
        WindowDriver driver(samplePath);
        driver.press(Qt::Key_I);
        driver.canvas()->grab(); // asks for the series that are in view
        WindowDriver::settle();
        QMap<std::string, QString> tips;
        const TimelineLayout layout = driver.timeline().currentLayout();
        for (const TrackRow& row : layout.scrolling.visibleRows()) {
            for (int x = layout.labelWidth; x < layout.plot.right() && tips[row.track->kind()].isEmpty();
                 x += 5) {
                const QPoint point(x, layout.scrolling.y(row) + 10);
                if (const Pointed pointed = layout.hitTest(point); pointed.interval || pointed.event)
                    tips[row.track->kind()] = driver.toolTipAt(point);
            }
        }
        QVERIFY(tips["cpu"].contains("on CPU 0"));
        QVERIFY(tips["spans"].contains("Track"));
        QVERIFY(tips["runnable"].contains("Set by"));
        QVERIFY(tips["migrations"].startsWith("a thread "));
    }

    void keysCollapseTheSelectionsTrackAndItsGroup() {
        WindowDriver driver(samplePath);
        const ThreadId audio = driver.trace().threadFinder.find(157, 0);
        const auto isShown = [&](LaneRef lane) {
            return !driver.timeline().currentLayout().bandsOf(lane).empty();
        };
        driver.session().selection.selectInterval(
            {LaneRef::states(audio), worstWaits(driver.trace(), {}, 1, Job()).front().index});
        driver.press(Qt::Key_C);
        QVERIFY(isShown(LaneRef::states(audio)) && !isShown(LaneRef::spans(audio, 0)));
        driver.press(Qt::Key_C, Qt::ShiftModifier);
        QVERIFY(!isShown(LaneRef::states(audio)));
        driver.press(Qt::Key_C, Qt::ShiftModifier);
        driver.press(Qt::Key_C);
        QVERIFY(isShown(LaneRef::spans(audio, 0)));
    }

    void threadsThatDoNotExistInViewCanBeHidden() {
        WindowDriver driver(samplePath);
        const TrackNode* shortLived =
            driver.session().trackOf(LaneRef::states(driver.trace().threadFinder.find(162, 0)));
        const auto isListed = [&] {
            return std::ranges::count(driver.timeline().currentLayout().scrolling.rows, shortLived,
                                      &TrackRow::track) == 1;
        };
        driver.session().navigator.show(aroundWorstWait);
        QVERIFY(isListed());
        driver.press(Qt::Key_H);
        QVERIFY(!isListed());
        driver.press(Qt::Key_0);
        QTRY_VERIFY(isListed());
    }

    void searchStepsWrapsAndHighlights() {
        WindowDriver driver(samplePath);
        auto* status = driver.find<QLabel>("searchStatus");
        driver.press(Qt::Key_F, Qt::ControlModifier);
        driver.type("<b>bold");
        QTRY_COMPARE(status->text(), "3 hits");
        driver.press(Qt::Key_Return);
        QCOMPARE(status->text(), "1 of 3");
        driver.press(Qt::Key_Return, Qt::ShiftModifier);
        QCOMPARE(status->text(), "3 of 3");
        QVERIFY(driver.details().startsWith("<b>bold</b> & caption"));

        const IntervalRef span =
            driver.session().selection.item().value_or(Selection::Item()).interval.value_or(IntervalRef());
        const TimeRange times = intervalOf(driver.trace(), span).times;
        driver.press(Qt::Key_Escape);
        driver.press(Qt::Key_F);
        driver.press(Qt::Key_Escape);
        const QPoint middle = driver.pointAt(span.lane, times.start + times.length() / 2);
        QCOMPARE(driver.pixelAt({middle.x(), driver.timeline().currentLayout().bandsOf(span.lane)[0].top()}),
                 Theme::light().hit);
        QVERIFY(driver.toolTipAt(middle).startsWith("<b>bold</b> & caption"));
    }

    void gapsAreShownEverywhere() {
        TraceWriter writer;
        writer.switchTo({1000, 0, 0}, 5);
        writer.switchTo({2000, 0, 5}, 0);
        writer.lose(0, 12);
        writer.switchTo({5000, 0, 0}, 5);
        writer.switchTo({6000, 0, 5}, 0);
        WindowDriver driver(saved(writer.bytes()));
        QVERIFY(driver.window.message().contains("12 events"));
        const QPoint inGap = driver.pointAt(LaneRef::slices(0), 2500);
        QVERIFY(qRed(driver.pixelAt(inGap)) > qBlue(driver.pixelAt(inGap)) + 20);
        QVERIFY(driver.toolTipAt(inGap).startsWith("12 events lost on CPU 0"));
        driver.showPanel(eventsPanel);
        QCOMPARE(driver.find<QTableView>("events")->model()->index(2, EventListing::Name).data(), "(gap)");
    }

    void anyInputIsSafeOnOddTraces() {
        TraceWriter single;
        single.marker({5, 0, 1}, "B|1|alone");
        TraceWriter extreme = busySchedule(1, 3, 300);
        extreme.lose(1, 0);
        extreme.marker({timeLimit, 1, 1}, "late");
        extreme.marker({-timeLimit, 2, 1}, "B|1|early");
        // A click may open a menu, which would wait for ever.
        QTimer closer;
        closer.callOnTimeout([] {
            if (QWidget* menu = QApplication::activePopupWidget())
                menu->close();
        });
        closer.start(50);
        QRandomGenerator random(1);
        for (const TraceWriter& writer : {TraceWriter(), single, extreme, busySchedule(2, 512, 5000)}) {
            WindowDriver driver(saved(writer.bytes()), {1000, 640});
            const auto anywhere = [&] { return QPoint(random.bounded(1000), 60 + random.bounded(560)); };
            const std::string_view keys = "wwwsadf0m[],.pgbivxXcCoqe";
            for (int step = 0; step < 120; ++step) {
                step % 3 == 0 ? driver.drag(&driver.window, anywhere(), anywhere())
                              : driver.click(&driver.window, anywhere());
                driver.timeline().setFocus();
                driver.type(QChar(keys[random.generate() % keys.size()]));
                QCoreApplication::processEvents();
                QVERIFY(driver.session().navigator.bounds().contains(driver.session().navigator.visible()));
            }
        }
    }
};

const Suite<TestTimeline, QApplication> suite("timeline");

} // namespace wakeline::testing::timeline_suite

#include "tst_timeline.moc"
