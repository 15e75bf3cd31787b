#pragma once

#include "model/base/cell.h"
#include "model/trace/rows.h"

#include <array>
#include <span>

// The tables that CSV, filters and SQL share. Columns are only ever added, and at the end.

namespace wakeline {

enum class Table : std::uint8_t { Events, Slices, Waits, Spans, States, Counters, Threads };
/// As `--table` and SQL spell them, in the order of Table.
constexpr std::array<std::string_view, 7> tableNames{"events", "slices",   "waits",  "spans",
                                                     "states", "counters", "threads"};

struct ColumnInfo {
    /// A Number is an integer or a real. An event's field is Any: only its cells tell.
    enum class Type : std::uint8_t { Integer, Number, Text, Any };

    std::string name;
    Type type = Type::Integer;
};

/// The columns of Table::Events.
enum class EventColumn : std::uint8_t { Index, Time, Cpu, Tid, Comm, Event, Instance, Details };

const std::vector<ColumnInfo>& columnsOf(Table table);
std::optional<std::size_t> findColumn(std::span<const ColumnInfo> columns, std::string_view name);
/// Also takes short names: `dur` for `dur_ns` and the like, and `pid` for `tid` where there is no `pid`.
std::optional<std::size_t> findColumnOrShortName(std::span<const ColumnInfo> columns, std::string_view name);

/// A row of any table but the events.
struct TableRow {
    /// One for each column; the rest mean nothing.
    std::array<Cell, 11> cells;
    /// The tracks that show the row.
    std::uint32_t cpu = noCpu;
    ThreadId thread = noThread;
    std::uint32_t process = noProcess;
};

/// For slices, waits, spans and states. Returns false if the interval is no row of that table. The cells live
/// as long as the trace and the interval's track.
bool readIntervalRow(const Trace& trace, Table table, IntervalRef ref, TableRow& row);

inline Cell cellOfTid(Tid tid) {
    return tid == unknownTid ? Cell() : Cell::ofInteger(tid);
}
inline Cell cellOfCpu(std::uint32_t cpu) {
    return cpu == noCpu ? Cell() : Cell::ofInteger(cpu);
}

} // namespace wakeline
