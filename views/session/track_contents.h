#pragma once

#include "model/filter/chosen_rows.h"
#include "model/trace/series.h"

namespace wakeline {

/// What some tracks show. Background work may keep a copy.
struct TrackContents {
    /// One line of a plot that the user added.
    struct Plot {
        std::string name;
        std::shared_ptr<const Series> series;

        bool operator==(const Plot&) const = default;
    };

    /// The CPUs whose slices, and the threads whose states and spans, are shown.
    TrackSet members = {};
    /// Indexes of the trace's counters, which include the CPUs' frequencies, and of its span tracks.
    std::set<std::uint32_t> counters = {};
    std::set<std::uint32_t> spanTracks = {};
    /// The CPUs whose idle states are shown.
    std::set<std::uint32_t> idleCpus = {};
    std::vector<Plot> plots = {};

    bool operator==(const TrackContents&) const = default;
};

} // namespace wakeline
