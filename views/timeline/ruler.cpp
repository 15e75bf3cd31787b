#include "views/timeline/ruler.h"

#include "views/common/wording.h"

namespace wakeline {
namespace {

/// The least of 1, 2, 5, 10, 20... that is at least `minimum`.
Duration roundStep(Duration minimum) {
    constexpr Duration largest = 1'000'000'000'000'000'000;
    for (Duration power = 1; power < largest; power *= 10) {
        for (const Duration step : {power, 2 * power, 5 * power}) {
            if (step >= minimum)
                return step;
        }
    }
    return largest;
}

QString baseLabel(const Clock& clock, Timestamp time, Duration step) {
    std::string text = clock.time(time);
    if (!clock.countsNanoseconds)
        return qt(text);
    for (Duration rest = step; rest % 10 == 0 && text.back() == '0'; rest /= 10)
        text.pop_back();
    if (text.back() == '.')
        text.pop_back();
    return qt(text) + " s";
}

} // namespace

Ruler::Ruler(const TimeScale& scale, const Clock& clock, double spacing) {
    const Duration step = roundStep(scale.duration(spacing));
    const TimeRange visible = scale.visible();
    Timestamp first = visible.start / step * step;
    if (first < visible.start)
        first += step;
    for (Timestamp time = first; time <= visible.end; time += step)
        ticks.push_back({time, time == first ? baseLabel(clock, time, step)
                                             : '+' + qt(clock.exactDuration(time - first))});
}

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
