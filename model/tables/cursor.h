#pragma once

#include "model/base/cell.h"
#include "model/base/time_text.h"
#include "model/source/field_kind.h"
#include "model/trace/threads.h"

#include <deque>
#include <optional>
#include <span>
#include <vector>

// Filters, SQL, exports and the window read every table and every result through a TableCursor.

namespace wakeline {

struct ColumnInfo {
    /// Those up to IdleState are integers, which differ in how people see them: a Frequency is in kHz. A
    /// Number is an integer or a real, a Mean is one whose last digits say nothing, and a Share is a fraction
    /// of 1. An event's field is Any: only its cells tell.
    enum Type : std::uint8_t {
        Integer,
        Count,
        Time,
        Duration,
        Rounded,
        Change,
        Frequency,
        IdleState,
        Number,
        Mean,
        Share,
        ShareChange,
        Text,
        Any
    };

    /// In CSV, filters and SQL.
    std::string name;
    Type type = Integer;
    /// For people; empty if they see the name.
    std::string title = {};
    /// The least, in characters; 0 for what suits the type.
    int width = 0;
    /// Its cells come from the trace's file, so the window must fetch them in the background.
    bool readsFile = false;
    /// Unless 0, the column of bounds that puts ≥ or ≤ before this one's cells.
    std::size_t boundColumn = 0;
    /// False for a column of bounds, which people see in that way. Such columns come last.
    bool isShown = true;
    /// For durations. Without it, each cell has its own unit.
    std::optional<DurationScale> scale = {};
    /// For an event's field.
    FieldKind kind = FieldKind::Unknown;

    static ColumnInfo ofBounds(std::string name) {
        return {.name = std::move(name), .type = Text, .isShown = false};
    }

    [[nodiscard]] bool isNumeric() const { return type < Text; }
    [[nodiscard]] bool holdsDurations() const {
        return type == Duration || type == Rounded || type == Change;
    }
    [[nodiscard]] const std::string& heading() const { return title.empty() ? name : title; }
    /// One of its cells, for people.
    [[nodiscard]] std::string textOf(const Cell& cell, const Clock& clock) const;
    /// The same with every digit.
    [[nodiscard]] std::string exactTextOf(const Cell& cell, const Clock& clock) const;
};

/// "≥ ", "≤ " or nothing, for a cell of a column of bounds.
std::string_view signOfBound(const Cell& bound);
/// How many of the columns people see.
std::size_t countShown(std::span<const ColumnInfo> columns);

/// Columns from names such as "ts_ns tid comm:text value:number". One with no type holds integers.
std::vector<ColumnInfo> columnsCalled(std::string_view names);
std::optional<std::size_t> findColumn(std::span<const ColumnInfo> columns, std::string_view name);
/// Also takes short names: `dur` for `dur_ns` and the like, and `pid` for `tid` where there is no `pid`.
std::optional<std::size_t> findColumnOrShortName(std::span<const ColumnInfo> columns, std::string_view name);

inline Cell cellOfTid(Tid tid) {
    return tid == unknownTid ? Cell() : Cell::ofInteger(tid);
}
inline Cell cellOfCpu(std::uint32_t cpu) {
    return cpu == noCpu ? Cell() : Cell::ofInteger(cpu);
}

/// The cells of one row. It is used again and again, and so stops allocating.
class TableRow {
public:
    TableRow() = default;
    TableRow(const TableRow&) = delete;
    TableRow& operator=(const TableRow&) = delete;

    /// Appends a cell for each number, optional, text or Cell. It copies a `std::string`, and borrows any
    /// other text.
    template <typename... Values>
    [[gnu::flatten]] void add(const Values&... values) {
        Cell* next = grow(sizeof...(values));
        ((*next++ = toCell(values)), ...);
    }
    /// Appends a cell whose text is about to go away.
    void addCopy(const Cell& cell) {
        *grow(1) = {cell.type, cell.integer, cell.text.empty() ? cell.text : keep(cell.text)};
    }
    void clear() {
        cells = cells.first(0);
        keptTexts_ = 0;
    }

    std::span<const Cell> cells;
    /// The tracks that show the row, by which `--cpu` and `--tid` choose. A table sets them always or never.
    std::uint32_t cpu = noCpu;
    ThreadId thread = noThread;
    std::uint32_t process = noProcess;

private:
    /// Makes room for several cells at once. To append each to a vector would slow an export by a fifth.
    Cell* grow(std::size_t count) {
        const std::size_t size = cells.size();
        if (size + count > room_.size()) [[unlikely]]
            room_.resize(size + count);
        cells = {room_.data(), size + count};
        return room_.data() + size;
    }
    [[gnu::noinline]] std::string_view keep(std::string_view text) {
        texts_.resize(std::max(texts_.size(), ++keptTexts_));
        return texts_[keptTexts_ - 1].assign(text);
    }
    static Cell toCell(const Cell& cell) { return cell; }
    static Cell toCell(std::integral auto number) {
        return Cell::ofInteger(static_cast<std::int64_t>(number));
    }
    static Cell toCell(double number) { return Cell::ofReal(number); }
    static Cell toCell(std::string_view text) { return Cell::ofText(text); }
    static Cell toCell(const char* text) { return Cell::ofText(text); }
    Cell toCell(const std::string& text) { return Cell::ofText(keep(text)); }
    template <typename T>
    Cell toCell(const std::optional<T>& value) {
        return value ? toCell(*value) : Cell();
    }

    std::vector<Cell> room_;
    std::deque<std::string> texts_;
    std::size_t keptTexts_ = 0;
};

/// Which rows a pass is after. The optional members are hints that spare work: other rows may still come.
struct RowSeek {
    /// These two are for tables in time order: the range of `ts_ns`, and the direction.
    TimeRange starts = {};
    bool isDescending = false;
    std::optional<std::int64_t> tid = {};
    std::optional<std::int64_t> cpu = {};
    std::optional<std::string> track = {};
    /// Only for events.
    EventRange events = {0, noEvent};
    /// If not empty, it has those of each machine instead, for a cursor that reads several.
    std::span<const EventRange> eventsOfMachine = {};
};

/// Passes over rows, and starts before the first. Each thread needs its own. Cells are valid until the next
/// call. Whatever reads the trace's file may throw Error.
class TableCursor {
public:
    explicit TableCursor(std::vector<ColumnInfo> columns) : columns_(std::move(columns)) {}
    virtual ~TableCursor() = default;

    [[nodiscard]] const std::vector<ColumnInfo>& columns() const { return columns_; }
    /// Starts another pass.
    virtual void seek(const RowSeek& seek) = 0;
    /// Returns false at the end.
    virtual bool next() = 0;
    virtual const TableRow& row() = 0;
    /// Quicker than row() where cells are made one by one.
    virtual Cell cell(std::size_t column) { return row().cells[column]; }
    /// Tells the row from all others of its table.
    [[nodiscard]] virtual std::int64_t rowId() const = 0;
    /// From 0 to 1, for a pass over all rows.
    [[nodiscard]] virtual double progress() const { return 0; }

private:
    std::vector<ColumnInfo> columns_;
};

} // namespace wakeline
