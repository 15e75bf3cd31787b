#pragma once

#include "model/export/export.h"
#include "tests/support/trace_writer.h"

#include <QProcess>
#include <QStringList>

namespace wakeline::testing {

constexpr const char* samplePath = WAKELINE_SOURCE_DIR "/resources/demo.dat";
/// The sample's worst wait, of the thread `audio`.
constexpr TimeRange worstWait{9'035'372'018, 9'035'372'018 + 6'737'653};

/// A path in a folder that is removed when the test ends.
QString scratchPath(const QString& name);
/// Writes a new scratch file and returns its path.
QString saved(std::string_view bytes, const QString& name = {});
QByteArray contentsOf(const QString& path);

std::shared_ptr<const Trace> load(const QString& path, unsigned threads = 2);
std::shared_ptr<const Trace> load(const TraceWriter& writer, unsigned threads = 2);

/// Writes the window as a trace, and loads that.
std::shared_ptr<const Trace> cutOf(const Trace& trace, TimeRange window);
std::string csvOf(const Trace& trace, const RowChoice& request, unsigned threads = 2);
RowChoice requestFor(Table table);
/// The lines of a table, without the header and the last column, `machine`.
QStringList rowsOf(const Trace& trace, const RowChoice& request);
inline QStringList rowsOf(const Trace& trace, Table table) {
    return rowsOf(trace, requestFor(table));
}
QStringList diagnosticCodes(const Trace& trace);

/// A sound schedule with wakeups and spans, in which time moves by up to `longestStep` between events.
TraceWriter busySchedule(unsigned seed, std::uint32_t cpus, int steps, Duration longestStep = 2000,
                         Flavour flavour = {});

struct Outcome {
    int status = -1;
    QByteArray out;
    QByteArray error;
};
/// Runs the real program, with no display.
Outcome runWakeline(const QStringList& arguments);

} // namespace wakeline::testing
