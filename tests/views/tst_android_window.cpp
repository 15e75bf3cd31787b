#include "tests/support/android_trace.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

namespace wakeline::testing::android_window_suite {

WindowDriver openedOnTheStart() {
    return WindowDriver(appStartAndFrames().path(), {1366, 900}, nullptr, WindowDriver::Start::AsItOpens);
}

QString selectedSpan(const WindowDriver& driver) {
    WindowDriver::settle();
    const std::optional<IntervalRef> ref = driver.session().selection.interval();
    return ref && ref->lane.holdsSpans() ? qt(spanAt(driver.trace(), *ref).name) : QString();
}

void clickLink(WindowDriver& driver, const QString& caption) {
    auto* details = driver.find<QTextBrowser>("details");
    QTextCursor link = details->document()->find(caption);
    while (!link.isNull() && !link.charFormat().isAnchor())
        link = details->document()->find(caption, link);
    QVERIFY2(!link.isNull(), qPrintable(details->toPlainText()));
    link.setPosition(link.selectionStart() + 2);
    details->setTextCursor(link);
    driver.click(details->viewport(), details->cursorRect(link).center());
}

class AndroidWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setUpTestApplication(); }

    void itOpensOnTheStartAndOneClickExplainsACall() {
        WindowDriver driver = openedOnTheStart();
        QCOMPARE(selectedSpan(driver), "launchingActivity#1");
        QVERIFY(driver.details().startsWith("t20 took 100.0 ms for a warm start"));
        clickLink(driver, "in binder calls to t10");
        QCOMPARE(selectedSpan(driver), "IPower::hold, binder call to t10");
        QVERIFY2(driver.details().contains("slept 30.0 ms on a lock that t10 10 held"),
                 qPrintable(driver.details()));
        QVERIFY(driver.details().contains("for t20, in a binder call to t10"));

        driver.timeline().setFocus();
        driver.press(Qt::Key_BracketRight);
        QCOMPARE(selectedSpan(driver), "IPower::hold, binder reply to t20");
        QCOMPARE(driver.session().flows.arrows().size(), 2U);
        driver.press(Qt::Key_BracketLeft);
        QCOMPARE(selectedSpan(driver), "IPower::hold, binder call to t10");
    }

    void aJankyFrameIsRedAndLeadsToItsSpans() {
        WindowDriver driver = openedOnTheStart();
        driver.timeline().setFocus();
        driver.press(Qt::Key_N);
        QCOMPARE(selectedSpan(driver), "frame App Deadline Missed");
        QVERIFY(driver.details().startsWith("t20 janked in 1 of 3 frames"));
        const LaneRef frames = driver.session().selection.interval().value_or(IntervalRef()).lane;
        const QImage picture = driver.canvas()->grab().toImage();
        QCOMPARE(picture.pixel(driver.pointAt(frames, 183 * ms)),
                 Theme::of(driver.canvas()->palette()).danger);

        driver.press(Qt::Key_BracketRight);
        driver.press(Qt::Key_BracketRight); // before the first has been answered
        QCOMPARE(selectedSpan(driver), "DrawFrame");
        driver.press(Qt::Key_BracketLeft);
        QCOMPARE(selectedSpan(driver), "Choreographer#doFrame");
    }
};

const Suite<AndroidWindowTest, QApplication> suite("android_window");

} // namespace wakeline::testing::android_window_suite

#include "tst_android_window.moc"
