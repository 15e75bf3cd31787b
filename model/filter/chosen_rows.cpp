#include "model/filter/chosen_rows.h"

#include "model/base/memory_guard.h"
#include "model/filter/event_matcher.h"

#include <unordered_map>

namespace wakeline {
namespace {

/// Leaves out the rows of another cursor that are not on the tracks, or do not pass the filter.
class FilteredCursor final : public TableCursor {
public:
    FilteredCursor(std::unique_ptr<TableCursor> all, const ChosenRows& chosen, const RowFilter& filter)
        : TableCursor(all->columns()), all_(std::move(all)), chosen_(chosen), filter_(filter) {}

    void seek(const RowSeek& seek) override { all_->seek(seek); }
    bool next() override {
        const std::optional<TrackSet>& tracks = chosen_.choice().tracks;
        while (all_->next()) {
            if (const TableRow& row = all_->row(); (!tracks || isOn(*tracks, row)) && filter_.matches(row))
                return true;
        }
        return false;
    }
    const TableRow& row() override { return all_->row(); }
    [[nodiscard]] std::int64_t rowId() const override { return all_->rowId(); }
    [[nodiscard]] double progress() const override { return all_->progress(); }

private:
    [[nodiscard]] bool isOn(const TrackSet& tracks, const TableRow& row) const {
        return tracks.has(row.cpu, row.thread) ||
               (row.process != noProcess &&
                std::ranges::any_of(chosen_.trace().processes[row.process].threads,
                                    [&](ThreadId thread) { return tracks.threads.contains(thread); }));
    }

    std::unique_ptr<TableCursor> all_;
    const ChosenRows& chosen_;
    const RowFilter& filter_;
};

} // namespace

/// Scans the events. A list of the chosen ones costs about one pass over the range, so it makes one once its
/// scans have passed over that many events in vain, as those of a join do.
class ChosenRows::EventCursor final : public TableCursor {
public:
    EventCursor(const ChosenRows& chosen, TimeRange range, Job& job)
        : TableCursor(chosen.columns()), chosen_(chosen), trace_(chosen.trace_), job_(job), range_(range),
          events_(trace_.events.within(range)), ownReader_(trace_),
          lastFromFile_(columns().size() - (columns().back().readsFile ? 1 : 2)) {
        if (chosen.eventFilter_ && !chosen.choice_.filter.empty())
            reader_ = &matcher_.emplace(*chosen.eventFilter_).reader();
        seek({});
    }

    void seek(const RowSeek& seek) override {
        seek_ = seek;
        const EventRange starts = trace_.events.within(seek.starts);
        first_ = std::max({starts.first, events_.first, seek.events.first});
        last_ = std::min({starts.last, events_.last, seek.events.last});
        list_ = listFor(seek.tid);
        if (list_ != nullptr) {
            first_ = static_cast<EventId>(std::ranges::lower_bound(*list_, first_) - list_->begin());
            last_ = static_cast<EventId>(std::ranges::lower_bound(*list_, last_) - list_->begin());
        }
    }

    bool next() override {
        const std::optional<TrackSet>& tracks = chosen_.choice_.tracks;
        while (first_ < last_) {
            job_.throwIfCancelled();
            const EventId at = seek_.isDescending ? --last_ : first_++;
            event_ = list_ != nullptr ? (*list_)[at] : at;
            if (chosen_.view_.contains(event_) && (!seek_.tid || trace_.events.tid(event_) == *seek_.tid) &&
                (!seek_.cpu || trace_.origin(event_).cpu == *seek_.cpu) &&
                (!tracks || tracks->has(trace_.origin(event_).cpu, reader_->emitter(event_))) &&
                (list_ != nullptr || !matcher_ || matcher_->matches(event_)))
                return true;
            ++passedOver_;
        }
        return false;
    }

