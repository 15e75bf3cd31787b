#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QMessageBox>
#include <QPainter>
#include <QScrollBar>
#include <QSvgRenderer>
#include <QThread>

namespace wakeline::testing::saving_suite {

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

        for (std::size_t table = 0; table < allTables().size(); ++table) {
            const QString name = QString::fromStdString(std::string(nameOf(allTables()[table])));
            exportFrom(driver, static_cast<Table>(table), scratchPath(name + ".csv"));
            QTRY_VERIFY(driver.window.isActiveWindow() && !BackgroundTask::anyRunning());
            const QByteArray expected =
                runWakeline(QStringList{"export", samplePath, "--table", name} + rangeArguments(range)).out;
            // The sample's machine has no frequencies, no profiler and no Android, and no thread moves in
            // this window.
            if (QStringList{"frequency_residency", "migrations", "flows", "frames", "binder_totals",
                            "samples"}
                    .contains(name))
                QCOMPARE(expected.count('\n'), 1);
            else
                QVERIFY2(expected.count('\n') > (name == "findings" || name == "counter_totals" ? 1 : 2),
                         qPrintable(name));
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

    void anExportKeepsTheSearchsScope() {
        WindowDriver driver(samplePath);
        driver.session().search.set({"audio", true, 1});
        WindowDriver::settle();
        exportFrom(driver, Table::Events, scratchPath("scoped.csv"));
        WindowDriver::settle();
        QCOMPARE(contentsOf(scratchPath("scoped.csv")).count('\n') - 1,
                 driver.session().search.hits()->count());
    }

    void anImageIsWhatItsNameSays() {
        WindowDriver driver(samplePath);
        driver.session().navigator.zoomAround(worstWait);
        const auto save = [&](const char* name) {
            driver.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
            driver.saveAs(scratchPath(name));
            return contentsOf(scratchPath(name));
        };
        const QPoint inHog = driver.canvas()->mapTo(
            driver.window.traceView(), driver.pointAt(LaneRef::slices(1), worstWait.start + 200'000));
        const QRgb hog = Theme::light().threadColour(driver.trace(), driver.statesOf(154).owner);
        const QImage png = QImage::fromData(save("view.png"), "png");
        QCOMPARE(png.size(), driver.window.traceView()->size());
        QCOMPARE(png.pixel(inHog), hog);
        QVERIFY(save("view.bmp").startsWith("BM"));

        const QByteArray text = save("view.svg");
        QVERIFY(text.contains(">hog\u00a0154</text>")); // the tracks are shapes and text, not a bitmap
        QVERIFY(text.contains(">demo.dat</text>") && !text.contains("Filter") &&
                !text.contains("Everything"));
        const QScrollBar* bar = driver.timeline().verticalScrollBar();
        const QImage gutter = png.copy(QRect(bar->mapTo(driver.window.traceView(), QPoint()), bar->size()));
        QImage blank = gutter;
        blank.fill(bar->palette().window().color());
        QCOMPARE(gutter, blank);
        QImage drawn(png.size(), png.format());
        QPainter painter(&drawn);
        QSvgRenderer(text).render(&painter);
        QCOMPARE(drawn.pixel(inHog), hog);
        int different =
            0; // anything that spilled over a pane's edge would cover far more than the letters do
        for (int y = 0; y < png.height(); ++y) {
            for (int x = 0; x < png.width(); ++x)
                different += std::abs(qGray(png.pixel(x, y)) - qGray(drawn.pixel(x, y))) > 100 ? 1 : 0;
        }
        QVERIFY(different < png.width() * png.height() / 50);

        QCOMPARE(runWakeline({"snapshot", samplePath, "-o", scratchPath("shot.svg")}).status, 0);
        QVERIFY(QSvgRenderer(scratchPath("shot.svg")).isValid());
        QVERIFY(runWakeline({"snapshot", samplePath, "-o", scratchPath("shot.pdf")})
                    .error.contains(".png or .svg"));
    }

    void quittingDuringAnExportAsks() {
        WindowDriver driver(samplePath);
        emit driver.session().exportRequested("endless", [](RowSink&, Job& job) {
            while (!job.isCancelled())
                QThread::msleep(1);
            return std::uint64_t{0};
        });
        auto* name = driver.find<QLineEdit>("fileNameEdit");
        name->setText(scratchPath("endless.csv"));
        QTest::keyClick(name, Qt::Key_Return);
        const auto closesOn = [&](QMessageBox::ButtonRole role) {
            QTimer::singleShot(0, this, [&] {
                const auto* question = driver.window.findChild<QMessageBox*>();
                for (QAbstractButton* button : question->buttons()) {
                    if (question->buttonRole(button) == role)
                        button->click();
                }
            });
            return driver.window.close();
        };
        QVERIFY(!closesOn(QMessageBox::RejectRole));
        QVERIFY(driver.window.saver().task().isRunning());
        QVERIFY(closesOn(QMessageBox::DestructiveRole));
    }

    void aFailedExportSaysWhy() {
        WindowDriver driver(samplePath);
        exportFrom(driver, Table::Events, scratchPath("nowhere/out.csv"));
        WindowDriver::settle();
        QVERIFY(driver.window.message().contains("nowhere/out.csv: its folder does not exist"));
    }
};

const Suite<TestSaving, QApplication> suite("saving");

} // namespace wakeline::testing::saving_suite

#include "tst_saving.moc"
