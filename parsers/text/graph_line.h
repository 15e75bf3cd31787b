#pragma once

#include "parsers/text/event_line.h"

// The lines of the function_graph tracer.

namespace wakeline::text {

/// The payload of `funcgraph_entry` or `funcgraph_exit`: `[MARK] [DURATION us] | TEXT`.
struct GraphCall {
    enum class Kind : std::uint8_t { Entry, Leaf, Exit };

    Kind kind = Kind::Entry;
    /// Most exits have none.
    std::string_view function;
    std::optional<Duration> duration;

    static std::optional<GraphCall> parse(std::string_view payload);
};

/// A line in the kernel's own layout, whose every column is optional.
struct GraphLine {
    enum class Kind : std::uint8_t {
        Other,
        Event,
        /// `from => to`: the CPU runs another thread.
        Switch,
        /// The arrows around an interrupt.
        Decoration
    };

    Kind kind = Kind::Other;
    bool hasTime = false;
    /// For a switch, whose `event` names the thread that goes.
    Tid nextTid = unknownTid;
    std::string_view nextComm;

    /// Fills `event`, and names it. `storage` is as for nameEvent().
    static GraphLine read(std::string_view line, EventLine& event, std::string& storage);
};

} // namespace wakeline::text
