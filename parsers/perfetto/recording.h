#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/perfetto/event_values.h"
#include "parsers/perfetto/loss_counters.h"
#include "parsers/perfetto/platform_events.h"
#include "parsers/perfetto/track_events.h"

#include <deque>
#include <span>

// A Perfetto file has no index, so opening it makes one, in three steps:
//   scanner         reads the packets in file order, as interned strings and incremental clocks demand;
//   bundle_summary  looks inside the ftrace bundles, in parallel, for their CPU, times and last switch;
//   bundle_index    sorts each CPU's bundles into runs, and tells each run which thread is on the CPU.
// After that any run decodes by itself (run_reader), for the load and for reading a record back alike.

namespace wakeline::perfetto {

/// The thread that a switch put on a CPU.
template <typename Text>
struct Occupant {
    Tid tid = unknownTid;
    std::int32_t priority = 0;
    Timestamp since = 0;
    Text comm = {};
};

/// An FtraceEventBundle. Its times are on its own clock.
struct Bundle {
    Extent extent;
    const Interned* interned = nullptr;
    std::uint32_t sequence = 0;
    /// How often packets of its sequence may have been lost before it.
    std::uint64_t losses = 0;
    bool isCut = false;

    // From the summary. A bundle that names no valid CPU has `noCpu`.
    std::uint32_t cpu = noCpu;
    std::uint32_t eventCount = 0;
    ClockId clock = bootClock;
    TimeRange times = {};
    Timestamp previousEnd = 0;
    bool hasSchedule = false;
    /// Events are missing or out of order inside it.
    bool isDoubtful = false;
    bool lostBefore = false;
    bool lostAfter = false;
    std::optional<Occupant<std::string>> lastSwitch = {};
};

/// Bundles of one CPU that overlap in time, which is normally just one. The model knows it as a chunk.
struct BundleRun {
    std::span<const Bundle> bundles;
    /// Null if that is not known.
    const Occupant<std::string>* occupant = nullptr;
    /// An event's locator is this plus its place in the run's time order.
    std::uint32_t firstLocator = 0;
    std::uint32_t eventCount = 0;
    /// The end of the run before, on the trace's clock.
    Timestamp notBefore = -timeLimit;
};

/// The old name and the new, by thread and time. A rename that gives no pid is filed under its emitter.
using Renames = std::map<std::pair<Tid, Timestamp>, std::pair<std::string, std::string>>;

/// All that is known of a file once it is open. Each stream of bundles has the origin of the same number, and
/// the track events and then the platform's, if there are any, come after those.
struct Recording {
    Recording(std::unique_ptr<InputFile> file, std::uint32_t machineId)
        : storage(std::move(file)), machine(machineId) {}

    Storage storage;
    /// The packets of all other machines are skipped.
    std::uint32_t machine;
    SourceInfo info;
    KernelVersion kernel;
    Clocks clocks;
    EventCatalog catalog;
    std::deque<Interned> interned;
    TrackEvents trackEvents;
    PlatformEvents platformEvents;
    AddedSymbols addedSymbols;
    std::optional<OriginId> platformOrigin;

    std::vector<Bundle> bundles;
    /// By sequence: what Bundle::losses would be at the end of the file.
    std::map<std::uint32_t, std::uint64_t> finalLosses;
    LossCounters lossCounters;
    bool hasCompact = false;
    std::vector<std::vector<BundleRun>> streams;
    Renames renames;
};

void scanPackets(Recording& recording, Job& job);
void summariseBundles(Recording& recording, Job& job);
void indexBundles(Recording& recording);

} // namespace wakeline::perfetto
