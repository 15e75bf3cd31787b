#pragma once

#include "views/tracks/track.h"

#include <span>

namespace wakeline {

struct TrackRow {
    Track* track = nullptr;
    int top = 0;
    int height = 0;
    /// How many rows it lies under.
    int level = 0;

    [[nodiscard]] int bottom() const { return top + height; }
};

/// Fills the session's tree with tracks, and lays it out as rows. Laying out is linear in the tracks and
/// cheap; finding the rows on screen is a binary search.
class TrackList : public QObject {
    Q_OBJECT

public:
    TrackList(Session& owner, TrackMetrics heights);

    /// Makes a `Kind(session, arguments...)`, and puts it last under `parent`, which may be null.
    template <typename Kind, typename... Arguments>
    Track* add(Track* parent, Arguments&&... arguments) {
        auto track = std::make_unique<Kind>(session, std::forward<Arguments>(arguments)...);
        Track* added = track.get();
        session.tracks.add(std::move(track), parent);
        return added;
    }
    /// The track of that CPU or else of that process, or else the heading of other tracks.
    Track* ownerOf(std::uint32_t cpu, std::uint32_t process);
    /// Makes a track leave the tree with its recipe.
    void removeWith(int recipe, Track* track);

    [[nodiscard]] std::span<const TrackRow> rows() const { return rows_; }
    /// Copies of the tracks that stay at the top, laid out from 0: the featured, the pinned and the context.
    [[nodiscard]] std::span<const TrackRow> pinnedRows() const { return pinnedRows_; }
    /// Those that fit in the row.
    [[nodiscard]] std::vector<LanePlace> lanesOf(const TrackRow& row) const;
    /// A track that stays at the top for a while, without being pinned. It may be null.
    void setContext(TrackNode* track);

    /// It starts on when there are very many threads.
    [[nodiscard]] bool hidesAbsentThreads() const;
    /// Leaves out the threads that do not exist in view, if they are to be hidden. Returns whether that
    /// changed the rows.
    bool updateAbsentThreads();
    [[nodiscard]] std::size_t absentThreads() const { return std::ranges::count(threadIsAbsent_, true); }

    Session& session;
    const TrackMetrics metrics;
    /// What the kinds that come first leave for the others to put their tracks under. By number, and null
    /// where there is none.
    std::vector<Track*> cpus;
    std::vector<Track*> threads;
    std::vector<Track*> processes;
    Track* plotsAndPairs = nullptr;

signals:
    void laidOut();

private:
    void layOut();
    void append(std::vector<TrackRow>& rows, Track& track, int level) const;
    void appendBranch(Track& track, int level, const TextMatcher* filter);

    Track* others_ = nullptr;
    std::vector<TrackRow> rows_;
    std::vector<TrackRow> pinnedRows_;
    TrackNode* context_ = nullptr;
    /// Only the tracks that exist during these events are listed; absent for all.
    std::optional<EventRange> listedEvents_;
    std::vector<bool> threadIsAbsent_;
};

/// The rows that reach in between `top` and `bottom`.
std::span<const TrackRow> rowsBetween(std::span<const TrackRow> rows, int top, int bottom);

inline int heightOf(std::span<const TrackRow> rows) {
    return rows.empty() ? 0 : rows.back().bottom();
}

} // namespace wakeline
