#pragma once

#include "views/session/desk.h"
#include "views/tracks/machine_tracks.h"
#include "views/tracks/track_filter.h"

#include <deque>
#include <span>

namespace wakeline {

struct TrackRow {
    Track* track = nullptr;
    int top = 0;
    int height = 0;
    /// How many rows it lies under.
    int level = 0;
    /// The index of the row at the top level that it lies under, or is.
    std::size_t root = 0;
    /// Whether the track that it belongs to is not above it, so that its label must name that.
    bool namesOwner = false;
    /// Whether it has children that are not listed below it.
    bool isFolded = false;

    [[nodiscard]] int bottom() const { return top + height; }
    /// It has nothing to show but its name, which runs on into the plot.
    [[nodiscard]] bool isOpenHeading() const { return track->style == Track::Style::Heading && !isFolded; }
    [[nodiscard]] bool hasPin() const { return track->canPin() && !isOpenHeading(); }
};

/// Fills the desk's tree with tracks, and lays it out as rows. Laying out is linear in the tracks and
/// cheap; finding the rows on screen is a binary search.
class TrackList : public QObject {
    Q_OBJECT

public:
    TrackList(Desk& owner, TrackMetrics heights);

    [[nodiscard]] std::span<const TrackRow> rows() const { return rows_; }
    /// Copies of the tracks that stay at the top, laid out from 0: the featured, the pinned and the context.
    [[nodiscard]] std::span<const TrackRow> pinnedRows() const { return pinnedRows_; }
    /// Those that fit in the row.
    [[nodiscard]] std::vector<LanePlace> lanesOf(const TrackRow& row) const;
    /// A track that stays at the top for a while, without being pinned. It may be null.
    void setContext(TrackNode* track);
    /// A track that is listed for a while, though it is hidden or the filter leaves it out. It may be null.
    void setGuest(const TrackNode* track);
    /// Null if it is not listed.
    [[nodiscard]] const TrackRow* rowOf(const TrackNode* track) const;
    void layOut();

    /// It starts on when there are very many threads.
    [[nodiscard]] bool hidesAbsentThreads() const;
    /// Leaves out the threads that do not exist in view, if they are to be hidden. Returns whether that
    /// changed the rows.
    bool updateAbsentThreads();
    [[nodiscard]] std::size_t absentThreads() const { return std::ranges::count(threadIsAbsent_, true); }

    Desk& desk;
    const TrackMetrics metrics;

signals:
    void aboutToLayOut();
    void laidOut();

private:
    /// What a track inherits from those above it.
    struct Branch {
        int level = 0;
        bool isWanted = false;
        bool isOwnerListed = true;
    };

    void matchFilter();
    void append(std::vector<TrackRow>& rows, Track& track, int level, bool namesOwner) const;
    void appendBranch(Track& track, Branch branch);

    std::deque<MachineTracks> machines_;
    std::size_t threadCount_ = 0;
    std::vector<TrackRow> rows_;
    std::vector<TrackRow> pinnedRows_;
    TrackNode* context_ = nullptr;
    const TrackNode* guest_ = nullptr;
    /// The filter that `matches_` is for, and how many tracks there were.
    std::pair<std::string, std::size_t> matched_;
    TrackMatches matches_;
    /// The tracks that lie above a match, and the guest with those above it.
    TrackMatches::Tracks aboveMatches_;
    TrackMatches::Tracks guestBranch_;
    /// Only the tracks that exist during these events of their machine are listed; empty for all.
    std::vector<EventRange> listedEvents_;
    std::vector<bool> threadIsAbsent_;
};

/// The rows that reach in between `top` and `bottom`.
std::span<const TrackRow> rowsBetween(std::span<const TrackRow> rows, int top, int bottom);

inline int heightOf(std::span<const TrackRow> rows) {
    return rows.empty() ? 0 : rows.back().bottom();
}

} // namespace wakeline
