#pragma once

#include "model/base/job.h"
#include "model/tables/cursor.h"
#include "model/trace/rows.h"

#include <memory>

// The tables that exports, filters and SQL share. Columns are only ever added, and at the end.

namespace wakeline {

/// A place in the list of table.cpp. Only the tables that other code mentions need a name here.
enum class Table : std::uint8_t {
    Events,
    Slices,
    Waits,
    Spans,
    States,
    Counters,
    Threads,
    Findings,
    Samples
};

/// The columns of Table::Events.
enum class EventColumn : std::uint8_t { Index, Time, Cpu, Tid, Comm, Event, Instance, Details, Machine };

/// The last column of every table. It is empty while a trace is alone on its timeline.
constexpr std::string_view machineColumn = "machine";

struct TableDefinition {
    /// As `--table` and SQL spell it.
    std::string_view name;
    /// A few words on what a row is.
    std::string_view summary;
    /// The list of tables adds `machine` to them, and the cursors add its cell.
    std::vector<ColumnInfo> columns;
    /// The rows that touch the range. Null for the events, whose cursor is built around their filter.
    std::function<std::unique_ptr<TableCursor>(const TableDefinition&, const Trace&, TimeRange, Job&)> open =
        {};
    /// Rows come in order of `ts_ns`, and its cursor obeys RowSeek::starts and RowSeek::isDescending.
    bool isInTimeOrder = false;
    /// Set if the rows are intervals of lanes. It fills an empty row, or says that the interval is none.
    bool (*readInterval)(const Trace&, IntervalRef, TableRow&) = nullptr;
};

const std::vector<Table>& allTables();
const TableDefinition& definitionOf(Table table);
std::optional<Table> tableCalled(std::string_view name);
/// "events, slices, waits..."
std::string listOfTables();

inline std::string_view nameOf(Table table) {
    return definitionOf(table).name;
}
inline const std::vector<ColumnInfo>& columnsOf(Table table) {
    return definitionOf(table).columns;
}

inline Cell cellOfMachine(const Trace& trace) {
    return Cell::ofText(trace.machine.name);
}
inline Cell cellOfThread(const Trace& trace, ThreadId thread) {
    return thread == noThread ? Cell() : cellOfTid(trace.threads[thread].tid);
}

} // namespace wakeline
