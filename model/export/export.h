#pragma once

#include "model/export/row_sink.h"
#include "model/filter/machine_rows.h"

// Each of these writes one whole table to a sink, from begin() to finish(), and returns the number of rows.

namespace wakeline {

/// What is left of a cursor's pass.
std::uint64_t writeRows(TableCursor& cursor, RowSink& sink, Job& job);
/// Events are encoded on the job's threads, if the sink allows.
std::uint64_t writeRows(const ChosenRows& rows, RowSink& sink, Job& job);
std::uint64_t writeRows(const MachineRows& rows, RowSink& sink, Job& job);

struct NamedRange {
    std::string name;
    TimeRange times;
};

/// The rows of several ranges in turn, in place of the choice's own. The column `window` has the names.
std::uint64_t writeRanges(const MachineRows& rows, std::span<const NamedRange> ranges, RowSink& sink,
                          Job& job);

/// Some columns of the rows at those places, as people read them and parted by tabs, for the clipboard.
std::string copiedText(const Rows& rows, std::span<const std::size_t> places,
                       std::span<const std::size_t> columns, const Job& job);

} // namespace wakeline
