#include "tests/parsers/perf_writer.h"
#include "tests/parsers/pt_writer.h"
#include "tests/support/profiled_text.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "views/panels/flame_view.h"
#include "views/tables/table_view.h"

#include <QCheckBox>
#include <QDir>
#include <QLabel>
#include <QToolButton>

namespace wakeline::testing::stacks_panel_suite {

/// The first box of that name.
std::uint32_t boxCalled(const FlameView& flame, std::string_view name) {
    const FlameGraph& graph = *flame.graph();
    return static_cast<std::uint32_t>(
        std::ranges::find(graph.boxes, name, [&](const auto& box) { return graph.nameOf(box); }) -
        graph.boxes.begin());
}

QString summaryOf(const WindowDriver& driver) {
    WindowDriver::settle();
    return driver.find<QLabel>("stacks-summary")->text().replace(QChar::Nbsp, ' ');
}

void clickOn(WindowDriver& driver, QWidget* widget) {
    driver.click(widget, {8, widget->height() / 2});
    WindowDriver::settle();
}

class TestStacksPanel : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void aBoxZoomsAndLeadsToItsSamples() {
        WindowDriver driver(drawingAndSaving().path());
        driver.showPanel(stacksPanel);
        QCOMPARE(summaryOf(driver), "6 samples of cpu-clock/freq=99/");
        auto* flame = driver.find<FlameView>("flameGraph");
        const std::uint32_t draw = boxCalled(*flame, "draw");
        driver.click(flame->viewport(), flame->rectOf(draw).center().toPoint());
        QCOMPARE(summaryOf(driver), "4 samples, 66.7 %, in draw");
        driver.press(Qt::Key_Return);
        QCOMPARE(qRound(flame->rectOf(draw).width()), flame->viewport()->width());
        driver.press(Qt::Key_Down);
        QCOMPARE(summaryOf(driver), "3 samples, 50.0 %, in shade");
        for (const Timestamp time : {1'100'000, 1'200'000, 7'500'000, 1'100'000}) {
            clickOn(driver, driver.find<QToolButton>("stacksNext"));
            QCOMPARE(driver.trace().events.time(
                         driver.session().selection.item().value_or(Selection::Item()).event),
                     time);
        }
        QTRY_VERIFY(driver.details().contains("Stack\nshade\ndraw\nmain"));
        flame->setFocus();
        driver.press(Qt::Key_Backspace);
        QVERIFY(flame->rectOf(draw).width() < flame->viewport()->width() * 0.7);
    }

    void itSearchesInvertsAndFollowsTheSelection() {
        WindowDriver driver(drawingAndSaving().path());
        driver.showPanel(stacksPanel);
        clickOn(driver, driver.find<QLineEdit>("stacksSearch"));
        driver.type("SHA");
        QCOMPARE(summaryOf(driver), "4 samples, 66.7 %, in what matches");
        QCOMPARE(driver.find<TableView>("stacks")->page().rows().count, 1U);
        driver.find<QLineEdit>("stacksSearch")->clear();

        clickOn(driver, driver.find<QCheckBox>("stacksInvert"));
        const auto* flame = driver.find<FlameView>("flameGraph");
        const FlameGraph::Box shade = flame->graph()->boxes.at(boxCalled(*flame, "shade"));
        QVERIFY(shade.depth == 1 && shade.weight == 4);

        driver.drag(driver.canvas(), driver.pointAt(driver.statesOf(5), 1'150'000),
                    driver.pointAt(driver.statesOf(5), 5'000'000));
        QTRY_COMPARE(summaryOf(driver), "2 samples of cpu-clock/freq=99/, of t5 5, in the window");
    }

    void aBlockedStackLeadsToItsSleep() {
        WindowDriver driver(drawingAndSaving().path());
        driver.showPanel(stacksPanel);
        clickOn(driver, driver.find<QWidget>("stacksKind")->findChildren<QAbstractButton*>().last());
        QCOMPARE(summaryOf(driver), "5.00 ms blocked");
        auto* flame = driver.find<FlameView>("flameGraph");
        driver.click(flame->viewport(), flame->rectOf(boxCalled(*flame, "save")).center().toPoint());
        WindowDriver::settle();
        clickOn(driver, driver.find<QToolButton>("stacksNext"));
        QTRY_VERIFY(
            driver.details().contains("Stack when it went to sleep\n__schedule\nschedule\nio_schedule"));
        QVERIFY(driver.details().contains("Stack of the waker\ntry_to_wake_up"));
    }

    void aSamplesMarkCanBeClicked() {
        WindowDriver driver(drawingAndSaving().path());
        driver.canvas()->grab();
        WindowDriver::settle();
        const TimelineLayout layout = driver.timeline().currentLayout();
        const QPoint mark(static_cast<int>(layout.x(3'000'000)),
                          layout.bandsOf(driver.statesOf(6)).at(0).bottom() - 1);
        QVERIFY(driver.pixelAt(mark) != driver.pixelAt(mark + QPoint(8, 0)));
        driver.click(driver.canvas(), mark);
        QTRY_VERIFY(driver.details().contains("shade\npack<a&b>\nmain"));
    }

    void aFolderOfSymbolsNamesTheFrames() {
        QDir().mkpath(scratchPath("symbols"));
        saved(PtWriter::program().bytes(), "symbols/app");
        PerfWriter writer({.isRich = true});
        writer.map({0, 0, 5}, ElfWriter::base, 0x1000, 0, "/usr/bin/app");
        writer.setCallChain({PtWriter::barAddress});
        writer.clockSample({100, 0, 5}, 0);
        writer.clockSample({200, 0, 5}, 0);
        WindowDriver driver(saved(writer.bytes()));
        driver.showPanel(stacksPanel);
        QVERIFY(driver.find<QLabel>("stacks-notes")->text().startsWith("Symbols are missing for app:"));
        clickOn(driver, driver.find<QToolButton>("stacksSymbols"));
        driver.saveAs(scratchPath("symbols"));
        driver.showPanel(stacksPanel);
        QCOMPARE(boxCalled(*driver.find<FlameView>("flameGraph"), "bar"), 2U);
        QVERIFY(!driver.find<QLabel>("stacks-notes")->isVisible());
    }
};

const Suite<TestStacksPanel, QApplication> suite("stacks_panel");

} // namespace wakeline::testing::stacks_panel_suite

#include "tst_stacks_panel.moc"
