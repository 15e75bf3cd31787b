#include "model/sql/scan_plan.h"

#include <sqlite3.h>

#include <cmath>

namespace wakeline {
namespace {

enum PlanStep : char {
    Unused = 0,
    TimeIs = '=',
    TimeAfter = '>',
    TimeFrom = '[',
    TimeBefore = '<',
    TimeUpTo = ']',
    IndexIs = 'i',
    TidIs = 't',
    CpuIs = 'c',
    TrackIs = 'k',
    Descending = 'd'
};

PlanStep planStepFor(const ColumnInfo& column, bool isInTimeOrder, int op) {
    if (column.type == ColumnInfo::Type::Any)
        return Unused;
    if (column.name == "ts_ns" && isInTimeOrder) {
        switch (op) {
        case SQLITE_INDEX_CONSTRAINT_EQ: return TimeIs;
        case SQLITE_INDEX_CONSTRAINT_GT: return TimeAfter;
        case SQLITE_INDEX_CONSTRAINT_GE: return TimeFrom;
        case SQLITE_INDEX_CONSTRAINT_LT: return TimeBefore;
        case SQLITE_INDEX_CONSTRAINT_LE: return TimeUpTo;
        default: return Unused;
        }
    }
    if (op != SQLITE_INDEX_CONSTRAINT_EQ)
        return Unused;
    if (column.name == "index" || column.name == "tid")
        return column.name == "tid" ? TidIs : IndexIs;
    return column.name == "cpu" ? CpuIs : column.name == "track" ? TrackIs : Unused;
}

/// A guess at the share of rows that a step keeps.
double shareKeptBy(PlanStep step) {
    switch (step) {
    case TimeIs:
    case IndexIs: return 1e-9;
    case TidIs:
    case TrackIs: return 0.01;
    case CpuIs: return 0.25;
    default: return 0.1;
    }
}

void narrowTimes(TimeRange& range, char step, sqlite3_value* value) {
    const int type = sqlite3_value_type(value);
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        return;
    const long double exact = type == SQLITE_INTEGER ? static_cast<long double>(sqlite3_value_int64(value))
                                                     : sqlite3_value_double(value);
    const long double time = std::clamp<long double>(exact, -timeLimit - 1, timeLimit + 1);
    const auto below = static_cast<Timestamp>(std::floor(time));
    const auto above = static_cast<Timestamp>(std::ceil(time));
    if (step == TimeIs || step == TimeFrom || step == TimeAfter)
        range.start = std::max(range.start, step == TimeAfter ? below + 1 : above);
    if (step == TimeIs || step == TimeUpTo || step == TimeBefore)
        range.end = std::min(range.end, step == TimeBefore ? above - 1 : below);
}

} // namespace

std::string planScan(sqlite3_index_info& info, std::span<const ColumnInfo> columns, bool isInTimeOrder,
                     bool isOneMachine, double rows) {
    std::string plan;
    for (int at = 0; at < info.nConstraint; ++at) {
        const auto& constraint = info.aConstraint[at];
        if (constraint.usable == 0 || constraint.iColumn < 0)
            continue;
        const PlanStep step =
            planStepFor(columns[static_cast<std::size_t>(constraint.iColumn)], isInTimeOrder, constraint.op);
        if (step == Unused || sqlite3_stricmp(sqlite3_vtab_collation(&info, at), "BINARY") != 0)
            continue;
        plan.push_back(step);
        info.aConstraintUsage[at].argvIndex = static_cast<int>(plan.size());
        rows *= shareKeptBy(step);
    }
    if (info.nOrderBy == 1 && info.aOrderBy[0].iColumn >= 0) {
        const PlanStep step = planStepFor(columns[static_cast<std::size_t>(info.aOrderBy[0].iColumn)],
                                          isInTimeOrder, SQLITE_INDEX_CONSTRAINT_EQ);
        info.orderByConsumed = step == TimeIs || (step == IndexIs && isOneMachine) ? 1 : 0;
        if (info.orderByConsumed != 0 && info.aOrderBy[0].desc != 0)
            plan.push_back(Descending);
    }
    constexpr double costOfSeek = 10;
    info.estimatedRows = static_cast<sqlite3_int64>(rows) + 1;
    info.estimatedCost = rows + costOfSeek;
    return plan;
}

std::optional<RowSeek> seekOfPlan(std::string_view plan, std::span<sqlite3_value*> values) {
    RowSeek seek{.isDescending = plan.ends_with(Descending)};
    for (std::size_t at = 0; at < values.size(); ++at) {
        const int type = sqlite3_value_type(values[at]);
        if (type == SQLITE_NULL)
            return std::nullopt;
        if (plan[at] == TrackIs) {
            if (type == SQLITE_TEXT) {
                const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(values[at]));
                seek.track = std::string(text, sqlite3_value_bytes(values[at]));
            }
        } else if (plan[at] == TidIs || plan[at] == CpuIs || plan[at] == IndexIs) {
            // Only this integer can equal a real or a text, if any does.
            const std::int64_t key = type == SQLITE_INTEGER ? sqlite3_value_int64(values[at])
                                                            : std::llround(sqlite3_value_double(values[at]));
            if (plan[at] == IndexIs)
                seek.events = {static_cast<EventId>(key), static_cast<EventId>(key) + 1};
            else
                (plan[at] == TidIs ? seek.tid : seek.cpu) = key;
        } else {
            narrowTimes(seek.starts, plan[at], values[at]);
        }
    }
    return seek;
}

} // namespace wakeline
