#include "model/tables/event_catalog.h"

#include "model/analysis/totals.h"
#include "model/base/similar_names.h"
#include "model/source/markers.h"
#include "model/tables/latency_flags.h"
#include "model/trace/event_pieces.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace wakeline {
namespace {

/// Names in order of appearance, each once.
class NameUnion {
public:
    void add(std::span<const std::string> names) {
        for (const std::string& name : names) {
            if (seen_.insert(name).second)
                names_.push_back(name);
        }
    }
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    std::set<std::string> seen_;
    std::vector<std::string> names_;
};

/// Numbers lists of names in order of appearance.
struct ShapeNumbers {
    std::uint32_t numberOf(const std::vector<std::string>& shape) {
        const auto [entry, isNew] = numbers.try_emplace(shape, static_cast<std::uint32_t>(shapes.size()));
        if (isNew)
            shapes.push_back(shape);
        return entry->second;
    }

    std::map<std::vector<std::string>, std::uint32_t> numbers;
    std::vector<std::vector<std::string>> shapes;
};

/// Most markers are spans and counters, which the load has understood. They need not be read again.
std::vector<bool> understoodMarkers(const Trace& trace, const Job& job) {
    std::vector<bool> isUnderstood(trace.events.size());
    const auto addLanes = [&](const std::vector<Lane>& lanes) {
        for (const Lane& lane : lanes) {
            job.throwIfCancelled();
            for (std::size_t index = 0; index < lane.size(); ++index) {
                if (lane[index].tag.activity() != Activity::Busy)
                    continue;
                isUnderstood[lane[index].event] = true;
                if (!lane.isDoubtful(index))
                    isUnderstood[lane[index + 1].event] = true;
            }
        }
    };
    for (const Thread& thread : trace.threads)
        addLanes(thread.spans);
    for (const SpanTrack& track : trace.spanTracks) {
        if (track.kind == SpanKind::Async)
            addLanes(track.lanes);
    }
    for (const Counter& counter : trace.counters) {
        for (std::size_t index = 0; counter.pid != unknownTid && index < counter.series.size(); ++index)
            isUnderstood[counter.series.event(index)] = true;
    }
    return isUnderstood;
}

} // namespace

EventCatalog::EventCatalog(const Trace& trace, Job& job) : trace_(trace) {
    const std::vector<std::uint64_t> typeCounts = findTypes(job);
    if (std::ranges::any_of(types_, &Type::carriesMessage))
        findInjections(job);
    listNames(typeCounts);
}

std::vector<std::uint64_t> EventCatalog::findTypes(Job& job) {
    std::vector<std::uint64_t> typeCounts;
    const TraceSource& source = *trace_.source;
    for (const auto& [id, count] : countEventTypes(trace_, {0, trace_.events.size()}, job)) {
        indexOfType_.resize(std::size_t{id} + 1);
        indexOfType_[id] = static_cast<TypeId>(types_.size());
        types_.push_back({id, source.typeName(id), source.fieldNames(id), source.carriesMessage(id)});
        typeCounts.push_back(count);
    }
    return typeCounts;
}

void EventCatalog::findInjections(Job& job) {
    struct Found {
        ShapeNumbers shapes;
        std::vector<Injection> injections;
    };
    const std::vector<bool> isUnderstood = understoodMarkers(trace_, job);
    const EventPieces pieces({0, trace_.events.size()});
    std::vector<Found> foundInPiece(pieces.count());
    std::vector<std::unique_ptr<RecordReader>> readers(job.threads());
    parallelFor(job, pieces.count(), [&](std::size_t piece, unsigned worker) {
        if (!readers[worker])
            readers[worker] = trace_.source->makeReader();
        Found& found = foundInPiece[piece];
        Shape shape;
        const EventRange events = pieces[piece];
        for (EventId event = events.first; event < events.last; ++event) {
            const Type& type = types_[typeIndex(event)];
            if (!type.carriesMessage || isUnderstood[event])
                continue;
            const std::string message = readers[worker]->message(trace_.events.address(event));
            const auto injected = InjectedEvent::parse(message);
            if (!injected || injected->name == type.name)
                continue;
            shape.assign(1, injected->name.empty() ? type.name : std::string(injected->name));
            for (const auto& field : injected->fields)
                shape.emplace_back(field.first);
            found.injections.push_back({event, found.shapes.numberOf(shape)});
        }
        job.setProgress(pieces.progressAfter(piece));
    });

    ShapeNumbers all;
    for (Found& found : foundInPiece) {
        std::vector<std::uint32_t> numbers;
        for (const Shape& shape : found.shapes.shapes)
            numbers.push_back(all.numberOf(shape));
        for (const Injection injection : found.injections)
            injections_.push_back({injection.event, numbers[injection.shape]});
        found = {};
    }
    shapes_ = std::move(all.shapes);
}

