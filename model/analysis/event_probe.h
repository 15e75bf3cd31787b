#pragma once

#include "model/trace/stack_reader.h"

#include <map>
#include <optional>
#include <string>

namespace wakeline {

/// Looks for the few events near a stall that the model keeps nothing of, such as timers and stacks, so that
/// a load need not. It reads the trace's file, and may throw Error. Each thread needs its own.
class EventProbe {
public:
    /// Which events to look for. Absent members match all.
    struct Wanted {
        std::string_view name;
        std::optional<std::uint32_t> cpu = {};
        std::optional<Tid> tid = {};
    };

    explicit EventProbe(const Trace& trace) : trace_(trace), stacks_(trace) {}

    /// Whether the file describes such events. It may have none all the same.
    bool mayHave(std::string_view name) { return !typesCalled(name).empty(); }
    std::optional<EventId> firstIn(EventRange events, const Wanted& wanted);
    std::optional<EventId> lastIn(EventRange events, const Wanted& wanted);

    /// As the kernel would print it.
    std::string text(EventId event);
    /// Empty if the event lacks it.
    std::string field(EventId event, std::string_view name);
    std::optional<std::int64_t> number(EventId event, std::string_view name);
    /// Whether the kernel had asked the event's emitter to yield; absent if the event does not say.
    std::optional<bool> needsRescheduling(EventId event);
    StackReader& stacks() { return stacks_; }

private:
    const std::vector<TypeId>& typesCalled(std::string_view name);
    [[nodiscard]] bool matches(EventId event, const std::vector<TypeId>& types, const Wanted& wanted) const;
    RecordReader& reader();

    const Trace& trace_;
    StackReader stacks_;
    std::unique_ptr<RecordReader> reader_;
    std::map<std::string, std::vector<TypeId>, std::less<>> typesOfName_;
    EventId fieldsEvent_ = noEvent;
    std::vector<FieldValue> fields_;
};

} // namespace wakeline
