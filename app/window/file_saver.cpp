#include "app/window/file_saver.h"

#include "app/files/output_file.h"
#include "app/files/png.h"
#include "app/files/workspace.h"
#include "app/window/export_dialog.h"
#include "model/base/text.h"
#include "views/common/wording.h"

#include <QDir>
#include <QFileDialog>

namespace wakeline {

FileSaver::FileSaver(QWidget* window, unsigned threads) : window_(window), task_(threads) {
    connect(&task_, &BackgroundTask::failed, this, [this](const QString& message) {
        emit reported("That failed. No file was written.");
        emit failed(message);
    });
}

FileSaver::Writer FileSaver::countingRows(const TableWriter& writer) {
    return [writer](const ByteSink& sink, Job& job) {
        return "Exported " + qt(counted(writer(sink, job), "row"));
    };
}

QString FileSaver::folderFor(const Trace& trace) const {
    const QFileInfo traceFolder(QFileInfo(qt(trace.path)).absolutePath());
    return !folder_.isEmpty()         ? folder_
           : traceFolder.isWritable() ? traceFolder.filePath()
                                      : QDir::homePath();
}

void FileSaver::exportWithDialog(TraceView& view) {
    const Session* session = &view.session();
    auto* dialog = new ExportDialog(*session, folderFor(session->trace()), window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, &view, [this, dialog, session] {
        write(*session, dialog->path(),
              countingRows([trace = session->sharedTrace(), request = dialog->request()](const ByteSink& sink,
                                                                                         Job& job) {
                  return exportCsv(*trace, request, sink, job);
              }));
    });
    dialog->open();
}

void FileSaver::exportTable(TraceView& view, const QString& name, const TableWriter& writer) {
    askAndWrite(view, "Export as CSV", '-' + name + ".csv", countingRows(writer));
}

void FileSaver::saveImage(TraceView& view) {
    askAndWrite(view, "Save the View as an Image", ".png",
                [image = view.grab().toImage().convertToFormat(QImage::Format_RGB32)](const ByteSink& sink,
                                                                                      Job& job) {
                    sink(encodePng(image, job));
                    return QString("Saved the view");
                });
}

void FileSaver::saveWorkspace(TraceView& view) {
    askAndWrite(view, "Save Workspace", ".wakeline.json",
                [json = Workspace::of(view.session()).json()](const ByteSink& sink, Job&) {
                    sink(json);
                    return QString("Saved the workspace");
                });
}

void FileSaver::askAndWrite(TraceView& view, const QString& title, const QString& ending,
                            const Writer& writer) {
    const Session* session = &view.session();
    auto* dialog = new QFileDialog(window_, title, folderFor(session->trace()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(QFileInfo(qt(session->trace().path)).completeBaseName() + ending);
    connect(dialog, &QFileDialog::fileSelected, &view,
            [this, session, writer](const QString& path) { write(*session, path, writer); });
    dialog->open();
}

void FileSaver::write(const Session& session, const QString& path, const Writer& writer) {
    if (task_.isRunning()) {
        emit failed("An export is still running. Wait for it, or cancel it first.");
        return;
    }
    emit reported("Writing " + path + QStringLiteral("…"));
    std::vector<std::string> inputs = inputsOf(session.trace());
    if (const auto other = session.otherTrace())
        inputs.push_back(other->path);
    task_.start(
        [inputs, writer, file = QFile::encodeName(path).toStdString()](Job& job) {
            QString words;
            writeOutput(file, inputs, [&](const ByteSink& sink) {
                words = writer(sink, job);
                job.throwIfCancelled();
            });
            return words;
        },
        [this, path](const QString& words) {
            folder_ = QFileInfo(path).path();
            emit reported(words + " to " + path);
        });
}

} // namespace wakeline
