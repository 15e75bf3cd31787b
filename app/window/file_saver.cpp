#include "app/window/file_saver.h"

#include "app/files/image.h"
#include "app/files/output_file.h"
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

FileSaver::Writer FileSaver::asCsv(const TableWriter& writer, bool verbatim) {
    return [writer, verbatim](const ByteSink& bytes, Job& job) {
        CsvSink sink(bytes, verbatim);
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
        write(*session, dialog->path(), asCsv(dialog->writer(*session), dialog->isVerbatim()));
    });
    dialog->open();
}

void FileSaver::exportTable(TraceView& view, const QString& name, const TableWriter& writer) {
    askAndWrite(view, "Export as CSV", '-' + name + ".csv",
                [writer](const QString&) { return asCsv(writer, false); });
}

void FileSaver::saveImage(TraceView& view) {
    askAndWrite(view, "Save the View as an Image (.png or .svg)", ".png", [&view](const QString& path) {
        std::function<std::string()> encode;
        view.poseFor([&] { encode = imageOf(view, path); });
        return [encode](const ByteSink& sink, Job&) {
            sink(encode());
            return QString("Saved the view");
        };
    });
}

void FileSaver::saveWorkspace(TraceView& view) {
    askAndWrite(view, "Save Workspace", ".wakeline.json", [&view](const QString&) {
        return [json = Workspace::of(view.session()).json()](const ByteSink& sink, Job&) {
            sink(json);
            return QString("Saved the workspace");
        };
    });
}

void FileSaver::askAndWrite(TraceView& view, const QString& title, const QString& ending,
                            const std::function<Writer(const QString&)>& writerFor) {
    const Session* session = &view.session();
    auto* dialog = new QFileDialog(window_, title, folderFor(session->trace()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(QFileInfo(qt(session->trace().path)).completeBaseName() + ending);
    connect(dialog, &QFileDialog::fileSelected, &view, [this, session, writerFor](const QString& path) {
        try {
            write(*session, path, writerFor(path));
        } catch (const Error& error) {
            emit failed(error.what());
        }
    });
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
