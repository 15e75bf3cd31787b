#pragma once

#include "parsers/perfetto/clocks.h"
#include "parsers/perfetto/sequence.h"

#include <array>
#include <optional>
#include <string_view>

namespace wakeline::perfetto {

constexpr std::uint32_t noFlags = std::numeric_limits<std::uint32_t>::max();

/// An FtraceEvent. Times in this file are on the bundle's own clock.
struct PlainEvent {
    Timestamp time = 0;
    Tid tid = unknownTid;
    std::uint32_t flags = noFlags;
    /// The payload's field number, which says what event it is.
    std::uint32_t number = 0;
    std::string_view payload;
    const Interned* interned = nullptr;
};

/// One element of each array of a CompactSched's switches, or of its wakings.
struct CompactEvent {
    Timestamp time = 0;
    std::uint32_t pid = 0;
    std::uint32_t priority = 0;
    /// A place in BundleContents::comms.
    std::uint32_t comm = 0;
    std::uint32_t stateOrTarget = 0;
    std::uint32_t flags = noFlags;
};

/// What a bundle says besides its events.
struct BundleHeader {
    std::optional<std::uint64_t> cpu;
    bool followsLoss = false;
    ClockId clock = bootClock;
    /// One instant on `clock` and on the boot clock.
    std::optional<Timestamp> ownTime;
    std::optional<Timestamp> bootTime;
    /// The time of the CPU's last event before this bundle, or 0.
    Timestamp previousEnd = 0;
    /// Of its events. It ends before it starts if there are none.
    TimeRange times{timeLimit, -timeLimit};
    std::size_t eventCount = 0;
    std::uint64_t stepsBack = 0;
    std::vector<std::string_view> descriptors;
};

/// The events of one or more FtraceEventBundles, in file order. It points into their bytes.
class BundleContents {
public:
    struct Options {
        const Interned* interned = nullptr;
        bool isCut = false;
        /// Whether a bundle that breaks off may have had compact events, from any part of its time.
        bool expectsCompact = false;
        /// Of compact events, only the last switch and the last waking are needed.
        bool onlyOutline = false;
    };

    std::vector<PlainEvent> plain;
    std::vector<CompactEvent> switches;
    std::vector<CompactEvent> wakings;
    /// The first is empty, and stands for a name that is not known.
    std::vector<std::string_view> comms;
    /// Events may be missing before each event in such a range, and before the first from its start on.
    std::vector<TimeRange> doubts;

    void clear();
    /// `bundle` must be followed by `columnPadding` bytes that can be read.
    BundleHeader add(std::string_view bundle, Options options, Diagnostics& diagnostics);
    [[nodiscard]] std::size_t size() const { return plain.size() + switches.size() + wakings.size(); }

private:
    /// One repeated field, as a run of varints.
    struct Column {
        std::string_view bytes;
        /// Holds them if they came in several pieces.
        std::string joined;
        std::size_t count = 0;

        void append(std::string_view more);
    };
    /// Field numbers in CompactSched.
    struct GroupLayout {
        std::size_t time, pid, priority, comm, stateOrTarget, flags;
    };

    bool addPlain(std::string_view event);
    bool collectColumns(std::string_view compact);
    void addGroup(const GroupLayout& layout, std::vector<CompactEvent>& events);
    Timestamp readGroup(const GroupLayout& layout, std::size_t count, std::vector<CompactEvent>& events);
    bool outlineGroup(const GroupLayout& layout, std::vector<CompactEvent>& events);
    void noteTime(Timestamp time, Timestamp previous);
    void doubtFrom(Timestamp time) { firstDoubt_ = std::min(time, firstDoubt_.value_or(time)); }

    // These describe the bundle that is being added.
    Options options_;
    Diagnostics* diagnostics_ = nullptr;
    BundleHeader header_;
    std::array<Column, 13> columns_;
    std::size_t firstComm_ = 0;
    Timestamp latestPlain_ = 0;
    bool skippedPlain_ = false;
    std::optional<Timestamp> firstDoubt_;
};

} // namespace wakeline::perfetto
