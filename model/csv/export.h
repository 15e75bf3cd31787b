#pragma once

#include "model/job.h"
#include "model/trace.h"

#include <array>
#include <functional>
#include <set>

namespace wakeline {

enum class Table : std::uint8_t { Events, Slices, Waits, Spans, States };
/// As `--table` spells them, in the order of Table.
constexpr std::array<std::string_view, 5> tableNames{"events", "slices", "waits", "spans", "states"};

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
};

/// Takes the output piece by piece, in order, from one thread at a time. It may throw.
using ByteSink = std::function<void(std::string_view)>;

/// Writes one table in time order, in memory that does not grow with the rows. Returns their number.
std::uint64_t exportCsv(const Trace& trace, const ExportRequest& request, const ByteSink& sink, Job& job);

} // namespace wakeline
