#include "model/filter/machine_rows.h"

namespace wakeline {
namespace {

/// Merges one cursor of each machine.
class MachinesCursor final : public TableCursor {
public:
    MachinesCursor(const MachineRows& rows, TimeRange range, Job& job)
        : TableCursor(rows.columns()), isInTimeOrder_(definitionOf(rows.choice().table).isInTimeOrder) {
        for (const ChosenRows& chosen : rows.parts()) {
            Part& part = parts_.emplace_back(Part{chosen.open(range, job)});
            for (const ColumnInfo& column : columns())
                part.places.push_back(findColumn(chosen.columns(), column.name));
        }
        timeColumn_ = findColumn(columns(), "ts_ns").value_or(0);
    }

    void seek(const RowSeek& seek) override {
        for (std::size_t machine = 0; machine < parts_.size(); ++machine) {
            RowSeek own = seek;
            own.events = seek.eventsOfMachine.empty() ? seek.events : seek.eventsOfMachine[machine];
            parts_[machine].cursor->seek(own);
        }
        isDescending_ = seek.isDescending;
        current_ = nullptr;
    }

    bool next() override {
        for (Part& part : current_ == nullptr ? std::span(parts_) : std::span(current_, 1)) {
            part.hasRow = part.cursor->next();
            if (part.hasRow && isInTimeOrder_)
                part.time = part.cursor->cell(timeColumn_).integer * (isDescending_ ? -1 : 1);
        }
        Part* first = &*std::ranges::min_element(
            parts_, {}, [](const Part& part) { return std::pair(!part.hasRow, part.time); });
        current_ = first;
        return first->hasRow;
    }

    const TableRow& row() override {
        const TableRow& own = current_->cursor->row();
        row_.clear();
        for (const std::optional<std::size_t> place : current_->places)
            row_.add(place ? own.cells[*place] : Cell());
        return row_;
    }
    Cell cell(std::size_t column) override {
        const std::optional<std::size_t> place = current_->places[column];
        return place ? current_->cursor->cell(*place) : Cell();
    }
    [[nodiscard]] std::int64_t rowId() const override {
        const auto own = static_cast<std::uint64_t>(current_->cursor->rowId());
        return static_cast<std::int64_t>(own * parts_.size() +
                                         static_cast<std::size_t>(current_ - parts_.data()));
    }
    [[nodiscard]] double progress() const override {
        double sum = 0;
        for (const Part& part : parts_)
            sum += part.hasRow ? part.cursor->progress() : 1;
        return sum / static_cast<double>(parts_.size());
    }

private:
    struct Part {
        std::unique_ptr<TableCursor> cursor;
        /// Where it has each column of the whole, if at all.
        std::vector<std::optional<std::size_t>> places = {};
        bool hasRow = false;
        /// Of its row, negated if the pass descends.
        Timestamp time = 0;
    };

    std::vector<Part> parts_;
    bool isInTimeOrder_;
    std::size_t timeColumn_ = 0;
    bool isDescending_ = false;
    /// Null before the first row.
    Part* current_ = nullptr;
    TableRow row_;
};

/// Takes the next events in merged order off `left`, at most `step` of each machine. Returns their number.
std::size_t skipInOrder(std::span<const ChosenRows> machines, EventsOfMachines& left, EventId step) {
    const auto rank = [&](std::size_t machine, std::size_t ahead) {
        const EventId event = left[machine].first + static_cast<EventId>(ahead);
        return std::tuple(machines[machine].trace().events.time(event), machine, event);
    };
    std::tuple end(std::numeric_limits<Timestamp>::max(), machines.size(), noEvent);
    for (std::size_t at = 0; at < left.size(); ++at)
        end = left[at].size() > step ? std::min(end, rank(at, step)) : end;
    std::size_t skipped = 0;
    for (std::size_t at = 0; at < left.size(); ++at) {
        const std::size_t count =
            partitionPoint(left[at].size(), [&](std::size_t ahead) { return rank(at, ahead) < end; });
        left[at].first += static_cast<EventId>(count);
        skipped += count;
    }
    return skipped;
}

} // namespace

MachineRows::MachineRows(const Catalogs& catalogs, const RowChoice& choice, Job& job,
                         const TracksOf& tracksOf) {
    for (const EventCatalog* catalog : catalogs)
        add(catalog->trace(), choice, catalogs, tracksOf, job);
}

MachineRows::MachineRows(const CatalogCaches& caches, const RowChoice& choice, Job& job,
                         const TracksOf& tracksOf) {
    const Catalogs catalogs =
        choice.needsCatalog() ? inStage(job, 0.1, [&] { return caches.get(job); }) : Catalogs();
    for (const std::shared_ptr<CatalogCache>& cache : caches)
        add(cache->trace(), choice, catalogs, tracksOf, job);
}

void MachineRows::add(const Trace& trace, RowChoice choice, const Catalogs& catalogs,
                      const TracksOf& tracksOf, Job& job) {
    if (tracksOf)
        choice.tracks = tracksOf(trace);
    const EventCatalog* catalog = catalogs.empty() ? nullptr : catalogs[parts_.size()];
    const std::vector<ColumnInfo>& own =
        parts_.emplace_back(trace, std::move(choice), job, catalog, catalogs).columns();
    if (parts_.size() == 1) {
        columns_ = own;
        return;
    }
    // An event's own fields go before `machine`, and the common ones after it.
    bool isCommon = false;
    for (const ColumnInfo& column : own) {
        isCommon = isCommon || column.name == machineColumn;
        if (const auto known = findColumn(columns_, column.name); !known)
            columns_.insert(isCommon ? columns_.end()
                                     : std::ranges::find(columns_, machineColumn, &ColumnInfo::name),
                            column);
        else if (columns_[*known].kind != column.kind)
            columns_[*known].kind = FieldKind::Unknown;
    }
}

std::vector<std::string> MachineRows::doubts() const {
    std::optional<std::vector<std::string>> shared;
    for (const ChosenRows& part : parts_) {
        try {
            const std::vector<std::string> own = part.doubts();
            // They may end in different suggestions.
            const auto isNotOwn = [&](std::string_view doubt) {
                doubt = doubt.substr(0, doubt.find(" Did you mean"));
                return std::ranges::none_of(own,
                                            [&](const std::string& one) { return one.starts_with(doubt); });
            };
            if (shared)
                std::erase_if(*shared, isNotOwn);
            else
                shared = own;
        } catch (const FilterError&) {
            continue; // it names a field that only other machines have
        }
    }
    return shared.value_or(std::vector<std::string>());
}

std::vector<EventsOfMachines> cutIntoPieces(std::span<const ChosenRows> machines, std::size_t size) {
    EventsOfMachines left;
    for (const ChosenRows& machine : machines)
        left.push_back(machine.trace().events.within(machine.choice().range));
    std::vector<EventsOfMachines> pieces;
    const auto step = static_cast<EventId>(std::max<std::size_t>(1, size / machines.size()));
    while (std::ranges::any_of(left, [](EventRange events) { return events.size() != 0; })) {
        EventsOfMachines& piece = pieces.emplace_back(left);
        for (std::size_t taken = 0, more = 1; taken < size && more != 0; taken += more)
            more = skipInOrder(machines, left, step);
        for (std::size_t at = 0; at < left.size(); ++at)
            piece[at].last = left[at].first;
    }
    return pieces;
}

std::unique_ptr<TableCursor> MachineRows::open(TimeRange range, Job& job) const {
    if (parts_.size() == 1)
        return parts_.front().open(range, job);
    return std::make_unique<MachinesCursor>(*this, range, job);
}

} // namespace wakeline
