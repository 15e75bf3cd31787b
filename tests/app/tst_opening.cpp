#include "model/cache/cached_load.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

#include <QAccessible>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>

namespace wakeline::testing::opening_suite {

/// Opens a trace whose whole load waits for finish().
class HeldLoad {
public:
    HeldLoad(WindowDriver& driver, const QString& path) {
        const auto whenLetGo = [letGo = letGo_](const TraceRequest& request, Job& job) {
            while (!*letGo && !job.isCancelled())
                QTest::qSleep(1);
            return request.load(job);
        };
        driver.window.open(std::make_shared<TraceLoad>(TraceRequest{path.toStdString()}, 0, whenLetGo), {});
        if (!QTest::qWaitFor(
                [&] { return driver.window.traceView() != nullptr && driver.trace().isBeginning; }, 60'000))
            qFatal("no beginning was shown");
        QCoreApplication::processEvents();
    }
    void finish() {
        *letGo_ = true;
        WindowDriver::settle();
    }

private:
    std::shared_ptr<std::atomic<bool>> letGo_ = std::make_shared<std::atomic<bool>>(false);
};

/// Opening, reloading, closing and settings, in the real main window.
class TestOpening : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void cancelKeepsTheOpenTrace() {
        WindowDriver driver(samplePath);
        driver.window.open(saved(busySchedule(1, 2, 100).bytes()).toStdString());
        auto* cancel = driver.find<QWidget>("loadProgress")->findChild<QPushButton*>();
        QVERIFY(cancel->isVisible());
        QTest::mouseClick(cancel, Qt::LeftButton);
        QTest::qWait(50);
        QVERIFY(driver.timeline().isVisible());
        QCOMPARE(driver.trace().path, samplePath);
    }

    void theBeginningIsShownAndWhatWasDoneThereIsKept() {
        constexpr int events = 150'000;
        const QString path = saved(busySchedule(1, 2, events).bytes());
        WindowDriver driver;
        HeldLoad load(driver, path);
        QVERIFY(driver.timeline().isVisible());
        QVERIFY(driver.trace().events.size() < events);
        QVERIFY(driver.find<QLabel>("headline")->text().startsWith("So far: "));
        QVERIFY(driver.find<QLabel>("loadLabel")->text().contains("not final"));
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(QApplication::activeModalWidget(), nullptr); // an export would lack the rest

        const Trace& beginning = driver.trace();
        const Lane& slices = beginning.cpus[0].slices;
        const std::size_t slice = slices.longestWithin(beginning.events, beginning.times).value_or(0);
        const Timestamp time = slices.times(beginning.events, slice).start + 1000;
        driver.session().navigator.show({time - 20'000, time + 20'000});
        QCoreApplication::processEvents();
        driver.click(driver.canvas(), driver.pointAt(LaneRef::slices(1), time));
        driver.press(Qt::Key_Escape); // which must not cancel the load
        driver.click(driver.canvas(), driver.pointAt(LaneRef::slices(0), time));
        const auto item = driver.session().selection.item();
        QVERIFY(item && item->interval);
        driver.press(Qt::Key_F, Qt::ControlModifier);
        driver.type("job");

        load.finish();
        QCOMPARE(driver.trace().events.size(), EventId{events});
        QCOMPARE(driver.session().navigator.visible(), (TimeRange{time - 20'000, time + 20'000}));
        QCOMPARE(driver.session().selection.item(), item);
        driver.type(" 7");
        QCOMPARE(qobject_cast<QLineEdit*>(QApplication::focusWidget())->text(), "job 7");
    }

    void anUntouchedBeginningGivesWayToTheFinding() {
        WindowDriver driver;
        HeldLoad(driver, samplePath).finish();
        QVERIFY(driver.session().tour.stop());

        HeldLoad cancelled(driver, saved(busySchedule(1, 2, 100).bytes()));
        QTest::mouseClick(driver.find<QWidget>("loadProgress")->findChild<QPushButton*>(), Qt::LeftButton);
        QCOMPARE(driver.trace().path, samplePath);
        QVERIFY(driver.timeline().isVisible());
    }

    void theMenuShowsAndClearsTheCache() {
        const CachePolicy always{scratchPath("indexes").toStdString(), 1 << 30, {}};
        MainWindow window(0, nullptr, always);
        window.open(samplePath);
        window.show();
        WindowDriver::settle();
        finishCacheWrites();
        for (QAction* action : window.findChildren<QAction*>()) {
            if (action->text().startsWith("Inde&x Cache"))
                action->trigger();
        }
        const auto* size = window.findChild<QLabel*>("cacheSize");
        QVERIFY2(size->text().contains("MiB of at most 1.0 GiB"), qPrintable(size->text()));
        QTest::mouseClick(window.findChild<QPushButton*>("clearCache"), Qt::LeftButton);
        WindowDriver::settle();
        QVERIFY(size->text().contains("They take 0 bytes"));
        QCOMPARE(CacheFolder(always).size(), 0U);
    }

    void aBadFileGetsASentenceAndKeepsTheOpenTrace() {
        const QString path = saved("hello", "<b>not a trace");
        WindowDriver driver(path);
        QVERIFY(driver.window.message().startsWith("Cannot open " + path + ": it is not a trace"));
        auto* sample = driver.find<QPushButton>("openSample");
        driver.click(sample, sample->rect().center());
        WindowDriver::settle();
        QCOMPARE(driver.trace().events.size(), 14387U);
        QCOMPARE(driver.window.message(), "");
        driver.window.open(saved("").toStdString());
        WindowDriver::settle();
        QVERIFY(driver.window.message().contains("the file is empty"));
        QVERIFY(driver.timeline().isVisible());
    }

    void aPartIsAllThatTheWindowShows() {
        WindowDriver driver(samplePath);
        driver.window.offerPart();
        const QList<QLineEdit*> fields = QApplication::activeModalWidget()->findChildren<QLineEdit*>();
        fields.at(0)->setText("9.03");
        fields.at(1)->setText("9.05");
        QTest::keyClick(fields[1], Qt::Key_Return);
        driver.reactivate();
        driver.press(Qt::Key_0);
        QCOMPARE(driver.session().navigator.visible(), (TimeRange{9'030'000'000, 9'050'000'000}));
        QVERIFY(driver.window.message().startsWith("Only a part"));
        QVERIFY(driver.find<QLabel>("headline")->text().startsWith("A part: 20.0 ms of 2.01 s"));
        QVERIFY(driver.details().contains("audio 157 waited 6.74 ms"));
    }

    void anArchiveOfSeveralTracesAsksWhich() {
        saved(busySchedule(1, 2, 100).bytes(), "one.dat");
        saved(busySchedule(1, 2, 200).bytes(), "two.dat");
        QCOMPARE(QProcess::execute(
                     "tar", {"-C", scratchPath(""), "-cf", scratchPath("both.tar"), "one.dat", "two.dat"}),
                 0);
        WindowDriver driver(samplePath);
        const auto chooseTheSecond = [&] {
            WindowDriver::settle();
            QWidget* members = QApplication::activeModalWidget()->focusWidget();
            QTest::keyClick(members, Qt::Key_Down);
            QTest::keyClick(members, Qt::Key_Return);
            driver.reactivate();
        };
        driver.window.compareWith(scratchPath("both.tar").toStdString());
        chooseTheSecond();
        QCOMPARE(driver.session().otherTrace()->events.size(), 200U);
        driver.window.open(scratchPath("both.tar").toStdString());
        chooseTheSecond();
        QCOMPARE(driver.window.windowTitle(), QStringLiteral("both.tar: two.dat – Wakeline"));
        driver.press(Qt::Key_R, Qt::ControlModifier);
        WindowDriver::settle();
        QVERIFY(QApplication::activeModalWidget() == nullptr);
        QCOMPARE(driver.trace().events.size(), 200U);
    }

    void opensByDropAndByDialog() {
        WindowDriver driver;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(samplePath)});
        QDragEnterEvent enter({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&driver.window, &enter);
        QVERIFY(enter.isAccepted());
        QApplication::sendEvent(&driver.window, &drop);
        WindowDriver::settle();
        QCOMPARE(driver.window.windowTitle(), QStringLiteral("demo.dat – Wakeline"));

        driver.press(Qt::Key_O, Qt::ControlModifier);
        auto* name = driver.find<QLineEdit>("fileNameEdit");
        name->setText(saved(busySchedule(1, 2, 100).bytes(), "no extension"));
        QTest::keyClick(name, Qt::Key_Return);
        WindowDriver::settle();
        QCOMPARE(driver.trace().events.size(), 100U);
    }

