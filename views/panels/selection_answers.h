#pragma once

#include "model/analysis/totals.h"
#include "model/analysis/track_choice.h"
#include "views/session/session.h"

namespace wakeline {

/// What the Selection panel adds up: a range of time on some tracks.
struct Area {
    TimeRange range;
    TrackChoice tracks = {};
    std::vector<TrackContents::Plot> plots = {};

    bool operator==(const Area&) const = default;
};

struct AreaAnswer {
    Rows rows;
    /// Takes the timeline to the row of that index. It must leave the area as it is.
    std::function<void(Session&, std::size_t)> follow;
    /// Shown if there are no rows.
    QString emptyText;
};

/// One of the panel's views.
struct AreaQuestion {
    /// On its button, and in a workspace.
    const char* title;
    /// Whether it can have anything to say about such tracks, which are not all.
    bool (*suits)(const Trace&, const Area&);
    /// Runs in the background. `totals` are those of the range, for all tracks.
    AreaAnswer (*answer)(const Shared<Trace>&, const Area&, const RangeTotals& totals, Job&);
};

/// In the order of the buttons.
std::vector<AreaQuestion> areaQuestions(const Trace& trace);

} // namespace wakeline
