#include "views/timeline/hit_marks.h"

namespace wakeline {

std::vector<int> hitColumns(const Trace& trace, const HitSet& hits, const TimeScale& scale, int spacing) {
    std::vector<int> columns;
    EventRange events = trace.events.within(scale.visible());
    while (const auto hit = hits.firstIn(events)) {
        const Timestamp time = trace.events.time(*hit);
        columns.push_back(static_cast<int>(scale.x(time)));
        events.first = trace.events.firstFrom(std::max(time + 1, scale.time(columns.back() + spacing)));
    }
    return columns;
}

} // namespace wakeline
