#include "app/window/file_saver.h"

#include "app/files/image.h"
#include "app/files/table_file.h"
#include "app/files/workspace.h"
#include "app/window/export_dialog.h"
#include "model/base/text.h"
#include "model/export/cut.h"
#include "model/export/joined_sink.h"
#include "model/reports/html_report.h"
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

FileSaver::Writer FileSaver::asTable(const Session& session, const QString& path, const TableWriter& writer,
                                     bool verbatim) {
    return [trace = session.sharedTrace(), name = path.toStdString(), writer, verbatim](const ByteSink& bytes,
                                                                                        Job& job) {
        return "Exported " +
               qt(counted(writer(*makeTableSink(name, bytes, trace.get(), verbatim, job), job), "row"));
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
        const CatalogCaches catalogs = session->desk.catalogs();
        const RowChoice choice = dialog->choice();
        // Selected tracks are those of one machine.
        const auto tracksOf = [tracks = choice.tracks, owner = &session->trace()](const Trace& trace) {
            return !tracks || &trace == owner ? tracks : TrackSet();
        };
        if (dialog->wantsAll())
            return start(dialog->path(), [=](const std::string& folder, Job& job) {
                return "Exported " +
                       qt(counted(writeAllTables(folder, catalogs.get(job), choice.range, tracksOf, job),
                                  "table"));
            });
        const TableWriter writer = [=](RowSink& sink, Job& job) {
            return writeRows(MachineRows(catalogs, choice, job, tracksOf), sink, job);
        };
        write(*session, dialog->path(), asTable(*session, dialog->path(), writer, dialog->isVerbatim()));
    });
    dialog->open();
}

void FileSaver::exportTable(TraceView& view, const QString& name, const TableWriter& writer) {
    const TableWriter withMachine = [writer, machine = view.session().trace().machine.name](RowSink& sink,
                                                                                            Job& job) {
        MachineSink named(sink, machine);
        return writer(named, job);
    };
    askAndWrite(view, "Export the Table (.csv or .parquet)", '-' + name + ".csv",
                [&view, chosen = view.desk().hasSeveral() && !view.showsAllMachines() ? withMachine : writer](
                    const QString& path) { return asTable(view.session(), path, chosen, false); });
}

void FileSaver::saveCut(TraceView& view) {
    const Session& session = view.session();
    const TimeRange range = session.selection.range().value_or(session.navigator.visible());
    try {
        std::ignore = Cut(session.trace(), range, {}); // refuses before the user has chosen a name
    } catch (const Error& error) {
        emit failed(error.what());
        return;
    }
    const QString length = qt(session.trace().clock().roundedDuration(range.length()));
    const Writer writer = [trace = session.sharedTrace(), range, length](const ByteSink& bytes, Job& job) {
        trace->source->writeCut(Cut(*trace, range, bytes), job);
        return "Saved " + length + " of the trace";
    };
    askAndWrite(
        view,
        QString("Save the %1 %2 as a Trace").arg(session.selection.range() ? "Selected" : "Visible", length),
        "-cut" + qt(session.trace().info().cutEnding), [writer](const QString&) { return Writer(writer); });
}

void FileSaver::saveReport(TraceView& view) {
    askAndWrite(view, "Save a Report", "-report.html", [&session = view.session()](const QString&) {
        const ReportRequest request{.bookmarks = session.bookmarks.list()};
        return [trace = session.sharedTrace(), request](const ByteSink& bytes, Job& job) {
            bytes(htmlReport(trace, request, job));
            return QString("Saved the report");
        };
    });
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
        return [json = Workspace::of(view.desk()).json()](const ByteSink& sink, Job&) {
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
    std::vector<std::string> inputs = inputsOf(session.desk.machines());
    if (const auto other = session.otherTrace())
        inputs.push_back(other->path);
    start(path, [inputs, writer](const std::string& file, Job& job) {
        QString words;
        writeOutput(file, inputs, [&](const ByteSink& sink) {
            words = writer(sink, job);
            job.throwIfCancelled();
        });
        return words;
    });
}

void FileSaver::start(const QString& path, const std::function<QString(const std::string&, Job&)>& work) {
    if (task_.isRunning()) {
        emit failed("An export is still running. Wait for it, or cancel it first.");
        return;
    }
    emit reported("Writing " + path + QStringLiteral("…"));
    task_.start([work, file = QFile::encodeName(path).toStdString()](Job& job) { return work(file, job); },
                [this, path](const QString& words) {
                    folder_ = QFileInfo(path).path();
                    emit reported(words + " to " + path);
                });
}

} // namespace wakeline
