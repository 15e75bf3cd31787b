#pragma once

#include "model/base/job.h"
#include "model/trace/trace.h"

#include <mutex>
#include <optional>
#include <set>

namespace wakeline {

/// The event names and field names that a trace holds, injected ones too. Build it once for a trace, which
/// must outlive it. It never changes, so any thread may use it.
class EventCatalog {
public:
    struct Name {
        std::string name;
        std::uint64_t count = 0;
        /// In the order of their columns.
        std::vector<std::string> fields = {};
        /// Some of the events are markers of the form `name: key=value` or, for the name of a type that
        /// carries messages, just `key=value`.
        bool isInjected = false;
        /// Some are of a type that has this name.
        bool isRecorded = false;
    };
    /// A recorded type that some event has.
    struct Type {
        TypeId id = 0;
        std::string name;
        std::vector<std::string> fields;
        bool carriesMessage = false;
    };

    /// Scans the events, and reads the markers that are neither spans nor counters.
    EventCatalog(const Trace& trace, Job& job);

    [[nodiscard]] const Trace& trace() const { return trace_; }
    /// These two are sorted by name.
    [[nodiscard]] const std::vector<Name>& names() const { return names_; }
    [[nodiscard]] const std::vector<std::string>& fieldNames() const { return fieldNames_; }
    /// Also a common one.
    [[nodiscard]] bool hasField(const std::string& name) const {
        return std::ranges::binary_search(fieldNames_, name) ||
               (mayBeCommonField(name) && std::ranges::count(commonFields(), name) != 0);
    }
    /// Null if no event goes by the name.
    [[nodiscard]] const Name* find(std::string_view name) const;
    /// perf keeps an event's terms and modifiers in its name. This gives `cpu-clock/freq=2000/` for
    /// `cpu-clock` if no other name fits, and otherwise the name as it is.
    [[nodiscard]] std::string fullName(std::string name) const;
    /// "The trace has no event called X. Did you mean Y?"; absent if it has one.
    [[nodiscard]] std::optional<std::string> missingEventMessage(std::string_view name) const;

    [[nodiscard]] const std::vector<Type>& types() const { return types_; }
    /// The place in types() of an event's type.
    [[nodiscard]] std::size_t typeIndex(EventId event) const {
        return indexOfType_[trace_.events.type(event)];
    }
    /// Empty if the event is not an injected one. For pairs with no name before them, it is the type's.
    [[nodiscard]] std::string_view injectedName(EventId event) const;
    /// The fields of the events of that name. Injected events declare none, so theirs depend on `events`.
    [[nodiscard]] std::vector<std::string> fieldsOf(std::string_view name, EventRange events) const;

    /// The fields that all events share and the model does not keep. The first call reads a few events of
    /// each type from the file, so ask only about a name that mayBeCommonField().
    [[nodiscard]] const std::vector<std::string>& commonFields() const;
    static bool mayBeCommonField(std::string_view name) {
        return name.starts_with("common_") || name.starts_with("sample_");
    }

private:
    /// A name, and then its keys, as some marker has them.
    using Shape = std::vector<std::string>;
    struct Injection {
        EventId event = 0;
        std::uint32_t shape = 0;
    };

    std::vector<std::uint64_t> findTypes(Job& job);
    void findInjections(Job& job);
    void listNames(const std::vector<std::uint64_t>& typeCounts);

    const Trace& trace_;
    std::vector<Type> types_;
    std::vector<TypeId> indexOfType_;
    /// In order of appearance.
    std::vector<Shape> shapes_;
    std::vector<Injection> injections_;
    std::vector<Name> names_;
    std::vector<std::string> fieldNames_;
    mutable std::mutex mutex_;
    mutable std::optional<std::vector<std::string>> commonFields_;
};

/// The catalogs of all machines on a timeline.
struct Catalogs : std::vector<const EventCatalog*> {
    Catalogs() = default;
    Catalogs(const EventCatalog& only) { push_back(&only); }

    /// Of all their events, sorted.
    [[nodiscard]] std::set<std::string> names() const {
        std::set<std::string> all;
        for (const EventCatalog* catalog : *this)
            std::ranges::transform(catalog->names(), std::inserter(all, all.end()),
                                   &EventCatalog::Name::name);
        return all;
    }
};

/// Whether `name` is what perf's `fullName` has before its terms or modifiers, or after its PMU.
bool isShortNameOf(std::string_view name, std::string_view fullName);

} // namespace wakeline
