#pragma once

#include "model/export/export.h"
#include "model/tables/catalog_cache.h"

namespace wakeline {

/// The events as the window lists them: all of them, with each gap just above the first event after it, or
/// else some of them. Indexes are in time order. It never changes, a copy is cheap, and any thread may read
/// it.
class EventListing {
public:
    /// The fields of one kind of event take the place of Details.
    enum Column : std::uint8_t { Index, Time, Cpu, Thread, Flags, Instance, Name, Details };

    /// A gap, or else an event.
    struct Content {
        const Gap* gap = nullptr;
        EventId event = 0;
    };

    /// Everything, at no cost.
    explicit EventListing(Shared<Trace> trace) : trace_(std::move(trace)) {}
    /// The events among `hits` that have that name, and no gaps. Null and empty stand for all.
    EventListing(Shared<Trace> trace, std::shared_ptr<CatalogCache> catalog, const std::string& name,
                 const HitSet* hits, Job& job);

    /// Whether that field of that event is a CPU's frequency, in kHz.
    static bool isFrequency(std::string_view event, std::string_view field);

    [[nodiscard]] const EventView& view() const { return *view_; }
    [[nodiscard]] Rows rows() const;
    [[nodiscard]] Content at(std::size_t index) const;
    /// Absent for an event that is not listed.
    [[nodiscard]] std::optional<std::size_t> indexOf(EventId event) const;
    /// The first row from that event on, or of a gap just before it.
    [[nodiscard]] std::size_t firstIndexFrom(EventId event) const;

    /// Writes the events in the order of `shown`, which came from rows(), with the columns of `wakeline
    /// export`.
    std::uint64_t write(const Rows& shown, RowSink& sink, Job& job) const;

private:
    Cell cell(Content content, std::size_t column, EventReader& reader, std::string& text) const;

    Shared<Trace> trace_;
    /// Keeps alive what the view refers to.
    std::shared_ptr<CatalogCache> catalog_;
    Shared<EventView> view_ = share(EventView());
    /// Null for everything.
    Shared<std::vector<EventId>> events_;
};

} // namespace wakeline
