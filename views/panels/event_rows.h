#pragma once

#include "model/trace.h"

namespace wakeline {

/// The rows of the event table: every event, with each gap just above the first event after it.
class EventRows {
public:
    using Row = std::int64_t;
    /// A gap, or else an event.
    struct Content {
        const Gap* gap = nullptr;
        EventId event = 0;
    };
    enum Column : std::uint8_t { Index, Time, Cpu, Thread, Instance, Name, Details };

    explicit EventRows(const Trace& trace) : trace_(trace) {}

    [[nodiscard]] Row size() const { return trace_.events.size() + std::ssize(trace_.gaps); }
    [[nodiscard]] Row rowOf(EventId event) const;
    [[nodiscard]] Content at(Row row) const;

    /// An event's Details need `reader`, and are empty without it.
    [[nodiscard]] std::string text(Row row, Column column, RecordReader* reader = nullptr) const;

private:
    const Trace& trace_;
};

} // namespace wakeline
