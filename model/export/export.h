#pragma once

#include "model/base/job.h"
#include "model/tables/table.h"

#include <functional>
#include <set>

namespace wakeline {

class EventCatalog;

/// CPUs and threads. A row belongs to the set if its CPU or its thread does.
struct TrackSet {
    std::set<std::uint32_t> cpus;
    std::set<ThreadId> threads;

    [[nodiscard]] std::size_t size() const { return cpus.size() + threads.size(); }
    [[nodiscard]] bool has(std::optional<std::uint32_t> cpu, ThreadId thread) const {
        return (cpu && cpus.contains(*cpu)) || threads.contains(thread);
    }
    bool operator==(const TrackSet&) const = default;
};

struct ExportRequest {
    Table table = Table::Events;
    /// An interval that touches the window is exported whole.
    TimeRange window;
    /// Absent for all tracks.
    std::optional<TrackSet> tracks;
    /// For events: only those of this name, with a column for each field.
    std::string eventName;
    bool verbatim = false;
    /// In the language of model/filter/filter.h; empty for all rows.
    std::string filter = {};
};

/// Takes the output piece by piece, in order, from one thread at a time. It may throw.
using ByteSink = std::function<void(std::string_view)>;

/// Writes one table in time order, in memory that does not grow with the rows. Returns their number.
/// Throws FilterError before it writes anything.
std::uint64_t exportCsv(const Trace& trace, const ExportRequest& request, const ByteSink& sink, Job& job);
/// The same, for a caller that has the catalog which a filter or an event's name needs.
std::uint64_t exportCsv(const EventCatalog& catalog, const ExportRequest& request, const ByteSink& sink,
                        Job& job);

} // namespace wakeline
