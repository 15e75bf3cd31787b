#pragma once

#include "views/timeline/track_list.h"

#include <QString>

namespace wakeline {

/// What a row says of itself, in plain text.
struct TrackCaption {
    QString name;
    /// Dimmer, after the name or, for a series, below it.
    QString detail = {};

    static TrackCaption of(const Trace& trace, const ExtraTracks& extras, TrackId track);
};

/// Text for the plot area of a row that has no bars, or hides some.
QString noteFor(const Trace& trace, const TrackList& tracks, TrackId track);

} // namespace wakeline
