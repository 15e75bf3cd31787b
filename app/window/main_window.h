#pragma once

#include "app/time_window.h"
#include "app/window/menus.h"
#include "app/window/settings.h"
#include "app/window/trace_load.h"
#include "model/csv/export.h"
#include "views/background_task.h"
#include "views/session.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;

namespace wakeline {

class Banner;
class TraceView;

/// Opens and exports traces in the background, and shows one of three pages: welcome, progress or the trace.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `threads` is as for Job. Without `settings`, the window remembers nothing.
    MainWindow(unsigned threads, Settings* settings);

    /// The open trace stays if this fails or is cancelled.
    void open(const std::string& path) { open(std::make_shared<TraceLoad>(path, threads_), {}); }
    void open(const std::shared_ptr<TraceLoad>& load, const TimeWindow& window);
    void openSample();
    void closeTrace();
    void showOpenDialog();
    void showExportDialog();
    /// Loads a second trace, and shows the comparison.
    void compareWith(const std::string& path);

    /// Null while no trace is open.
    [[nodiscard]] TraceView* traceView() const { return traceView_; }
    /// The error or warning on show, if any.
    [[nodiscard]] QString message() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeLoadingPage();
    void showTrace(const std::shared_ptr<const Trace>& trace, const TimeWindow& window);
    /// The trace if there is one, else the welcome page.
    void showRestingPage();
    void showPage(QWidget* page);
    void showError(const QString& message);
    void chooseTrace(const QString& title, const std::function<void(const std::string&)>& take);
    /// Asks for a new file, whose name starts as the trace's and `ending`.
    void chooseOutput(const QString& title, const QString& ending,
                      const std::function<void(const QString&)>& take);
    [[nodiscard]] QString outputFolder() const;
    void startExport(const TableWriter& writer, const QString& path);

    unsigned threads_;
    Settings* settings_;
    BackgroundTask loadTask_;
    BackgroundTask exportTask_;
    Banner* banner_;
    QStackedWidget* pages_;
    QLabel* loadingLabel_;
    QWidget* loadingPage_;
    QWidget* welcomePage_ = nullptr;
    TraceView* traceView_ = nullptr;
    QLabel* status_;
    MenuActions actions_;
    QString exportFolder_;
};

} // namespace wakeline
