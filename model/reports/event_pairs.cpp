#include "model/reports/event_pairs.h"

#include "model/base/text.h"
#include "model/filter/event_filter.h"
#include "model/tables/cell_grid.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

#include <numeric>
#include <unordered_map>

namespace wakeline {
namespace {

/// The begin events or the end events, and their keys.
class PairSide {
public:
    PairSide(const EventCatalog& catalog, const std::string& name, std::string_view key)
        : catalog_(catalog), view_(catalog, name) {
        if (const auto message = catalog.missingEventMessage(name))
            throw Error(*message);
        for (key = trimmed(key); !key.empty();)
            columns_.push_back(view_.requireField(trimmed(takeUntil(key, ','))));
    }

    void read(const EventFilter& filter, Job& job) {
        events_ = share(inStage(job, 0.2, [&] { return filter.list(view_, {}, job); }));
        grid_.emplace(view_.rows(catalog_.trace(), events_), columns_, job);
    }

    [[nodiscard]] std::size_t keyWidth() const { return columns_.size(); }
    [[nodiscard]] const std::vector<EventId>& events() const { return *events_; }
    /// Absent if one of its values is empty: what is unknown matches nothing.
    [[nodiscard]] std::optional<std::string> key(std::size_t row, char separator) const {
        std::string text;
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            const Cell cell = grid_->at(row, column);
            if (cell.isEmpty())
                return std::nullopt;
            text.append(column == 0 ? 0 : 1, separator).append(cell.toString());
        }
        return text;
    }

private:
    const EventCatalog& catalog_;
    EventView view_;
    std::vector<std::size_t> columns_;
    Shared<std::vector<EventId>> events_;
    std::optional<CellGrid> grid_;
};

/// For each begin, its end or `noEvent`.
std::vector<EventId> matchPairSides(const PairSide& begins, const PairSide& ends, const Job& job) {
    std::vector<EventId> endOfBegin(begins.events().size(), noEvent);
    std::unordered_map<std::string, std::size_t> open;
    std::size_t begin = 0;
    for (std::size_t end = 0; end < ends.events().size(); ++end) {
        // An event that is both closes one pair before it opens the next.
        for (; begin < endOfBegin.size() && begins.events()[begin] < ends.events()[end]; ++begin) {
            job.throwIfCancelled();
            if (auto key = begins.key(begin, '\0'))
                open[std::move(*key)] = begin;
        }
        job.throwIfCancelled();
        const auto key = ends.key(end, '\0');
        if (const auto found = key ? open.find(*key) : open.end(); found != open.end()) {
            endOfBegin[found->second] = ends.events()[end];
            open.erase(found);
        }
    }
    return endOfBegin;
}

GapSet gapsOfPairedBuffers(const Trace& trace, const PairSide& begins, const PairSide& ends) {
    if (trace.gaps.empty())
        return {};
    std::vector<bool> isUsed(trace.info().buffers.size());
    for (const PairSide* side : {&begins, &ends}) {
        for (const EventId event : side->events())
            isUsed[trace.origin(event).buffer] = true;
    }
    std::vector<TimeRange> gaps;
    for (const Gap& gap : trace.gaps) {
        if (isUsed[gap.origin.buffer])
            gaps.push_back(gap.times);
    }
    return GapSet(std::move(gaps));
}

void layOutPairs(const Trace& trace, EventPairs& result, const Job& job) {
    std::vector<Lane>& lanes = result.track.lanes;
    std::vector<EventId> freeFrom;
    for (const EventPair& pair : result.pairs) {
        job.throwIfCancelled();
        const auto free = std::ranges::find_if(freeFrom, [&](EventId from) { return from <= pair.begin; });
        const auto depth = static_cast<std::size_t>(free - freeFrom.begin());
        if (depth == EventPairs::mostLanes) {
            ++result.undrawn;
            continue;
        }
        if (depth == lanes.size()) {
            lanes.emplace_back();
            freeFrom.emplace_back();
        }
        lanes[depth].steps().append(result.memory, {pair.begin, Tag(Activity::Busy, noName)});
        lanes[depth].steps().append(result.memory, {pair.end, Tag().doubtingPrevious(!pair.complete)});
        freeFrom[depth] = pair.end;
    }
    for (Lane& lane : lanes)
        lane.summarize(trace.events, result.memory);
}

} // namespace

EventPairs pairEvents(const EventCatalog& catalog, const PairRequest& request, Job& job) {
    const Trace& trace = catalog.trace();
    PairSide begins(catalog, request.beginEvent, request.beginKey);
    PairSide ends(catalog, request.endEvent, request.endKey.empty() ? request.beginKey : request.endKey);
    if (begins.keyWidth() != ends.keyWidth()) {
        throw Error(fmt::format("The begin event's key has {}, but the end event's has {}.",
                                counted(begins.keyWidth(), "field"), ends.keyWidth()));
    }
    inStage(job, 0.4, [&] { begins.read({request.filter, catalog, request.scope}, job); });
    inStage(job, 0.7, [&] { ends.read({"", catalog}, job); });

    EventPairs result;
    const GapSet gaps = gapsOfPairedBuffers(trace, begins, ends);
    const std::vector<EventId> endOfBegin = matchPairSides(begins, ends, job);
    for (std::size_t row = 0; row < endOfBegin.size(); ++row) {
        if (endOfBegin[row] == noEvent)
            continue;
        job.throwIfCancelled();
        const EventId begin = begins.events()[row];
        const TimeRange times{trace.events.time(begin), trace.events.time(endOfBegin[row])};
        result.pairs.push_back({begin, endOfBegin[row], times.length(), begins.key(row, ' ').value_or(""),
                                !gaps.overlaps(times) && !trace.scheduleGaps.overlaps(times)});
    }
    result.unmatchedBegins = begins.events().size() - result.pairs.size();
    result.unmatchedEnds = ends.events().size() - result.pairs.size();
    result.track.kind = SpanKind::Pair;
    result.track.nests = false;
    result.track.title = fmt::format("{} to {}", request.beginEvent, request.endEvent);
    layOutPairs(trace, result, job);
    return result;
}

Rows pairRows(const Shared<Trace>& trace, const Shared<EventPairs>& result) {
    const auto fill = [trace, result](std::size_t index, TableRow& row) {
        const EventPair& pair = result->pairs[index];
        row.add(pair.duration, nameOfThread(*trace, trace->emitter(pair.begin), pair.begin),
                cellOfTid(trace->events.tid(pair.begin)), trace->events.time(pair.begin), pair.complete,
                pair.key);
    };
    Rows rows = Rows::of({{"dur_ns", ColumnInfo::Duration, "Took"},
                          {"comm", ColumnInfo::Text, "Begun by"},
                          {"tid", ColumnInfo::Integer, "Tid"},
                          {"ts_ns", ColumnInfo::Time, "Start"},
                          {"complete", ColumnInfo::Integer, "Complete"},
                          {"key", ColumnInfo::Text, "Key"}},
                         result->pairs.size(), trace->clock(), fill);
    std::vector<std::uint32_t> order(rows.count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t index) {
        return std::pair(result->pairs[index].complete, result->pairs[index].duration);
    });
    rows.order = share(std::move(order));
    return rows;
}

} // namespace wakeline
