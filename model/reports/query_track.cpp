#include "model/reports/query_track.h"

#include "model/base/text.h"
#include "model/sql/sql.h"

#include <cmath>
#include <map>

namespace wakeline {
namespace {

struct TimedRow {
    Timestamp time = 0;
    /// The value or the duration, as a Cell has it.
    std::int64_t bits = 0;
    NameId name = noName;
    bool isReal = false;
};

/// Rounded, since SQL's arithmetic easily gives reals.
std::optional<Timestamp> timeInCell(const Cell& cell) {
    if (!cell.isNumber() || !(std::abs(cell.real()) < static_cast<double>(timeLimit)))
        return std::nullopt;
    return cell.type == Cell::Type::Integer ? cell.integer : std::llround(cell.real());
}

/// In order of time.
std::vector<TimedRow> readTimedRows(TableCursor& cursor, bool hasValues, QueryTrack& track, const Job& job) {
    constexpr std::size_t mostRows = 10'000'000;
    const std::size_t timeColumn = findColumn(cursor.columns(), "ts_ns").value_or(0);
    const char* sizeName = hasValues ? "value" : "dur_ns";
    const std::size_t sizeColumn = findColumn(cursor.columns(), sizeName).value_or(0);
    std::vector<TimedRow> rows;
    std::size_t unusable = 0;
    while (cursor.next()) {
        job.throwIfCancelled();
        if (rows.size() == mostRows)
            throw Error("A track can show " + counted(mostRows, "row") + ", and this query gives more.");
        const std::span<const Cell> cells = cursor.row().cells;
        const std::optional<Timestamp> time = timeInCell(cells[timeColumn]);
        const Cell size = cells[sizeColumn].asNumber();
        const Duration length = timeInCell(size).value_or(-1);
        if (!time || !(hasValues ? size.isNumber() && std::isfinite(size.real()) : length >= 0)) {
            ++unusable;
            continue;
        }
        const auto text = std::ranges::find_if(cells, [&](const Cell& cell) {
            return cell.type == Cell::Type::Text && &cell != &cells[sizeColumn];
        });
        const bool isReal = hasValues && size.type != Cell::Type::Integer;
        rows.push_back({*time,
                        isReal      ? Cell::ofReal(size.real()).integer
                        : hasValues ? size.integer
                                    : length,
                        text == cells.end() ? noName : track.names->intern(text->text).id, isReal});
    }
    if (unusable != 0)
        track.note = "Left out: " + counted(unusable, "row") + " with no usable ts_ns or " + sizeName + ". ";
    std::ranges::stable_sort(rows, {}, &TimedRow::time);
    return rows;
}

/// Returns how many rows found no room.
std::size_t layOutBars(std::span<const TimedRow> rows, QueryTrack& track, const Job& job) {
    std::size_t undrawn = 0;
    for (const TimedRow& row : rows) {
        job.throwIfCancelled();
        const auto free = std::ranges::find_if(
            track.lanes, [&](const auto& lane) { return lane.back().times.end <= row.time; });
        const QueryTrack::Bar bar{{row.time, std::min(timeLimit, row.time + row.bits)}, row.name};
        if (free != track.lanes.end())
            free->push_back(bar);
        else if (track.lanes.size() < QueryTrack::mostLanes)
            track.lanes.push_back({bar});
        else
            ++undrawn;
    }
    return undrawn;
}

/// The same.
std::size_t sortIntoLines(std::span<const TimedRow> rows, QueryTrack& track) {
    std::size_t undrawn = 0;
    std::map<std::string_view, QueryTrack::Line> lines;
    for (const TimedRow& row : rows) {
        const std::string_view name = (*track.names)[row.name];
        if (lines.size() == QueryTrack::mostLines && !lines.contains(name)) {
            ++undrawn;
            continue;
        }
        QueryTrack::Line& line = lines[name];
        const auto index = static_cast<EventId>(line.times.size());
        row.isReal ? line.series.appendReal(index, std::bit_cast<double>(row.bits))
                   : line.series.append(index, row.bits);
        line.times.push_back(row.time);
    }
    for (auto& [name, line] : lines) {
        line.name = name.empty() ? "value" : name;
        line.series.summarize();
        track.lines.push_back(std::move(line));
    }
    return undrawn;
}

} // namespace

std::string QueryTrackRequest::description(const Clock& clock) const {
    std::string text = query;
    if (range != TimeRange())
        text += ", from " + clock.time(range.start) + " to " + clock.timeWithUnit(range.end);
    return filter.empty() ? text : text + ", filtered by " + filter;
}

bool canBeTrack(std::span<const ColumnInfo> columns) {
    return findColumn(columns, "ts_ns") && (findColumn(columns, "dur_ns") || findColumn(columns, "value"));
}

QueryTrack trackOfQuery(const Catalogs& catalogs, const QueryTrackRequest& request, Job& job) {
    const SqlQuery query =
        openQuery(catalogs, {request.query, request.range, request.filter, request.scope}, job);
    if (!canBeTrack(query.cursor->columns()))
        throw Error("A track needs a column ts_ns, and a column dur_ns or value.");
    const bool hasValues = findColumn(query.cursor->columns(), "value").has_value();
    QueryTrack track;
    const std::vector<TimedRow> rows = readTimedRows(*query.cursor, hasValues, track, job);
    if (rows.empty())
        track.note += "The query gave no row to show as a track.";
    if (const std::size_t undrawn = hasValues ? sortIntoLines(rows, track) : layOutBars(rows, track, job))
        track.note +=
            "Left out: " + counted(undrawn, "row") + " beyond the first " +
            (hasValues ? counted(QueryTrack::mostLines, "line") : counted(QueryTrack::mostLanes, "lane")) +
            ".";
    track.note = trimmedEnd(track.note);
    return track;
}

} // namespace wakeline
