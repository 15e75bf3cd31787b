#pragma once

#include "app/window/appearance.h"
#include "app/window/main_window.h"
#include "tests/support/fixtures.h"
#include "views/panels/trace_view.h"
#include "views/timeline/timeline_view.h"

#include <QApplication>
#include <QCoreApplication>
#include <QLineEdit>
#include <QTest>
#include <QTextBrowser>
#include <QTextDocumentFragment>
#include <QToolTip>

namespace wakeline::testing {

/// For initTestCase(). It keeps the tests away from the user's own files.
inline void setUpTestApplication() {
    qputenv("XDG_CACHE_HOME", scratchPath("cache").toUtf8());
    qputenv("XDG_CONFIG_HOME", scratchPath("config").toUtf8());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    setUpApplication();
}

/// The real main window, and what tests and benchmarks need to point at things in it.
class WindowDriver {
public:
    enum class Start : std::uint8_t { AsItOpens, AtWholeTrace };

    explicit WindowDriver(const QString& path = {}, QSize size = {1400, 900}, Settings* settings = nullptr,
                          Start start = Start::AtWholeTrace, const CachePolicy& cache = {})
        : window(0, settings, cache) {
        window.resize(size);
        if (!path.isEmpty())
            window.open(path.toStdString());
        window.show();
        window.activateWindow();
        if (!QTest::qWaitForWindowActive(&window))
            qFatal("the window did not become active");
        settle();
        if (start == Start::AtWholeTrace)
            leaveFinding();
    }

    /// Shows the whole trace and the worst waits, with nothing selected.
    void leaveFinding() {
        settle();
        if (window.traceView() == nullptr || !session().trace().hasSwitches)
            return;
        if (session().tour.stop()) {
            session().tour.leave();
            session().selection.select(std::nullopt);
            session().navigator.goBack();
        }
        window.traceView()->showPanel(waitsPanel);
        timeline().setFocus();
        settle();
    }

    /// Waits for all background work, and lets the window paint.
    static void settle() {
        do
            QCoreApplication::processEvents(BackgroundTask::anyRunning() ? QEventLoop::WaitForMoreEvents
                                                                         : QEventLoop::AllEvents);
        while (BackgroundTask::anyRunning());
        QCoreApplication::processEvents();
    }

    template <typename Widget>
    Widget* find(const char* name) const {
        auto* widget = window.findChild<Widget*>(name);
        if (widget == nullptr)
            qFatal("the window has no %s", name);
        return widget;
    }
    [[nodiscard]] Session& session() const { return window.traceView()->session(); }
    [[nodiscard]] const Trace& trace() const { return session().trace(); }
    [[nodiscard]] TimelineView& timeline() const { return window.traceView()->timeline(); }
    [[nodiscard]] QWidget* canvas() const { return timeline().viewport(); }

    [[nodiscard]] LaneRef statesOf(Tid tid) const {
        return LaneRef::states(trace().threadFinder.find(tid, 0));
    }
    /// The text of the details, once all of it is there.
    [[nodiscard]] QString details() const {
        settle();
        return find<QTextBrowser>("details")->toPlainText();
    }

    /// After a dialog or a menu, which offscreen does not hand the focus back.
    void reactivate() {
        window.activateWindow();
        settle();
    }

    /// Answers the file dialog that is open.
    void saveAs(const QString& path) {
        auto* name = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
        reactivate();
    }

    /// The point of canvas() where a lane shows that time. The lane must be on screen.
    [[nodiscard]] QPoint pointAt(LaneRef lane, Timestamp time) const {
        const TimelineLayout layout = timeline().currentLayout();
        return {qRound(layout.x(time)), layout.bandsOf(lane).at(0).center().y()};
    }

    [[nodiscard]] QRgb pixelAt(QPoint point) const { return canvas()->grab().toImage().pixel(point); }
    [[nodiscard]] QString toolTipAt(QPoint point) const {
        QHelpEvent help(QEvent::ToolTip, point, canvas()->mapToGlobal(point));
        QApplication::sendEvent(canvas(), &help);
        QString text = QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
        QToolTip::hideText();
        return text;
    }

    /// These go through the window system's own path, so that shortcuts, focus and grabs all take part.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(window.windowHandle(), key, modifiers);
    }
    void showPanel(const PanelKind& kind) {
        press(static_cast<Qt::Key>(Qt::Key_0 +
                                   (std::ranges::find(panelKinds, &kind) - panelKinds.begin() + 1) % 10),
              Qt::ControlModifier);
        settle();
    }
    void type(const QString& text) {
        for (const QChar c : text)
            QTest::keyClick(window.windowHandle(), c.toLatin1());
    }
    void moveTo(QWidget* widget, QPoint point) {
        QTest::mouseMove(window.windowHandle(), widget->mapTo(&window, point));
    }
    void click(QWidget* widget, QPoint point, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mouseClick(window.windowHandle(), Qt::LeftButton, modifiers, widget->mapTo(&window, point));
    }
    void drag(QWidget* widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton) {
        QTest::mousePress(window.windowHandle(), button, {}, widget->mapTo(&window, from));
        moveTo(widget, (from + to) / 2);
        moveTo(widget, to);
        QTest::mouseRelease(window.windowHandle(), button, {}, widget->mapTo(&window, to));
    }

    MainWindow window;
};

} // namespace wakeline::testing
