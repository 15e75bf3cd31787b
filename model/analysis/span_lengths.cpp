#include "model/analysis/span_lengths.h"

#include "model/base/memory_guard.h"

#include <map>

namespace wakeline {
namespace {

SpanKind kindOfSpansIn(LaneRef lane) {
    return lane.track != nullptr ? lane.track->kind : SpanKind::Sync;
}

} // namespace

std::vector<SpanLengths> lengthsOfSpans(const Trace& trace, TimeRange range, Job& job) {
    struct Entry {
        SpanLengths spans;
        Duration longest = -1;
    };
    std::map<std::pair<SpanKind, NameId>, Entry> ofName;
    const std::vector<LaneRef> lanes = spanLanesOf(trace);
    for (std::size_t place = 0; place < lanes.size(); ++place) {
        const LaneRef ref = lanes[place];
        const Lane& lane = laneOf(trace, ref);
        if (kindOfSpansIn(ref) == SpanKind::Instant)
            continue;
        job.setProgress(place, lanes.size());
        lane.forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
            if (lane[index].tag.activity() != Activity::Busy)
                return;
            job.throwIfCancelled();
            watchMemory();
            Entry& entry = ofName[{spanKindAt(trace, {ref, index}), lane[index].tag.value()}];
            if (!isComplete(trace, {ref, index}, times)) {
                ++entry.spans.incomplete;
                return;
            }
            entry.spans.lengths.push_back(times.length());
            if (times.length() > entry.longest ||
                (times.length() == entry.longest && times.start < entry.spans.slowest)) {
                entry.longest = times.length();
                entry.spans.slowest = times.start;
            }
        });
    }
    std::vector<SpanLengths> all;
    all.reserve(ofName.size());
    for (auto& [key, entry] : ofName) {
        entry.spans.kind = key.first;
        entry.spans.name = trace.strings.names[key.second];
        all.push_back(std::move(entry.spans));
    }
    std::ranges::sort(all, {}, [](const SpanLengths& one) { return std::pair(one.name, one.kind); });
    return all;
}

bool Namesakes::canBeFoundFor(const Trace& trace, IntervalRef span) {
    const LaneRef lane = span.lane;
    const bool isOfTrace = lane.kind == LaneRef::Kind::Spans ||
                           (lane.kind == LaneRef::Kind::Track && lane.owner < trace.spanTracks.size());
    return isOfTrace && kindOfSpansIn(lane) != SpanKind::Instant && isRow(trace, span);
}

Namesakes::Namesakes(const Trace& trace, IntervalRef span, Job& job)
    : kind_(kindOfSpansIn(span.lane)), name_(laneOf(trace, span.lane)[span.index].tag.value()),
      lanes_(spanLanesOf(trace)) {
    std::erase_if(lanes_, [&](LaneRef lane) { return kindOfSpansIn(lane) != kind_; });
    for (std::uint32_t place = 0; place < lanes_.size(); ++place) {
        job.throwIfCancelled();
        watchMemory();
        const Lane& lane = laneOf(trace, lanes_[place]);
        for (std::uint32_t index = 0; index < lane.size(); ++index) {
            if (lane[index].tag.activity() == Activity::Busy && lane[index].tag.value() == name_)
                spans_.push_back({lane[index].event, place, index});
        }
    }
    std::ranges::stable_sort(spans_, {}, &Entry::start);
    requireMemory(spans_.size() * (sizeof(Distribution::Sample) + sizeof(Duration)));
    std::vector<Distribution::Sample> samples;
    samples.reserve(spans_.size());
    for (std::size_t place = 0; place < spans_.size(); ++place) {
        job.throwIfCancelled();
        const IntervalRef one = at(place);
        if (const TimeRange times = laneOf(trace, one.lane).times(trace.events, one.index);
            isComplete(trace, one, times))
            samples.push_back({times.start, times.length(), place});
    }
    distribution_ = Distribution::of(samples);
}

bool Namesakes::includes(const Trace& trace, IntervalRef span) const {
    return canBeFoundFor(trace, span) && kindOfSpansIn(span.lane) == kind_ &&
           laneOf(trace, span.lane)[span.index].tag.value() == name_;
}

std::size_t Namesakes::placeOf(const Trace& trace, IntervalRef span) const {
    const EventId start = laneOf(trace, span.lane)[span.index].event;
    auto place =
        static_cast<std::size_t>(std::ranges::lower_bound(spans_, start, {}, &Entry::start) - spans_.begin());
    while (place + 1 < spans_.size() && at(place) != span) // one event can start several
        ++place;
    return place;
}

} // namespace wakeline
