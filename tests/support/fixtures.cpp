#include "tests/support/fixtures.h"

#include "model/export/cut.h"
#include "tests/support/open_trace.h"

#include <QFile>
#include <QTemporaryDir>

#include <fmt/core.h>

#include <deque>
#include <random>

namespace wakeline::testing {

QString scratchPath(const QString& name) {
    static const QTemporaryDir folder;
    return folder.filePath(name);
}

QString saved(std::string_view bytes, const QString& name) {
    static int count = 0;
    QFile file(scratchPath(name.isEmpty() ? QString::number(++count) : name));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
        qFatal("cannot write a scratch file");
    return file.fileName();
}

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

std::shared_ptr<const Trace> load(const QString& path, unsigned threads) {
    Job job(threads);
    return openTrace(path.toStdString(), job);
}

std::shared_ptr<const Trace> load(const TraceWriter& writer, unsigned threads) {
    return load(saved(writer.bytes()), threads);
}

RowChoice requestFor(Table table) {
    RowChoice request;
    request.table = table;
    return request;
}

std::shared_ptr<const Trace> cutOf(const Trace& trace, TimeRange window) {
    std::string bytes;
    Job job;
    trace.source->writeCut(Cut(trace, window, [&](std::string_view piece) { bytes += piece; }), job);
    return load(saved(bytes));
}

std::string csvOf(const Trace& trace, const RowChoice& request, unsigned threads) {
    std::string csv;
    Job job(threads);
    CsvSink sink([&](std::string_view bytes) { csv += bytes; });
    writeRows(ChosenRows(trace, request, job), sink, job);
    return csv;
}

QStringList rowsOf(const Trace& trace, const RowChoice& request) {
    const QString end = QString::fromStdString(trace.machine.name).prepend(',') + "\r\n";
    const QString csv = QString::fromStdString(csvOf(trace, request));
    return csv.mid(csv.indexOf("\r\n") + 2).split(end, Qt::SkipEmptyParts);
}

QStringList diagnosticCodes(const Trace& trace) {
    QStringList codes;
    for (const Diagnostic& diagnostic : trace.diagnostics.list())
        codes << QString::fromUtf8(diagnostic.code.data(), std::ssize(diagnostic.code));
    return codes;
}

TraceWriter busySchedule(unsigned seed, std::uint32_t cpus, int steps, Duration longestStep,
                         Flavour flavour) {
    std::mt19937_64 random(seed);
    TraceWriter writer(std::move(flavour));
    std::vector<Tid> running(cpus, 0);
    std::deque<Tid> runnable;
    std::vector<Tid> asleep(std::size_t{3} * cpus);
    std::iota(asleep.begin(), asleep.end(), 100);
    Timestamp time = 1'000'000'000;
    for (int step = 0; step < steps; ++step) {
        time += static_cast<Duration>(random() % static_cast<std::uint64_t>(longestStep));
        const auto cpu = static_cast<std::uint32_t>(random() % cpus);
        const At at{time, cpu, running[cpu]};
        const std::uint64_t dice = random() % 10;
        if (dice < 3 && !asleep.empty()) {
            std::swap(asleep[random() % asleep.size()], asleep.back());
            writer.waking(at, asleep.back());
            runnable.push_back(asleep.back());
            asleep.pop_back();
        } else if (dice < 5 && at.tid != 0) {
            writer.marker(at, random() % 5 < 2 ? fmt::format("B|{}|job {}", at.tid, random() % 50) : "E");
        } else {
            const bool isPreempted = dice == 9;
            running[cpu] = runnable.empty() ? 0 : runnable.front();
            if (!runnable.empty())
                runnable.pop_front();
            writer.switchTo(at, running[cpu], isPreempted || at.tid == 0 ? Preempted : Sleeping);
            if (at.tid != 0)
                isPreempted ? runnable.push_back(at.tid) : asleep.push_back(at.tid);
        }
    }
    return writer;
}

Outcome runWakeline(const QStringList& arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    environment.insert("XDG_CACHE_HOME", scratchPath("cache"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(WAKELINE_PROGRAM, arguments);
    const bool hasExited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

} // namespace wakeline::testing
