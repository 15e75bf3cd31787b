#include "model/reports/event_listing.h"

#include "model/base/memory_guard.h"
#include "model/trace/gap_text.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

namespace wakeline {

EventListing::EventListing(Shared<Trace> trace, std::shared_ptr<CatalogCache> catalog,
                           const std::string& name, const HitSet* hits, Job& job)
    : trace_(std::move(trace)), catalog_(std::move(catalog)) {
    if (!name.empty())
        view_ = share(EventView(catalog_->get(job), name));
    const EventId end = trace_->events.size();
    std::vector<EventId> events;
    for (EventId event = 0; event < end; ++event) {
        if (hits != nullptr && !hits->contains(event) &&
            (event = hits->firstIn({event, end}).value_or(end)) == end)
            break;
        job.throwIfCancelled();
        if (!view_->contains(event))
            continue;
        if (events.size() == events.capacity() && events.size() >= HitSet::blockEvents)
            requireMemory(2 * events.size() * sizeof(EventId));
        events.push_back(event);
    }
    events_ = share(std::move(events));
}

bool EventListing::isFrequency(std::string_view event, std::string_view field) {
    if (event == "cpu_frequency_limits")
        return field == "min_freq" || field == "max_freq" || field == "min" || field == "max";
    return field == "state" && (event == "cpu_frequency" || event == "cpu_frequency_devlib");
}

Rows EventListing::rows() const {
    const auto digits = static_cast<int>(std::to_string(trace_->events.size()).size());
    const auto timeDigits = static_cast<int>(trace_->clock().time(trace_->times.end).size());
    std::vector<ColumnInfo> columns{{"index", ColumnInfo::Integer, "Index", std::max(5, digits)},
                                    {"ts_ns", ColumnInfo::Time, "Time", timeDigits + 1},
                                    {"cpu", ColumnInfo::Integer, "CPU", 4},
                                    {"thread", ColumnInfo::Text, "Thread", 19},
                                    {"flags", ColumnInfo::Text, "Flags", 5, true},
                                    {"instance", ColumnInfo::Text, "Instance", 9},
                                    {"event", ColumnInfo::Text, "Event", 19}};
    for (const ColumnInfo& field : view_->payloadColumns()) {
        columns.push_back(
            {field.name, isFrequency(view_->name(), field.name) ? ColumnInfo::Frequency : field.type,
             view_->name().empty() ? "Details" : "", field.name.ends_with("comm") ? 14 : 9, true});
    }
    const auto makeReader = [self = *this] {
        return [self, reader = std::make_shared<EventReader>(*self.trace_),
                text = std::string()](std::size_t index, std::size_t column) mutable {
            return self.cell(self.at(index), column, *reader, text);
        };
    };
    return {std::move(columns), events_ ? events_->size() : trace_->events.size() + trace_->gaps.size(),
            trace_->clock(), makeReader};
}

Cell EventListing::cell(Content content, std::size_t column, EventReader& reader, std::string& text) const {
    const auto [gap, event] = content;
    const Origin origin = gap != nullptr ? gap->origin : trace_->origin(event);
    switch (column) {
    case Index: return gap != nullptr ? Cell() : Cell::ofInteger(event);
    case Time: return Cell::ofInteger(gap != nullptr ? gap->times.end : trace_->events.time(event));
    case Cpu: return cellOfCpu(origin.cpu);
    case Thread:
        return gap != nullptr ? Cell()
                              : Cell::ofText(text = labelOfThread(*trace_, reader.emitter(event), event));
    case Flags: return gap != nullptr ? Cell() : reader.latencyFlags(event);
    case Instance: return Cell::ofText(trace_->info().buffers[origin.buffer]);
    case Name: return gap != nullptr ? Cell::ofText("(gap)") : reader.column(event, EventColumn::Event);
    default: break;
    }
    if (gap == nullptr)
        return view_->cell(reader, event, column - Details + EventView::firstFieldColumn);
    text = fmt::format("{} since {}", titleOf(*gap), trace_->clock().timeWithUnit(gap->times.start));
    return Cell::ofText(text);
}

EventListing::Content EventListing::at(std::size_t index) const {
    if (events_)
        return {nullptr, (*events_)[index]};
    const std::vector<Gap>& gaps = trace_->gaps;
    const std::size_t above =
        partitionPoint(gaps.size(), [&](std::size_t gap) { return gaps[gap].nextEvent + gap < index; });
    if (above < gaps.size() && gaps[above].nextEvent + above == index)
        return {&gaps[above], 0};
    return {nullptr, static_cast<EventId>(index - above)};
}

std::optional<std::size_t> EventListing::indexOf(EventId event) const {
    if (events_ && !std::ranges::binary_search(*events_, event))
        return std::nullopt;
    return firstIndexFrom(event + 1) - 1;
}

std::size_t EventListing::firstIndexFrom(EventId event) const {
    if (events_)
        return static_cast<std::size_t>(std::ranges::lower_bound(*events_, event) - events_->begin());
    const std::vector<Gap>& gaps = trace_->gaps;
    return event + partitionPoint(gaps.size(), [&](std::size_t gap) { return gaps[gap].nextEvent < event; });
}

std::uint64_t EventListing::write(const Rows& shown, RowSink& sink, Job& job) const {
    if (!events_ && !shown.order)
        return writeRows(ChosenRows(*trace_, {}, job), sink, job);
    requireMemory(shown.count * sizeof(EventId));
    std::vector<EventId> events;
    events.reserve(shown.count);
    for (std::size_t place = 0; place < shown.count; ++place) {
        if (const Content content = at(shown.indexAt(place)); content.gap == nullptr)
            events.push_back(content.event);
    }
    RowsCursor cursor(view_->rows(*trace_, share(std::move(events))));
    return writeRows(cursor, sink, job);
}

} // namespace wakeline
