#pragma once

#include "model/filter/search.h"
#include "model/tables/event_catalog.h"

namespace wakeline {

/// In `field` and `splitBy`, an event's own field wins over the column of the same name, such as `cpu`.
struct PlotRequest {
    std::string eventName;
    std::string field;
    std::string filter = {};
    /// One series for each value of this field; empty for a single series.
    std::string splitBy = {};
    /// Of the filter's bare words.
    SearchScope scope = {};

    bool operator==(const PlotRequest&) const = default;
};

struct FieldPlot {
    static constexpr std::size_t mostSeries = 256;

    struct Line {
        /// Such as `util` or `util, cpu 2`.
        std::string name;
        Series series;
    };

    /// Summarized, none empty, in the order of the values that they are split by.
    std::vector<Line> lines;
    /// Sentences on what was left out, or why there is nothing to plot; often empty.
    std::string note;
};

/// Throws FilterError, or Error for an event or a field that the trace lacks.
FieldPlot plotField(const EventCatalog& catalog, const PlotRequest& request, Job& job);

} // namespace wakeline