    [[gnu::flatten]] const TableRow& row() override {
        row_.clear();
        using enum EventColumn;
        const auto at = [this](EventColumn column) { return reader_->column(event_, column); };
        row_.add(at(Index), at(Time), at(Cpu), at(Tid), at(Comm), at(Event), at(Instance));
        // Reading a field takes away the text of the one before.
        for (std::size_t column = EventView::firstFieldColumn, end = columns().size(); column < end; ++column)
            column >= lastFromFile_ ? row_.add(cell(column)) : row_.addCopy(cell(column));
        return row_;
    }
    Cell cell(std::size_t column) override { return chosen_.view_.cell(*reader_, event_, column); }
    [[nodiscard]] std::int64_t rowId() const override { return event_; }
    [[nodiscard]] double progress() const override {
        return static_cast<double>(event_ - events_.first) / events_.size();
    }

private:
    /// Null while plain scanning is the cheaper way.
    const std::vector<EventId>* listFor(std::optional<std::int64_t> tid) {
        const bool isWhole = chosen_.view_.name().empty() && !matcher_;
        if (!chosen_.eventFilter_ || (!rows_ && (passedOver_ <= events_.size() || (isWhole && !tid))))
            return nullptr;
        if (!rows_)
            rows_ = chosen_.eventFilter_->list(chosen_.view_, range_, job_);
        if (tid && rowsOfTid_.empty()) {
            requireMemory(2 * rows_->size() * sizeof(EventId));
            for (const EventId event : *rows_) {
                job_.throwIfCancelled();
                rowsOfTid_[trace_.events.tid(event)].push_back(event);
            }
        }
        return tid ? &rowsOfTid_[*tid] : &*rows_;
    }

    const ChosenRows& chosen_;
    const Trace& trace_;
    Job& job_;
    TimeRange range_;
    EventRange events_;
    std::optional<EventMatcher> matcher_;
    EventReader ownReader_;
    EventReader* reader_ = &ownReader_;
    std::size_t lastFromFile_;
    std::uint64_t passedOver_ = 0;
    std::optional<std::vector<EventId>> rows_;
    std::unordered_map<std::int64_t, std::vector<EventId>> rowsOfTid_;

    RowSeek seek_;
    /// What is left of the pass: places in `list_`, or event ids if that is null.
    const std::vector<EventId>* list_ = nullptr;
    EventId first_ = 0;
    EventId last_ = 0;
    EventId event_ = 0;
    TableRow row_;
};

ChosenRows::ChosenRows(const Trace& trace, RowChoice choice, Job& job, const EventCatalog* catalog,
                       const Catalogs& others)
    : trace_(trace), choice_(std::move(choice)), catalog_(catalog) {
    if (choice_.table != Table::Events) {
        rowFilter_.emplace(choice_.filter, trace, choice_.table, choice_.scope);
        return;
    }
    if (catalog_ == nullptr && choice_.needsCatalog())
        catalog_ = (ownCatalog_ = std::make_unique<const EventCatalog>(trace, job)).get();
    if (catalog_ != nullptr) {
        eventFilter_.emplace(choice_.filter, *catalog_, choice_.scope, others);
        view_ = EventView(*catalog_, choice_.eventName, choice_.range);
        if (choice_.withCommonFields)
            view_.addCommonFields(*catalog_);
    }
}

std::vector<std::string> ChosenRows::doubts() const {
    if (!eventFilter_)
        return doubtsAbout(choice_.filter, trace_, choice_.table);
    std::vector<std::string> doubts = doubtsAbout(choice_.filter, *catalog_);
    if (const auto message =
            view_.name().empty() ? std::nullopt : catalog_->missingEventMessage(view_.name()))
        doubts.push_back(*message);
    return doubts;
}

std::unique_ptr<TableCursor> ChosenRows::open(TimeRange range, Job& job) const {
    if (!rowFilter_)
        return std::make_unique<EventCursor>(*this, range, job);
    const TableDefinition& table = definitionOf(choice_.table);
    std::unique_ptr<TableCursor> all = table.open(table, trace_, range, job);
    if (choice_.filter.empty() && !choice_.tracks)
        return all;
    return std::make_unique<FilteredCursor>(std::move(all), *this, *rowFilter_);
}

} // namespace wakeline
