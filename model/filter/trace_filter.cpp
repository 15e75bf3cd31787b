#include "model/filter/trace_filter.h"

#include "model/filter/block_hits.h"
#include "model/filter/filter.h"

namespace wakeline {

TraceFilter::TraceFilter(std::string text, SearchScope scope, std::shared_ptr<const Trace> trace,
                         std::shared_ptr<CatalogCache> catalog, Job& job)
    : text_(std::move(text)), scope_(scope), trace_(std::move(trace)), catalog_(std::move(catalog)),
      words_(bareWordsOf(text_)), hits_(std::make_shared<HitSet>(trace_->events.size())) {
    // Words need no catalog, which spares the first search of a large trace a scan.
    for (const Table table : words_ ? std::vector{Table::Slices, Table::Waits, Table::Spans, Table::States}
                                    : tablesForFilter(text_, catalog_->get(job))) {
        if (table == Table::Events)
            events_.emplace(text_, catalog_->get(job), scope_);
        else
            rows_.emplace(table, RowFilter(text_, *trace_, table, scope_));
    }
    if (!fits(Table::Events) && !fits(Table::Slices) && !fits(Table::Waits) && !fits(Table::Spans) &&
        !fits(Table::States))
        throw FilterError("Only the " + std::string(nameOf(rows_.begin()->first)) +
                              " table has these columns. Ask the SQL panel.",
                          0, text_.size());
    if (!words_)
        warnings_ = events_ ? doubtsAbout(text_, catalog_->get(job))
                            : doubtsAbout(text_, *trace_, rows_.begin()->first);
}

const RowFilter* TraceFilter::rows(Table table) const {
    const auto found = rows_.find(table);
    return found == rows_.end() ? nullptr : &found->second;
}

std::vector<LaneRef> TraceFilter::lanesWithRows() const {
    std::vector<LaneRef> lanes = fits(Table::Spans) ? spanLanesOf(*trace_) : std::vector<LaneRef>();
    for (ThreadId thread = 0; (fits(Table::States) || fits(Table::Waits)) && thread < trace_->threads.size();
         ++thread)
        lanes.push_back(LaneRef::states(thread));
    for (std::uint32_t cpu = 0; fits(Table::Slices) && cpu < trace_->cpus.size(); ++cpu)
        lanes.push_back(LaneRef::slices(cpu));
    return lanes;
}

void TraceFilter::findAll(Job& job) const {
    if (words_)
        return search(*trace_, *words_, scope_, *hits_, job);
    if (events_)
        return events_->findAll(*hits_, job);
    const std::vector<LaneRef> lanes = lanesWithRows();
    parallelFor(job, hits_->blockCount(), [&](std::size_t block, unsigned) {
        BlockHits found(*trace_, block);
        for (const LaneRef ref : lanes)
            found.scan(laneOf(*trace_, ref), [&](std::size_t index) { return keeps({ref, index}); });
        found.publish(*hits_);
        job.setProgress(block + 1, hits_->blockCount());
    });
}

bool TraceFilter::keeps(IntervalRef ref) const {
    const Table table = ref.lane.holdsSpans()                    ? Table::Spans
                        : ref.lane.kind == LaneRef::Kind::Slices ? Table::Slices
                                                                 : Table::States;
    if (const RowFilter* waits = table == Table::States ? rows(Table::Waits) : nullptr;
        waits != nullptr && waits->matches(ref))
        return true;
    const RowFilter* filter = rows(table);
    if (filter != nullptr && filter->matches(ref))
        return true;
    // Words also find what is in an event's text, which a row does not have.
    return (words_ || (filter == nullptr && events_)) && isRow(*trace_, ref) &&
           hits_->contains(laneOf(*trace_, ref.lane)[ref.index].event) && (!words_ || table == Table::Spans);
}

std::vector<TimeRange> TraceFilter::timesKept(LaneRef lane, const Job& job) const {
    const Lane& intervals = laneOf(*trace_, lane);
    std::vector<TimeRange> kept;
    for (std::size_t index = 0; index < intervals.size(); ++index) {
        job.throwIfCancelled();
        if (!keeps({lane, index}))
            continue;
        if (const TimeRange times = intervals.times(trace_->events, index);
            kept.empty() || kept.back().end < times.start)
            kept.push_back(times);
        else
            kept.back().end = times.end;
    }
    return kept;
}

std::optional<IntervalRef> TraceFilter::rowStartedBy(EventId event) const {
    for (const LaneRef ref : fits(Table::Events) ? std::vector<LaneRef>() : lanesWithRows()) {
        const Lane& lane = laneOf(*trace_, ref);
        for (std::size_t index = lane.firstEndingFrom(event);
             index < lane.size() && lane[index].event <= event; ++index) {
            if (lane[index].event == event && keeps({ref, index}))
                return IntervalRef{ref, index};
        }
    }
    return std::nullopt;
}

} // namespace wakeline