void EventCatalog::listNames(const std::vector<std::uint64_t>& typeCounts) {
    struct Entry {
        std::uint64_t count = 0;
        NameUnion fields;
        bool isInjected = false;
        bool isRecorded = false;
    };
    std::map<std::string, Entry> entries;
    for (std::size_t index = 0; index < types_.size(); ++index) {
        Entry& entry = entries[types_[index].name];
        entry.count += typeCounts[index];
        entry.isRecorded = true;
        entry.fields.add(types_[index].fields);
    }
    // Markers with no name of their own go by that of their type, which has counted them.
    std::set<std::string_view> namesOfMessages;
    for (const Type& type : types_) {
        if (type.carriesMessage)
            namesOfMessages.insert(type.name);
    }
    std::vector<std::uint64_t> shapeCounts(shapes_.size());
    for (const Injection injection : injections_)
        ++shapeCounts[injection.shape];
    for (std::size_t index = 0; index < shapes_.size(); ++index) {
        Entry& entry = entries[shapes_[index].front()];
        entry.count += namesOfMessages.contains(shapes_[index].front()) ? 0 : shapeCounts[index];
        entry.fields.add(std::span(shapes_[index]).subspan(1));
        entry.isInjected = true;
    }
    std::set<std::string> fields;
    for (const auto& [name, entry] : entries) {
        names_.push_back({name, entry.count, entry.fields.names(), entry.isInjected, entry.isRecorded});
        fields.insert(entry.fields.names().begin(), entry.fields.names().end());
    }
    fieldNames_.assign(fields.begin(), fields.end());
}

const EventCatalog::Name* EventCatalog::find(std::string_view name) const {
    const std::size_t at =
        partitionPoint(names_.size(), [&](std::size_t index) { return names_[index].name < name; });
    return at < names_.size() && names_[at].name == name ? &names_[at] : nullptr;
}

bool isShortNameOf(std::string_view name, std::string_view fullName) {
    const auto startsWithIt = [&](std::string_view text) {
        return text.substr(0, text.find_first_of("/:,")) == name;
    };
    return startsWithIt(fullName) || startsWithIt(fullName.substr(fullName.find('/') + 1));
}

std::string EventCatalog::fullName(std::string name) const {
    const auto fits = [&](const Name& entry) { return entry.isRecorded && isShortNameOf(name, entry.name); };
    if (name.empty() || find(name) != nullptr || std::ranges::count_if(names_, fits) != 1)
        return name;
    return std::ranges::find_if(names_, fits)->name;
}

std::optional<std::string> EventCatalog::missingEventMessage(std::string_view name) const {
    if (find(name) != nullptr)
        return std::nullopt;
    std::vector<std::string> present;
    present.reserve(names_.size());
    for (const Name& entry : names_)
        present.push_back(entry.name);
    return fmt::format("The trace has no event called {}.{}", name, didYouMean(name, present));
}

std::string_view EventCatalog::injectedName(EventId event) const {
    const auto found = std::ranges::lower_bound(injections_, event, {}, &Injection::event);
    return found != injections_.end() && found->event == event ? shapes_[found->shape].front()
                                                               : std::string_view();
}

const std::vector<std::string>& EventCatalog::commonFields() const {
    const std::lock_guard lock(mutex_);
    if (commonFields_)
        return *commonFields_;
    NameUnion names;
    const std::unique_ptr<RecordReader> reader = trace_.source->makeReader();
    std::vector<EventId> seenOfType(types_.size());
    for (EventId event = 0; event < trace_.events.size(); ++event) {
        // Not only the first of a type, because some formats leave out a field here and there.
        if (!std::has_single_bit(++seenOfType[typeIndex(event)]))
            continue;
        for (const FieldValue& field : readCommonFields(*reader, trace_.events.address(event)))
            names.add(std::span(&field.name, 1));
    }
    return commonFields_.emplace(names.names());
}

std::vector<std::string> EventCatalog::fieldsOf(std::string_view name, EventRange events) const {
    NameUnion fields;
    // A type that no event has still gives an export its header.
    for (const TypeId type : trace_.source->types()) {
        if (trace_.source->typeName(type) == name)
            fields.add(trace_.source->fieldNames(type));
    }
    if (const Name* entry = find(name); entry == nullptr || !entry->isInjected)
        return fields.names();
    std::vector<bool> isSeen(shapes_.size());
    for (auto injection = std::ranges::lower_bound(injections_, events.first, {}, &Injection::event);
         injection != injections_.end() && injection->event < events.last; ++injection) {
        if (!isSeen[injection->shape] && shapes_[injection->shape].front() == name)
            fields.add(std::span(shapes_[injection->shape]).subspan(1));
        isSeen[injection->shape] = true;
    }
    return fields.names();
}

} // namespace wakeline
