#pragma once

#include "app/files/output_file.h"

namespace wakeline {

inline bool namesParquet(std::string_view path) {
    return hasEnding(path, ".parquet");
}

/// Parquet if `path` ends so, and otherwise CSV. `trace` is null for rows from several.
std::unique_ptr<RowSink> makeTableSink(std::string_view path, const ByteSink& bytes, const Trace* trace,
                                       bool verbatim, const Job& job);

/// Writes every table and kind of event as Parquet into a new or empty folder, all or none. Returns how many
/// files that made. Throws Error.
std::size_t writeAllTables(const std::string& folder, const Catalogs& catalogs, TimeRange range,
                           const MachineRows::TracksOf& tracksOf, Job& job);

} // namespace wakeline
