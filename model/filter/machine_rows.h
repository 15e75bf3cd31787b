#pragma once

#include "model/filter/chosen_rows.h"
#include "model/tables/catalog_cache.h"

namespace wakeline {

/// What a RowChoice keeps of all machines on a timeline, as one table. Rows that are in time order stay so,
/// and the others come machine by machine. It must outlive its cursors, and is safe on any thread.
class MachineRows {
public:
    /// Stands in for RowChoice::tracks, whose numbers mean something in one trace only.
    using TracksOf = std::function<std::optional<TrackSet>(const Trace&)>;

    /// Both throw FilterError or Error.
    MachineRows(const Catalogs& catalogs, const RowChoice& choice, Job& job, const TracksOf& tracksOf = {});
    /// It builds the catalogs only if the choice needs them.
    MachineRows(const CatalogCaches& caches, const RowChoice& choice, Job& job,
                const TracksOf& tracksOf = {});

    [[nodiscard]] std::span<const ChosenRows> parts() const { return parts_; }
    [[nodiscard]] const RowChoice& choice() const { return parts_.front().choice(); }
    /// Kernels may give one event different fields, and these have them all.
    [[nodiscard]] const std::vector<ColumnInfo>& columns() const { return columns_; }
    /// Those that hold on every machine.
    [[nodiscard]] std::vector<std::string> doubts() const;
    [[nodiscard]] std::unique_ptr<TableCursor> open(TimeRange range, Job& job) const;

private:
    void add(const Trace& trace, RowChoice choice, const Catalogs& catalogs, const TracksOf& tracksOf,
             Job& job);

    std::vector<ChosenRows> parts_;
    std::vector<ColumnInfo> columns_;
};

using EventsOfMachines = std::vector<EventRange>;
/// Cuts the chosen ranges into stretches of the merged order, each of about `size` events, for a RowSeek.
std::vector<EventsOfMachines> cutIntoPieces(std::span<const ChosenRows> machines, std::size_t size);

} // namespace wakeline
