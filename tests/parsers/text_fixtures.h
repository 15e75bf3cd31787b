#pragma once

#include "model/base/job.h"
#include "model/base/text.h"
#include "tests/support/fixtures.h"

#include <fmt/core.h>

namespace wakeline::testing {

inline std::shared_ptr<const Trace> loadText(std::string_view text, unsigned threads = 2) {
    return load(saved(text, "trace.txt"), threads);
}

/// Empty if the text opens.
inline QString errorOfText(std::string_view text) {
    try {
        loadText(text);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

/// A line as the kernel prints it, some microseconds after second 5.
inline std::string kernelLine(std::string_view comm, Tid tid, unsigned cpu, int microseconds,
                              std::string_view body) {
    return fmt::format("{:>16}-{:<7} [{:03}] d..2. {:5}.{:06}: {}\n", comm, tid, cpu,
                       5 + microseconds / 1'000'000, microseconds % 1'000'000, body);
}

inline std::string switchText(Tid previous, std::string_view state, Tid next) {
    return fmt::format("sched_switch: prev_comm=t{0} prev_pid={0} prev_prio=120 prev_state={1} ==> "
                       "next_comm=t{2} next_pid={2} next_prio=120",
                       previous, state, next);
}

/// Events that hold all that a schedule, a span and a counter need.
inline std::string smallSchedule() {
    return kernelLine("<idle>", 0, 0, 10, "sched_waking: comm=t7 pid=7 prio=120 target_cpu=000") +
           kernelLine("<idle>", 0, 0, 20, switchText(0, "R", 7)) +
           kernelLine("t7", 7, 0, 30, "tracing_mark_write: B|7|draw \"caf\xc3\xa9\" \xf0\x9f\x98\x80") +
           kernelLine("t7", 7, 0, 40, "tracing_mark_write: C|7|frames|3") +
           kernelLine("t7", 7, 0, 50, "tracing_mark_write: E|7") +
           kernelLine("t7", 7, 0, 60, switchText(7, "S", 0));
}

inline QStringList allRowsOf(const Trace& trace) {
    QStringList rows;
    for (const Table table : {Table::Events, Table::Slices, Table::Waits, Table::Spans, Table::Counters})
        rows << rowsOf(trace, table);
    return rows;
}

/// Empty if the trace does not have it.
inline QString messageOf(const Trace& trace, std::string_view code) {
    for (const Diagnostic& diagnostic : trace.diagnostics.list()) {
        if (diagnostic.code == code)
            return QString::fromStdString(diagnostic.message);
    }
    return {};
}

} // namespace wakeline::testing
