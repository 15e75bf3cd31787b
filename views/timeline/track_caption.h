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

/// What a series counts, where that is known.
enum class Unit : std::uint8_t { None, Kilohertz };
Unit unitOf(const Trace& trace, TrackId track);
/// With every digit.
std::string sampleText(const Series& series, std::size_t index, Unit unit);

/// Text for the plot area of a row that has no bars, or hides some.
QString noteFor(const Trace& trace, const TrackList& tracks, TrackId track);

} // namespace wakeline
