#pragma once

#include "parsers/text/end_states.h"
#include "parsers/text/leaf_exits.h"
#include "parsers/text/line_tally.h"
#include "parsers/text/line_walker.h"

namespace wakeline::text {

struct EventKind {
    std::string name;
    /// Of all its events, in the order in which they first appear.
    std::vector<std::string> fields;
    bool carriesMessage = false;
    bool hasTooManyFields = false;
    bool isSample = false;
    /// Lines of a stack follow some of its events.
    bool hasFrames = false;

    void addField(std::string_view field);
};

/// What the first pass finds in one piece of a text. It reads every line's header, and few payloads.
struct ChunkScan {
    /// One CPU of one buffer.
    struct Source {
        std::string instance;
        std::uint32_t cpu = noCpu;
        std::optional<std::uint64_t> firstEvent;
        /// Since its last event here.
        LossCount pendingLoss = 0;
        /// How many of `blindLosses` came before its last event.
        std::uint64_t blindLossesSeen = 0;
        /// The thread that perf's last switch record here put on the CPU.
        std::optional<Tid> switchedIn;
        /// A record of a nameless thread's going, before any such switch.
        std::optional<std::uint64_t> firstNamelessExit;
    };
    struct Thread {
        LeafExits::Runner runner = 0;
        Tid tid = unknownTid;
        Tid pid = unknownTid;
        /// With its padding.
        std::string comm;
        bool hasEvents = false;
        /// What its own `sched_switch` calls it in perf's text.
        std::optional<Tid> hostTid = {};
    };

    /// From the start of a line that needs none before it, up to the next chunk's.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t lineCount = 0;
    std::uint64_t eventCount = 0;
    std::uint64_t eventsInTicks = 0;
    std::uint64_t offCpuTotals = 0;
    Timestamp latestTime = 0;
    std::vector<EventKind> kinds;
    std::vector<Source> sources;
    std::vector<Thread> threads;
    /// Those that the header does not list.
    std::vector<std::string> otherMachines;
    /// By the offset of the event that follows them.
    std::vector<std::pair<std::uint64_t, LossCount>> losses;
    /// Damaged lines that do not say on which CPU an event is missing.
    std::uint64_t blindLosses = 0;
    /// Whether the kernel marks where the events of each CPU start, as it does once a buffer has wrapped.
    bool marksBufferStarts = false;
    /// The threads that are meant by switch records with no tid, by offset.
    std::vector<std::pair<std::uint64_t, Tid>> namelessExits;
    /// Those still waiting at the end. Their origins are places in `sources`.
    std::vector<LeafExits::Exit> leafExits;
    EndStates endStates;
    LineTally unreadLines;
    LineTally leadingLines;
    LineTally continuedLines;

    /// Takes the events that start from about `from` to about `to`. Neighbours meet exactly.
    static ChunkScan of(LineWalker& walker, const Dialect& dialect, std::uint64_t from, std::uint64_t to,
                        const Job& job);
};

/// For perf's switch records.
inline bool isSwitchRecord(std::string_view name) {
    return name.starts_with("PERF_RECORD_SWITCH");
}

} // namespace wakeline::text