    /// Whatever version 1 wrote must be read by every later release.
    void readsSettingsOfVersion1() {
        const QString path =
            saved("[General]\nformatVersion=1\nrecentFiles=/a/one.dat, \"/b/two, too.dat\"\ntheme=dark\n");
        Settings settings(path);
        QCOMPARE(settings.recentFiles(), QStringList({"/a/one.dat", "/b/two, too.dat"}));
        qunsetenv("DBUS_SESSION_BUS_ADDRESS");
        const Appearance appearance(settings);
        WindowDriver driver(samplePath, {1400, 900}, &settings);
        QCOMPARE(settings.recentFiles().first(), samplePath);
        const auto corner = [&] { return driver.canvas()->grab().toImage().pixel(2, 2); };
        QCOMPARE(corner(), Theme::dark().panel);
        settings.setTheme(ThemeChoice::Light);
        WindowDriver::settle();
        QCOMPARE(corner(), Theme::light().panel);
    }

    void everyControlHasAnAccessibleName() {
        WindowDriver driver(samplePath);
        QSet<QWidget*> controls;
        for (std::size_t step = 0; step <= panelKinds.size(); ++step) {
            step < panelKinds.size() ? driver.showPanel(*panelKinds[step])
                                     : driver.press(Qt::Key_E, Qt::ControlModifier);
            WindowDriver::settle();
            for (QWidget* widget : driver.window.findChildren<QWidget*>()) {
                if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0)
                    controls << widget;
            }
        }
        QVERIFY(controls.size() > 40);
        QStringList nameless;
        for (QWidget* control : controls) {
            if (QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name).isEmpty())
                nameless << QStringLiteral("%1 %2 in %3")
                                .arg(control->metaObject()->className(), control->objectName(),
                                     control->parent()->metaObject()->className());
        }
        QVERIFY2(nameless.isEmpty(), qPrintable(nameless.join(", ")));
    }

    void aChangedFileOffersReload() {
        Settings settings(scratchPath("changed/wakeline.ini"));
        const QString path = saved(busySchedule(1, 2, 500).bytes(), "changing.dat");
        WindowDriver driver(path, {1400, 900}, &settings);
        saved(busySchedule(2, 2, 9000).bytes(), "changing.dat");
        QTRY_VERIFY(driver.window.message().contains("changed"));
        driver.click(driver.find<QWidget>("banner")->findChild<QPushButton*>(), {5, 5});
        WindowDriver::settle();
        QCOMPARE(driver.trace().events.size(), 9000U);
    }

    /// Most telling under ThreadSanitizer.
    void closingOrOpeningDuringWorkIsSafe() {
        const std::string path = saved(busySchedule(1, 4, 60'000).bytes()).toStdString();
        for (int round = 0; round < 12; ++round) {
            // An export takes the filter only if that is ready, so one whose rows are counted has none.
            const bool checksExport = round % 3 == 1;
            WindowDriver driver(QString::fromStdString(path));
            driver.session().search.set({round % 2 == 0 ? "prev_state" : "next_pid > 0", !checksExport});
            driver.session().recipes.add(PlotRequest{"sched_switch", "next_pid"});
            driver.press(static_cast<Qt::Key>(Qt::Key_1 + round % 8), Qt::ControlModifier);
            driver.press(Qt::Key_E, Qt::ControlModifier);
            auto* file = QApplication::activeModalWidget()->findChild<QLineEdit*>("path");
            file->setText(scratchPath(QStringLiteral("race%1.csv").arg(round)));
            QTest::keyClick(file, Qt::Key_Return);
            driver.window.open(path);
            QTest::qWait(round);
            round % 3 == 0 ? driver.window.closeTrace() : driver.window.open(samplePath);
            if (!checksExport)
                continue;
            WindowDriver::settle();
            QCOMPARE(driver.trace().events.size(), 14387U);
            QCOMPARE(contentsOf(scratchPath(QStringLiteral("race%1.csv").arg(round))).count('\n'), 60'001);
        }
    }
};

const Suite<TestOpening, QApplication> suite("opening");

} // namespace wakeline::testing::opening_suite

#include "tst_opening.moc"
