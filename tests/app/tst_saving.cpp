#include "tests/support/window_driver.h"

#include <QComboBox>
#include <QLabel>

using namespace wakeline;
using namespace wakeline::testing;

namespace {

/// Opens the dialog with Ctrl+E and fills it in with the keyboard. It does not wait for the export.
void exportFrom(WindowDriver& driver, Table table, const QString& path) {
    driver.press(Qt::Key_E, Qt::ControlModifier);
    QWidget* dialog = QApplication::activeModalWidget();
    QVERIFY(dialog != nullptr);
    for (int step = 0; step < static_cast<int>(table); ++step)
        QTest::keyClick(dialog->findChild<QComboBox*>("table"), Qt::Key_Down);
    auto* field = dialog->findChild<QLineEdit*>("path");
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, path);
    QTest::keyClick(field, Qt::Key_Return);
    driver.window.activateWindow();
}

QStringList rangeArguments(TimeRange range) {
    return {"--from", QString::number(range.start) + "ns", "--to", QString::number(range.end) + "ns"};
}

} // namespace

/// Exports and images, from the real main window.
class TestSaving : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void zoomSearchDragAndExportLikeTheCommandLine() {
        WindowDriver driver(samplePath);
        const LaneRef cpu = LaneRef::slices(1);
        driver.moveTo(driver.canvas(), driver.pointAt(cpu, worstWait.start));
        for (int step = 0; step < 10; ++step)
            driver.press(Qt::Key_W);
        QVERIFY(driver.session().navigator.visible().length() < 40'000'000);
        QVERIFY(driver.session().navigator.visible().contains(worstWait));

        driver.press(Qt::Key_Slash);
        driver.type("underrun");
        driver.press(Qt::Key_Return);
        QTRY_COMPARE(driver.find<QLabel>("searchStatus")->text(), "2 of 6");
        driver.press(Qt::Key_Escape);

        driver.drag(driver.canvas(), driver.pointAt(cpu, worstWait.start - 1'000'000),
                    driver.pointAt(cpu, worstWait.end + 1'000'000));
        const TimeRange range = driver.session().selection.range().value_or(TimeRange());
        QVERIFY(range.contains(worstWait) && range.length() < 9'000'000);
        QVERIFY(driver.find<QLabel>("headline")
                    ->text()
                    .contains(QString::fromStdString(Clock().exactDuration(range.length()))));

        for (std::size_t table = 0; table < tableNames.size(); ++table) {
            const QString name = QString::fromStdString(std::string(tableNames[table]));
            exportFrom(driver, static_cast<Table>(table), scratchPath(name + ".csv"));
            QTRY_VERIFY(driver.window.isActiveWindow() && !BackgroundTask::anyRunning());
            const QByteArray expected =
                runWakeline(QStringList{"export", samplePath, "--table", name} + rangeArguments(range)).out;
            QVERIFY(expected.count('\n') > 2);
            QCOMPARE(contentsOf(scratchPath(name + ".csv")), expected);
        }
        QVERIFY(contentsOf(scratchPath("waits.csv")).contains("9035372018,6737653,157,audio"));
    }

    void exportsTheSelectedTracks() {
        WindowDriver driver(samplePath);
        const LaneRef audio = LaneRef::states(driver.trace().threadFinder.find(157, 0));
        driver.click(driver.canvas(), {80, driver.pointAt(LaneRef::slices(2), 0).y()});
        driver.click(driver.canvas(), {80, driver.pointAt(audio, 0).y()}, Qt::ControlModifier);
        exportFrom(driver, Table::Slices, scratchPath("tracks.csv"));
        WindowDriver::settle();
        QCOMPARE(contentsOf(scratchPath("tracks.csv")),
                 runWakeline({"export", samplePath, "--table", "slices", "--cpu", "2", "--tid", "157"}).out);
    }

    void aFailedExportSaysWhy() {
        WindowDriver driver(samplePath);
        exportFrom(driver, Table::Events, scratchPath("nowhere/out.csv"));
        WindowDriver::settle();
        QVERIFY(driver.window.message().contains("nowhere/out.csv: its folder does not exist"));
    }
};

QTEST_MAIN(TestSaving)
#include "tst_saving.moc"
