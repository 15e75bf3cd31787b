#pragma once

#include "model/source/trace_source.h"

// Several traces on one timeline. Each is loaded by itself, with its times moved, so that nothing of one can
// change a row of another.

namespace wakeline {

struct Trace;

/// In the order of their files, and never empty. Most often there is just one.
using Machines = std::vector<std::shared_ptr<const Trace>>;

/// A file on the timeline.
struct TraceFile {
    std::string path;
    /// Which file of an archive. It may be empty if that holds only one trace.
    std::string member = {};
    /// What the user adds to its times, in place of what its clocks say.
    std::optional<Duration> offset = {};
    /// The offset makes two events coincide that the user picked.
    bool isPicked = false;

    bool operator==(const TraceFile&) const = default;
};

/// A trace's place among the others on its timeline.
struct Machine {
    enum class Alignment : std::uint8_t {
        First,
        AsRecorded,
        SameFile,
        GuestShift,
        Snapshots,
        Offset,
        Events
    };

    /// Empty if the trace is alone.
    std::string name;
    /// The place of its TraceFile.
    std::size_t file = 0;
    /// What has been added to its times, and the part of that which all machines of its file share.
    Duration offset = 0;
    Duration fileOffset = 0;
    Alignment alignment = Alignment::First;
    /// The first event of the first machine, if this is another.
    std::optional<Timestamp> timelineStart = {};
    /// For the first: from the first event to the last of all the machines of its file, if that has several.
    std::optional<TimeRange> timesOfFile = {};
    /// For a guest whose host is on the timeline, and names the threads that are its CPUs.
    std::shared_ptr<const Trace> host = {};
    MachineLinks::GuestCpus hostThreads = {};
};

/// As JSON spells it; empty for the first.
std::string_view alignmentName(Machine::Alignment alignment);
/// How its times came to be on the timeline, as a phrase: "moved by 3 ms, from the clock snapshots".
std::string sayAlignment(const Trace& trace);
/// For messages: its path, and which machine of that file it is.
std::string titleOfTrace(const Trace& trace);
/// A sentence if some machine shares no time with any other, which seldom is what was meant; else nothing.
std::string sayIfApart(const Machines& machines);
/// From the first loaded time of any to the last.
TimeRange timesOfAll(const Machines& machines);

} // namespace wakeline
