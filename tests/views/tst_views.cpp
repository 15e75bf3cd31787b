#include "app/window/appearance.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "views/panels/event_table_view.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QRandomGenerator>
#include <QScrollBar>
#include <QTextBrowser>
#include <QTextDocumentFragment>
#include <QToolTip>

using namespace wakeline;
using namespace wakeline::testing;

namespace {

constexpr TimeRange aroundWorstWait{worstWait.start - 3'000'000, worstWait.end + 3'000'000};

EventId selectedEvent(const WindowDriver& driver) {
    return driver.session().selection().value_or(Selection{noEvent, {}}).event;
}

QRgb pixelAt(const WindowDriver& driver, QPoint point) {
    return driver.canvas()->grab().toImage().pixel(point);
}

QString toolTipAt(const WindowDriver& driver, QPoint point) {
    QHelpEvent help(QEvent::ToolTip, point, driver.canvas()->mapToGlobal(point));
    QApplication::sendEvent(driver.canvas(), &help);
    QString text = QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
    QToolTip::hideText();
    return text;
}

} // namespace

/// The timeline and the panels, in the real main window.
class TestViews : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpApplication(); }

    void clickingASliceShowsItsWaitAndItsWaker() {
        WindowDriver driver(samplePath);
        driver.session().show(aroundWorstWait);
        const QPoint underWait =
            driver.pointAt(LaneRef::slices(1), worstWait.start + 500'000) +
            QPoint(0, driver.timeline().currentLayout().bandsOf(LaneRef::slices(1))[0].height() / 2 + 4);
        const QRgb before = pixelAt(driver, underWait);
        driver.click(driver.canvas(), driver.pointAt(LaneRef::slices(1), worstWait.end + 100'000));
        for (const char* words :
             {"audio on CPU 1", "6.737653 ms", "an interrupt on CPU 1", "next_pid", "common_flags"})
            QVERIFY2(driver.details().contains(words), words);
        QVERIFY(qGray(pixelAt(driver, underWait)) < qGray(before) - 60); // the arrow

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
        const TimeRange zoomed = session.visible();
        QVERIFY(zoomed.length() < driver.trace().times.length() / 4);
        QVERIFY(std::abs(driver.pointAt(LaneRef::slices(0), worstWait.start).x() - middle.x()) <= 4);
        driver.press(Qt::Key_D);
        QVERIFY(session.visible().start > zoomed.start);
        driver.press(Qt::Key_A);
        QCOMPARE(session.visible(), zoomed);
        driver.drag(driver.canvas(), middle, middle + QPoint(100, 0), Qt::MiddleButton);
        const TimeRange panned = session.visible();
        QVERIFY(panned.start < zoomed.start && panned.length() == zoomed.length());

        driver.drag(driver.canvas(), middle, middle + QPoint(60, 0));
        driver.press(Qt::Key_F);
        QCOMPARE(session.visible(), session.window());
        driver.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(session.visible(), panned);
        driver.press(Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(session.visible(), session.window());
        driver.press(Qt::Key_M);
        QCOMPARE(session.bookmarks().size(), 1U);
        for (int step = 0; step < 60; ++step)
            driver.press(Qt::Key_W);
        QCOMPARE(session.visible().length(), Viewport::shortest);
        driver.press(Qt::Key_0);
        QCOMPARE(session.visible(), driver.trace().times);

        auto* overview = driver.find<QWidget>("overview");
        driver.drag(overview, {overview->width() / 4, 30}, {overview->width() / 2, 30});
        QVERIFY(std::abs(session.visible().length() - driver.trace().times.length() / 4) < 5'000'000);
    }

    void tableAndTimelineStayInStep() {
        WindowDriver driver(samplePath);
        driver.press(Qt::Key_2, Qt::ControlModifier);
        WindowDriver::settle();
        auto* table = driver.find<EventTableView>("eventTable");
        const QAbstractItemModelTester tester(table->model());
        const auto cell = [&](int row, int column) {
            return table->model()->index(row, column).data().toString();
        };
        driver.session().show(aroundWorstWait);
        QTRY_COMPARE(table->firstRow(), driver.trace().events.firstFrom(aroundWorstWait.start));

        driver.click(driver.canvas(), driver.pointAt(LaneRef::slices(1), worstWait.end + 100'000));
        WindowDriver::settle();
        const int row = table->selectionModel()->selectedRows().at(0).row();
        QCOMPARE(cell(row, EventRows::Time), "9.042109671");
        QVERIFY(cell(row, EventRows::Details).contains("next_comm=audio"));

        const EventId event = selectedEvent(driver);
        driver.click(table->viewport(), table->visualRect(table->model()->index(row + 1, 1)).center());
        QCOMPARE(selectedEvent(driver), event + 1);
        driver.press(Qt::Key_Up, Qt::ShiftModifier);
        driver.press(Qt::Key_C, Qt::ControlModifier);
        WindowDriver::settle();
        const QStringList copied = QApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
        QCOMPARE(copied.size(), 2);
        QVERIFY(copied[0].startsWith(QString::number(event) +
                                     "\t9.042109671\t1\thog 154\tsched_switch\tprev_comm=hog"));

        driver.press(Qt::Key_End);
        QCOMPARE(selectedEvent(driver), 14386U);
        QVERIFY(driver.session().visible().contains(driver.trace().times.end));
        table->traceScrollBar()->setValue(5000);
        QCOMPARE(cell(0, EventRows::Index), "5000");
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

    void keysCollapseTheSelectionsTrackAndItsGroup() {
        WindowDriver driver(samplePath);
        const ThreadId audio = driver.trace().threadFinder.find(157, 0);
        const auto isShown = [&](LaneRef lane) {
            return !driver.timeline().currentLayout().bandsOf(lane).empty();
        };
        driver.session().selectInterval({LaneRef::states(audio), driver.trace().longestWaits.front().index});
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
        const TrackId shortLived{TrackId::Kind::Thread, driver.trace().threadFinder.find(162, 0)};
        const auto isListed = [&] {
            return std::ranges::count(driver.timeline().currentLayout().scrolling.rows, shortLived,
                                      &TrackRow::id) == 1;
        };
        driver.session().show(aroundWorstWait);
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
            driver.session().selection().value_or(Selection()).interval.value_or(IntervalRef());
        const TimeRange times = intervalOf(driver.trace(), span).times;
        driver.press(Qt::Key_Escape);
        driver.press(Qt::Key_F);
        driver.press(Qt::Key_Escape);
        const QPoint middle = driver.pointAt(span.lane, times.start + times.length() / 2);
        QCOMPARE(pixelAt(driver, {middle.x(), driver.timeline().currentLayout().bandsOf(span.lane)[0].top()}),
                 Theme::light().hit);
        QVERIFY(toolTipAt(driver, middle).startsWith("<b>bold</b> & caption"));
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
        QVERIFY(qRed(pixelAt(driver, inGap)) > qBlue(pixelAt(driver, inGap)) + 20);
        QVERIFY(toolTipAt(driver, inGap).startsWith("12 events lost on CPU 0"));
        driver.press(Qt::Key_2, Qt::ControlModifier);
        WindowDriver::settle();
        QCOMPARE(driver.find<QTableView>("eventTable")->model()->index(2, EventRows::Name).data(), "(gap)");
    }

    void anyInputIsSafeOnOddTraces() {
        TraceWriter single;
        single.marker({5, 0, 1}, "B|1|alone");
        TraceWriter extreme = busySchedule(1, 3, 300);
        extreme.lose(1, 0);
        extreme.marker({timeLimit, 1, 1}, "late");
        extreme.marker({-timeLimit, 2, 1}, "B|1|early");
        QRandomGenerator random(1);
        for (const TraceWriter& writer : {TraceWriter(), single, extreme, busySchedule(2, 512, 5000)}) {
            WindowDriver driver(saved(writer.bytes()), {1000, 640});
            const auto anywhere = [&] { return QPoint(random.bounded(1000), 60 + random.bounded(560)); };
            const std::string_view keys = "wwwsadf0m[],.pgbiv";
            for (int step = 0; step < 120; ++step) {
                step % 3 == 0 ? driver.drag(&driver.window, anywhere(), anywhere())
                              : driver.click(&driver.window, anywhere());
                driver.timeline().setFocus();
                driver.type(QChar(keys[random.generate() % keys.size()]));
                QCoreApplication::processEvents();
                QVERIFY(driver.session().viewport().bounds().contains(driver.session().visible()));
            }
        }
    }
};

QTEST_MAIN(TestViews)
#include "tst_views.moc"
