#pragma once

#include "views/common/background_task.h"
#include "views/panels/trace_view.h"

#include <QWidget>

namespace wakeline {

/// Asks where things go, and writes them there in the background: tables, pictures, cuts, reports and
/// workspaces.
class FileSaver : public QObject {
    Q_OBJECT

public:
    FileSaver(QWidget* window, unsigned threads);

    [[nodiscard]] BackgroundTask& task() { return task_; }
    /// Unless the user has chosen a folder, files go beside the trace.
    void suggestFolder(const QString& folder) { folder_ = folder_.isEmpty() ? folder : folder_; }

    void exportWithDialog(TraceView& view);
    void exportTable(TraceView& view, const QString& name, const TableWriter& writer);
    void saveImage(TraceView& view);
    /// Of the selected window or, if there is none, of what is in view.
    void saveCut(TraceView& view);
    void saveReport(TraceView& view);
    void saveWorkspace(TraceView& view);

signals:
    void reported(const QString& message);
    void failed(const QString& message);

private:
    /// Writes the bytes, and returns the words for what it wrote.
    using Writer = std::function<QString(const ByteSink&, Job&)>;

    static Writer asTable(const Session& session, const QString& path, const TableWriter& writer,
                          bool verbatim);
    [[nodiscard]] QString folderFor(const Trace& trace) const;
    /// The suggested name is the trace's, with `ending`.
    void askAndWrite(TraceView& view, const QString& title, const QString& ending,
                     const std::function<Writer(const QString& path)>& writerFor);
    void write(const Session& session, const QString& path, const Writer& writer);
    /// `work` gets the path, and returns the words for what it wrote there.
    void start(const QString& path, const std::function<QString(const std::string&, Job&)>& work);

    QWidget* window_;
    BackgroundTask task_;
    QString folder_;
};

} // namespace wakeline
