#pragma once

#include "tests/support/fixtures.h"

// Short views of a trace, to compare with what a test expects.

namespace wakeline::testing {

inline std::shared_ptr<const Trace> opened(const std::string& bytes) {
    return load(saved(bytes));
}

/// Some columns of each row. They must come before any cell with a comma.
inline QStringList columnsOf(const Trace& trace, Table table, const std::vector<int>& columns) {
    QStringList rows;
    for (const QString& row : rowsOf(trace, table)) {
        QStringList cells;
        for (const int column : columns)
            cells << row.section(',', column, column);
        rows << cells.join(',');
    }
    return rows;
}

inline QStringList textsOf(const Trace& trace) {
    QStringList texts;
    const auto reader = trace.source->makeReader();
    for (EventId event = 0; event < trace.events.size(); ++event) {
        std::string text;
        reader->appendText(trace.events.address(event), text);
        texts << QString::fromStdString(text);
    }
    return texts;
}

inline QStringList gapsOf(const Trace& trace) {
    QStringList gaps;
    for (const Gap& gap : trace.gaps)
        gaps << QString("%1-%2").arg(gap.times.start).arg(gap.times.end);
    return gaps;
}

inline QStringList warningsOf(const Trace& trace) {
    return diagnosticCodes(trace).first(
        std::ranges::count(trace.diagnostics.list(), true, &Diagnostic::isWarning));
}

inline int countOf(const Trace& trace, std::string_view code) {
    for (const Diagnostic& diagnostic : trace.diagnostics.list()) {
        if (diagnostic.code == code)
            return static_cast<int>(diagnostic.count);
    }
    return 0;
}

} // namespace wakeline::testing
