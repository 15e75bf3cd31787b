#pragma once

#include "model/base/job.h"
#include "model/tables/table.h"

#include <memory>

namespace wakeline {

/// Which rows a pass over a table is after. The optional members are hints that spare work: rows with
/// other values may still come.
struct RowSeek {
    /// Of `ts_ns`.
    TimeRange starts;
    std::optional<std::int64_t> tid;
    std::optional<std::int64_t> cpu;
    std::optional<std::string> track;
    /// Only for events.
    std::optional<std::int64_t> index;
    bool isDescending = false;
};

/// Reads any table but the events in order of `ts_ns`; threads come in order of appearance. It holds no rows.
class RowCursor {
public:
    /// The rows that touch `window`, from the first. The threads' totals count only the part inside.
    static std::unique_ptr<RowCursor> open(const Trace& trace, Table table, TimeRange window, Job& job);
    virtual ~RowCursor() = default;

    /// Starts another pass.
    virtual void seek(const RowSeek& seek) = 0;
    /// Null at the end. Valid until the next call.
    virtual const TableRow* next() = 0;
    /// Tells the last row from all others of the table.
    [[nodiscard]] virtual std::int64_t rowId() const = 0;
    /// From 0 to 1, for a pass over all rows.
    [[nodiscard]] virtual double progress() const = 0;
};

} // namespace wakeline
