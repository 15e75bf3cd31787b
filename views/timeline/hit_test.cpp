#include "views/timeline/hit_test.h"

#include "views/timeline/track_caption.h"

namespace wakeline {
namespace {

/// In logical pixels: how far the pointer may miss something narrow, and how far down a wakeup mark reaches.
constexpr double reach = 3;
constexpr int wakeupMarkHeight = 6;

std::optional<IntervalRef> intervalNear(const Trace& trace, LaneRef ref, Timestamp time, TimeRange near) {
    const Lane& lane = laneOf(trace, ref);
    const EventId after = trace.events.firstFrom(time + 1);
    const std::size_t exact = after == 0 ? lane.size() : lane.intervalAt(after - 1).value_or(lane.size());
    const bool isExact = exact < lane.size() && lane.times(trace.events, exact).contains(time);
    const bool isWide = isExact && lane.times(trace.events, exact).length() >= near.length() / 4;
    if (isWide && lane[exact].tag.activity() != Activity::None)
        return IntervalRef{ref, exact};
    // Among narrow intervals, take the longest: it gave the pixel its colour.
    if (const auto longest = lane.longestWithin(trace.events, near))
        return IntervalRef{ref, *longest};
    if (isExact && ref.kind == LaneRef::Kind::States && isRow(trace, {ref, exact}))
        return IntervalRef{ref, exact};
    return std::nullopt;
}

std::optional<EventId> wakeupWithin(const Trace& trace, ThreadId thread, EventRange events) {
    const Column<EventId>& wakeups = trace.threads[thread].wakeups;
    const std::size_t first = wakeups.countWhile([&](EventId event) { return event < events.first; });
    const bool isAlone = wakeups.countWhile([&](EventId event) { return event < events.last; }) == first + 1;
    return isAlone ? std::optional(wakeups[first]) : std::nullopt;
}

std::optional<EventId> eventOnCpu(const Trace& trace, std::uint32_t cpu, EventRange events) {
    constexpr EventId mostScanned = 100000;
    for (EventId offset = 0; offset < std::min(events.size(), mostScanned); ++offset) {
        if (trace.origin(events.first + offset).cpu == cpu)
            return events.first + offset;
    }
    return std::nullopt;
}

} // namespace

std::optional<IntervalRef> intervalAcrossTracks(const Trace& trace, const TrackList& tracks,
                                                std::optional<IntervalRef> from, int direction,
                                                TimeRange visible) {
    std::vector<LaneRef> lanes;
    for (const TrackRow& row : tracks.rows()) {
        for (int y = 0; y < row.height; y += tracks.metrics().span) {
            if (const auto lane = tracks.laneAt(row, y); lane && (lanes.empty() || lanes.back() != *lane))
                lanes.push_back(*lane);
        }
    }
    auto at =
        from ? static_cast<std::size_t>(std::ranges::find(lanes, from->lane) - lanes.begin()) : lanes.size();
    // Going back from 0 wraps around, which also ends the loop.
    for (at = at == lanes.size() ? 0 : at + static_cast<std::size_t>(direction); at < lanes.size();
         at += static_cast<std::size_t>(direction)) {
        for (const TimeRange range : {from ? intervalOf(trace, *from).times : visible, visible}) {
            if (const auto index = laneOf(trace, lanes[at]).longestWithin(trace.events, range))
                return IntervalRef{lanes[at], *index};
        }
    }
    return std::nullopt;
}

Pointed Pointed::at(const Trace& trace, const TimelineLayout& layout, QPointF point) {
    Pointed pointed;
    const int y = static_cast<int>(point.y());
    const auto placed = layout.rowAt(y);
    const auto lane = placed ? layout.tracks.laneAt(placed->row, y - placed->y) : std::nullopt;
    if (!placed || point.x() < layout.labelWidth)
        return pointed;
    const Timestamp time = layout.timeAt(point.x());
    const TimeRange near{layout.timeAt(point.x() - reach), layout.timeAt(point.x() + reach)};
    if (const Series* series =
            placed->row.id.isSeries() ? layout.tracks.extras().series(placed->row.id) : nullptr) {
        // A migration is a moment. Any other sample holds until the next.
        const bool isMoment = placed->row.id.kind == TrackId::Kind::Migrations;
        const std::size_t count =
            series->countBefore(trace.events.firstFrom((isMoment ? near.end : time) + 1));
        if (count != 0 && (!isMoment || near.contains(trace.events.time(series->event(count - 1))))) {
            pointed.event = series->event(count - 1);
            pointed.value = !isMoment ? sampleText(*series, count - 1, unitOf(trace, placed->row.id))
                            : series->value(count - 1) > 0 ? "a thread arrives"
                                                           : "a thread leaves";
        }
    }
    if (!lane)
        return pointed;
    pointed.interval = intervalNear(trace, *lane, time, near);
    if (lane->kind == LaneRef::Kind::States && y - placed->y < wakeupMarkHeight)
        pointed.event = wakeupWithin(trace, lane->owner, trace.events.within(near));
    if (lane->kind != LaneRef::Kind::Slices)
        return pointed;
    if (laneOf(trace, *lane).empty())
        pointed.event = eventOnCpu(trace, lane->owner, trace.events.within(near));
    if (!trace.cpus[lane->owner].gaps.within({time, time}).empty()) {
        const auto gap = std::ranges::find_if(trace.gaps, [&](const Gap& one) {
            return one.origin.cpu == lane->owner && one.times.contains(time);
        });
        pointed.gap = gap == trace.gaps.end() ? nullptr : &*gap;
    }
    return pointed;
}

} // namespace wakeline
