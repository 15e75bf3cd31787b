#pragma once

#include "model/base/text.h"
#include "views/session/extra_tracks.h"

#include <algorithm>
#include <map>
#include <span>
#include <vector>

namespace wakeline {

struct TrackRow {
    TrackId id;
    int top = 0;
    int height = 0;
    /// How many rows it lies under.
    int level = 0;

    [[nodiscard]] int bottom() const { return top + height; }
};

/// Heights in logical pixels. They follow the font.
struct TrackMetrics {
    int group = 22;
    int cpu = 26;
    int states = 22;
    int span = 17;
    int series = 34;

    static TrackMetrics forLineHeight(int line) {
        return {line + 8, line + 12, line + 8, line + 3, 2 * line + 6};
    }
};

/// Which tracks are shown, in what order and how tall. Laying out is linear in the threads and cheap; finding
/// the rows on screen is a binary search.
class TrackList {
public:
    TrackList(const Trace& trace, const ExtraTracks& extras, TrackMetrics metrics);

    [[nodiscard]] const ExtraTracks& extras() const { return extras_; }
    [[nodiscard]] const TrackMetrics& metrics() const { return metrics_; }
    [[nodiscard]] std::span<const TrackRow> rows() const { return rows_; }
    /// Copies of tracks that stay at the top, laid out from 0.
    [[nodiscard]] std::span<const TrackRow> pinnedRows() const { return pinnedRows_; }
    /// Call when the extra tracks have changed.
    void layOut();

    /// Keeps the tracks whose name or id holds the text, and all tracks of a process that does.
    void setFilter(std::string_view text);
    /// Leaves out the threads that do not exist during these events. Returns whether that changed the rows.
    bool keepThreadsAliveIn(EventRange events);
    [[nodiscard]] std::size_t absentThreads() const { return absentThreads_; }
    /// CPUs of which the trace says nothing get no track.
    [[nodiscard]] std::size_t blankCpus() const;

    /// Groups hide their tracks, CPUs their details, threads their spans, and span tracks all but their first
    /// lane.
    [[nodiscard]] bool canCollapse(TrackId id) const;
    [[nodiscard]] bool isCollapsed(TrackId id) const;
    void setCollapsed(TrackId id, bool collapsed);
    /// For Process or Cpu.
    void setAllCollapsed(TrackId::Kind kind, bool collapsed);
    /// The row that hides this one when it is collapsed.
    [[nodiscard]] std::optional<TrackId> parentOf(TrackId id) const;
    /// Opens whatever hides the track and, with `lanesToo`, its spans.
    void expandTo(TrackId id, bool lanesToo);

    [[nodiscard]] bool isPinned(TrackId id) const { return std::ranges::find(pinned_, id) != pinned_.end(); }
    [[nodiscard]] const std::vector<TrackId>& pinned() const { return pinned_; }
    void togglePinned(TrackId id);
    /// A track that stays at the top for a while, without being pinned.
    void setContext(std::optional<TrackId> track);

    /// The lane at `y` pixels below the row's top.
    [[nodiscard]] std::optional<LaneRef> laneAt(const TrackRow& row, int y) const;
    /// Where a lane's bars lie in its row: top and height.
    [[nodiscard]] std::pair<int, int> bandOf(LaneRef lane) const;

private:
    [[nodiscard]] bool isBlank(std::uint32_t cpu) const {
        return !cpuIsRecorded_[cpu] && !canCollapse({TrackId::Kind::Cpu, cpu});
    }
    [[nodiscard]] int heightOfRow(TrackId id) const;

    [[nodiscard]] bool matches(std::string_view name) const { return !matcher_ || matcher_->matches(name); }
    void append(std::vector<TrackRow>& rows, TrackId id, int level) const;
    void appendAdded();
    void appendCpu(std::uint32_t number);
    void appendThread(ThreadId thread, int level);
    void appendProcess(std::uint32_t index);
    void appendOthers();
    /// Those whose names match the filter, or with `all`, every one.
    [[nodiscard]] std::vector<TrackId> tracksOf(std::span<const std::uint32_t> spanTracks,
                                                std::span<const std::uint32_t> counters, bool all) const;

    const Trace& trace_;
    const ExtraTracks& extras_;
    TrackMetrics metrics_;
    std::vector<TrackRow> rows_;
    std::vector<TrackRow> pinnedRows_;
    std::vector<TrackId> pinned_;
    std::optional<TrackId> context_;
    /// The user's choices. Other tracks are as isCollapsed() has them by default.
    std::map<TrackId, bool> collapsed_;
    bool processesCollapsed_ = false;
    bool cpusCollapsed_ = true;
    /// Absent while there is no filter.
    std::optional<TextMatcher> matcher_;
    std::vector<bool> cpuMatches_;
    std::vector<bool> threadMatches_;
    std::vector<bool> cpuIsRecorded_;
    std::vector<bool> threadIsAlive_;
    std::size_t absentThreads_ = 0;
};

/// The rows that have a part between `top` and `bottom`.
std::span<const TrackRow> rowsBetween(std::span<const TrackRow> rows, int top, int bottom);

inline int heightOf(std::span<const TrackRow> rows) {
    return rows.empty() ? 0 : rows.back().bottom();
}

} // namespace wakeline
