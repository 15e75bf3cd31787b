#include "tests/support/suite.h"
#include "tests/support/text_trace.h"
#include "tests/views/panel_input.h"
#include "views/tables/table_view.h"

#include <QApplication>
#include <QComboBox>
#include <QLabel>

namespace wakeline::testing::search_box_suite {

using namespace panel_input;

/// Filters, completion and the scope of a search, in the real main window.
class TestSearchBox : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void aFilterNarrowsTheTableAndDimsTheRest() {
        WindowDriver driver(samplePath);
        driver.session().navigator.zoomAround(worstWait);
        const auto hog = [&] {
            WindowDriver::settle();
            driver.canvas()->grab(); // asks for the dimming of what is in view
            WindowDriver::settle();
            return driver.canvas()->grab().toImage().pixel(
                driver.pointAt(LaneRef::slices(1), worstWait.start + 200'000));
        };
        const QRgb plain = hog();
        driver.showPanel(eventsPanel);
        driver.press(Qt::Key_Slash);
        driver.type("next_pid=157");
        driver.press(Qt::Key_L, Qt::ControlModifier);
        QTRY_VERIFY(driver.session().search.filter() != nullptr);
        QVERIFY(cell(driver, "events", 0, EventListing::Details).contains("next_pid=157"));
        QVERIFY(qGray(hog()) > qGray(plain) + 60);

        driver.session().search.set({{}, false});
        chooseFromMenu(driver, driver.canvas(), driver.pointAt(LaneRef::slices(1), worstWait.start),
                       "Only hog 154");
        QCOMPARE(driver.find<QLineEdit>("searchText")->text(), "tid == 154");
        QCOMPARE(hog(), plain);
    }

    void theBoxCompletesRemembersAndPointsAtMistakes() {
        WindowDriver driver(samplePath);
        auto* box = driver.find<QLineEdit>("searchText");
        driver.press(Qt::Key_Slash);
        WindowDriver::settle();
        driver.type("next_pi");
        QWidget* popup = QApplication::activePopupWidget();
        QVERIFY(popup != nullptr);
        QTest::keyClick(popup, Qt::Key_Down);
        QTest::keyClick(popup, Qt::Key_Return);
        QCOMPARE(box->text(), "next_pid");
        box->setText("dur > 6.7ms && kind == wakeup");
        QTest::keyClick(box, Qt::Key_Return);
        QVERIFY(driver.details().startsWith("Why did audio wait 6.74 ms?"));
        box->setText("nxt_pid == 1");
        QTRY_VERIFY(driver.find<QLabel>("searchStatus")->toolTip().contains("next_pid"));
        QTest::keyClick(box, Qt::Key_Up);
        QCOMPARE(box->text(), "dur > 6.7ms && kind == wakeup");
    }

    void theScopeSaysWhereWordsAreLookedFor() {
        WindowDriver driver(samplePath);
        driver.press(Qt::Key_Slash);
        driver.type("audio");
        driver.press(Qt::Key_Return);
        for (std::size_t scope = 1; scope < Search::scopes.size(); ++scope) {
            QTest::keyClick(driver.find<QComboBox>("searchScope"), Qt::Key_Down);
            WindowDriver::settle();
            HitSet expected(driver.trace().events.size());
            Job job;
            search(driver.trace(), "audio", {scope == 1, scope == 2, scope == 3}, expected, job);
            QCOMPARE(driver.session().search.hits()->count(), expected.count());
        }
        QVERIFY(driver.session().search.hits()->count() > 1000);
    }

    void plotsAndPairsKeepTheScope() {
        TextTrace text;
        text.event({100, 0, 5}, "job_begin: id=1 by=t6").event({200, 0, 6}, "job_begin: id=2 by=nobody");
        text.event({250, 0, 5}, "job_end: id=1").event({900, 0, 5}, "job_end: id=2");
        WindowDriver driver(text.path());
        driver.session().search.set({"t6", true, 1}); // only the thread, not the text of the first event
        driver.showPanel(pairsPanel);
        driver.find<QComboBox>("pairBegin")->setEditText("job_begin");
        driver.find<QLineEdit>("pairKey")->setText("id");
        QTest::keyClick(driver.find<QLineEdit>("pairKey"), Qt::Key_Return);
        QCOMPARE(cell(driver, "pairs", 0, 0), "700 ns");
        QCOMPARE(driver.find<QTableView>("pairs")->model()->rowCount(), 1);

        driver.showPanel(eventsPanel);
        QWidget* rows = driver.find<QTableView>("events")->viewport();
        chooseFromMenu(driver, rows, {20, 5}, "Show the Fields of job_begin");
        chooseFromMenu(driver, rows, {20, 5}, "Plot id");
        QCOMPARE(driver.timeline().tracks().rows()[2].track->title().detail, "2 to 2");
    }

    void onlyAndHideCombineExpressions() {
        WindowDriver driver(samplePath);
        const auto hits = [&](const std::string& filter) {
            driver.session().search.set({filter, true});
            WindowDriver::settle();
            return driver.session().search.hits()->count();
        };
        const std::size_t expected = hits("(cpu == 0 || cpu == 1) && tid == 154");
        QVERIFY(expected > 0 && expected < hits("(cpu==0)or(cpu==1)"));
        driver.session().navigator.zoomAround(worstWait);
        chooseFromMenu(driver, driver.canvas(), driver.pointAt(LaneRef::slices(1), worstWait.start),
                       "Only hog 154");
        QCOMPARE(driver.session().search.hits()->count(), expected);
    }
};

const Suite<TestSearchBox, QApplication> suite("search_box");

} // namespace wakeline::testing::search_box_suite

#include "tst_search_box.moc"
