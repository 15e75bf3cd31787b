#pragma once

#include "model/source/markers.h"
#include "model/tables/event_catalog.h"
#include "model/tables/table.h"
#include "model/tables/type_names.h"

namespace wakeline {

/// Where a field of some name lies in each type of event.
class EventField {
public:
    /// Of all events or, given `eventName`, of those that go by it.
    EventField(const EventCatalog& catalog, std::string name, std::string_view eventName = {});

    [[nodiscard]] const std::string& name() const { return name_; }
    /// False if no event of that place in EventCatalog::types() has the field.
    [[nodiscard]] bool mayBeIn(std::size_t typeIndex) const {
        return places_[typeIndex].index != absent || places_[typeIndex].mayBeInjected || isCommon_;
    }
    /// Whether some event has it, and it is a number in all of the first that do. It reads the file.
    [[nodiscard]] bool holdsNumbers() const;

private:
    friend class EventReader;
    static constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();
    struct Place {
        std::uint32_t index = absent;
        bool mayBeInjected = false;
    };

    const EventCatalog* catalog_;
    std::string name_;
    std::string eventName_;
    bool isCommon_;
    std::vector<Place> places_;
};

/// Reads the cells of events, quickest in time order. Each thread needs its own. A cell's text is valid until
/// the next call. Whatever reads the file throws Error if the record is gone.
class EventReader {
public:
    explicit EventReader(const Trace& trace) : trace_(trace), typeNames_(*trace.source) {}

    /// Only Details reads the file.
    Cell column(EventId event, EventColumn which);
    /// Absent if the event has no such field.
    std::optional<Cell> field(EventId event, const EventField& wanted);
    /// Such as `d.h2.`; it reads the file.
    Cell latencyFlags(EventId event);
    /// Trace::emitter(), but quicker.
    ThreadId emitter(EventId event);

private:
    RecordReader& records();
    Cell details(EventId event);
    std::optional<Cell> injectedField(EventId event, const EventField& wanted);
    std::optional<Cell> recordedField(EventId event, const EventField& wanted, std::size_t index);

    const Trace& trace_;
    const SourceInfo& info_ = trace_.info();
    std::unique_ptr<RecordReader> records_;
    TypeNames typeNames_;
    std::string text_;
    std::array<ThreadId, 1024> recentThreads_{};

    /// Several fields of one event are often read in turn.
    EventId addressEvent_ = noEvent;
    RecordAddress address_;
    EventId fieldsEvent_ = noEvent;
    std::vector<FieldValue> fields_;
    EventId messageEvent_ = noEvent;
    std::string message_;
    /// Its fields are sorted by name if they are many.
    std::optional<InjectedEvent> injected_;
};

// These two are inline for the sake of exports, which call them for every cell.

inline ThreadId EventReader::emitter(EventId event) {
    const Tid tid = trace_.events.tid(event);
    ThreadId& recent = recentThreads_[static_cast<std::uint32_t>(tid) % recentThreads_.size()];
    const Thread* thread = recent == noThread ? nullptr : &trace_.threads[recent];
    if (thread == nullptr || thread->tid != tid || event < thread->firstEvent || event >= thread->lastEvent)
        recent = trace_.emitter(event);
    return recent;
}

inline Cell EventReader::column(EventId event, EventColumn which) {
    const EventTable& events = trace_.events;
    switch (which) {
    case EventColumn::Index: return Cell::ofInteger(event);
    case EventColumn::Time: return Cell::ofInteger(events.time(event));
    case EventColumn::Cpu: return cellOfCpu(info_.origins[events.origin(event)].cpu);
    case EventColumn::Tid: return cellOfTid(events.tid(event));
    case EventColumn::Comm: return Cell::ofText(trace_.threadName(emitter(event), event));
    case EventColumn::Event: return Cell::ofText(typeNames_[events.type(event)]);
    case EventColumn::Instance:
        return Cell::ofText(info_.buffers[info_.origins[events.origin(event)].buffer]);
    case EventColumn::Machine: return cellOfMachine(trace_);
    case EventColumn::Details: break;
    }
    return details(event);
}

} // namespace wakeline
