#pragma once

#include "model/rows.h"

#include <map>
#include <span>

namespace wakeline {

struct TrackId {
    enum class Kind : std::uint8_t { CpuGroup, Cpu, Process, Thread };

    Kind kind = Kind::CpuGroup;
    /// A CPU's number, an index in the trace's processes, or a ThreadId.
    std::uint32_t index = 0;

    static TrackId of(LaneRef lane) {
        return {lane.kind == LaneRef::Kind::Slices ? Kind::Cpu : Kind::Thread, lane.owner};
    }
    [[nodiscard]] bool isGroup() const { return kind == Kind::CpuGroup || kind == Kind::Process; }
    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with
    auto operator<=>(const TrackId&) const = default;
};

struct TrackRow {
    TrackId id;
    int top = 0;
    int height = 0;
    bool isInGroup = false;

    [[nodiscard]] int bottom() const { return top + height; }
};

/// Heights in logical pixels. They follow the font.
struct TrackMetrics {
    int group = 22;
    int cpu = 26;
    int states = 22;
    int span = 17;

    static TrackMetrics forLineHeight(int line) { return {line + 8, line + 12, line + 8, line + 3}; }
};

/// Which tracks are shown, in what order and how tall. Laying out is linear in the threads and cheap; finding
/// the rows on screen is a binary search.
class TrackList {
public:
    TrackList(const Trace& trace, TrackMetrics metrics);

    [[nodiscard]] const TrackMetrics& metrics() const { return metrics_; }
    [[nodiscard]] std::span<const TrackRow> rows() const { return rows_; }
    /// Copies of tracks that stay at the top, laid out from 0.
    [[nodiscard]] std::span<const TrackRow> pinnedRows() const { return pinnedRows_; }

    /// Keeps the tracks whose name or id holds the text, and all threads of a process that does.
    void setFilter(std::string_view text);

    /// Leaves out the threads that do not exist during these events. Returns whether that changed the rows.
    bool keepThreadsAliveIn(EventRange events);
    [[nodiscard]] std::size_t absentThreads() const { return absentThreads_; }

    /// Groups hide their tracks, and threads their spans.
    [[nodiscard]] bool canCollapse(TrackId id) const;
    [[nodiscard]] bool isCollapsed(TrackId id) const;
    void setCollapsed(TrackId id, bool collapsed);
    void setAllProcessesCollapsed(bool collapsed);
    /// Opens whatever hides the lane.
    void expandTo(LaneRef lane);

    [[nodiscard]] bool isPinned(TrackId id) const { return std::ranges::find(pinned_, id) != pinned_.end(); }
    void togglePinned(TrackId id);

    /// The lane at `y` pixels below the row's top.
    [[nodiscard]] std::optional<LaneRef> laneAt(const TrackRow& row, int y) const;
    /// Where a lane's bars lie in its row: top and height.
    [[nodiscard]] std::pair<int, int> bandOf(LaneRef lane) const;

private:
    void layOut();
    void append(std::vector<TrackRow>& rows, TrackId id, bool isInGroup) const;
    void appendProcess(std::uint32_t index);

    const Trace& trace_;
    TrackMetrics metrics_;
    std::vector<TrackRow> rows_;
    std::vector<TrackRow> pinnedRows_;
    std::vector<TrackId> pinned_;
    /// The user's choices. Other tracks are as isCollapsed() has them by default.
    std::map<TrackId, bool> collapsed_;
    bool processesCollapsed_ = false;
    bool isFiltered_ = false;
    std::vector<bool> cpuMatches_;
    std::vector<bool> threadMatches_;
    std::vector<bool> threadIsAlive_;
    std::size_t absentThreads_ = 0;
};

/// The rows that have a part between `top` and `bottom`.
std::span<const TrackRow> rowsBetween(std::span<const TrackRow> rows, int top, int bottom);
inline int heightOf(std::span<const TrackRow> rows) {
    return rows.empty() ? 0 : rows.back().bottom();
}

} // namespace wakeline
