#pragma once

#include "model/export/export.h"

namespace wakeline {

/// Takes the name of a table or a kind of event, fit for a file, and a function that writes its rows.
using TableTaker = std::function<void(const std::string& name, const std::function<void(RowSink&)>& write)>;

/// Offers every table and every kind of event, for that range and those tracks. Returns how many there
/// were. Throws Error if they are too many for a folder.
std::size_t forEachTable(const Catalogs& catalogs, TimeRange range, const MachineRows::TracksOf& tracksOf,
                         Job& job, const TableTaker& take);

} // namespace wakeline
