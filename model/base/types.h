#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

namespace wakeline {

/// Nanoseconds on the trace's own clock, or raw ticks when that clock does not count time.
using Timestamp = std::int64_t;
using Duration = std::int64_t;

/// An event's place in time order: its table row, its `index` in CSV and its bit in a search.
using EventId = std::uint32_t;
/// A place in the thread table. Unlike a tid, it is never reused.
using ThreadId = std::uint32_t;
using NameId = std::uint32_t;
using TypeId = std::uint16_t;
using OriginId = std::uint16_t;
using Tid = std::int32_t;

constexpr EventId noEvent = std::numeric_limits<EventId>::max();
constexpr ThreadId noThread = std::numeric_limits<ThreadId>::max();
constexpr ThreadId idleThread = 0;
/// For events that do not say where they happened.
constexpr std::uint32_t noCpu = std::numeric_limits<std::uint32_t>::max();
/// No kernel configuration allows more.
constexpr std::uint32_t maxCpus = 8192;
/// A CPU's number, where bytes count.
using ShortCpu = std::uint16_t;
constexpr ShortCpu noShortCpu = std::numeric_limits<ShortCpu>::max();
constexpr ShortCpu shortCpu(std::uint32_t cpu) {
    return cpu < maxCpus ? static_cast<ShortCpu>(cpu) : noShortCpu;
}
constexpr std::uint32_t cpuOrNone(ShortCpu cpu) {
    return cpu == noShortCpu ? noCpu : cpu;
}
constexpr NameId noName = 0;
constexpr Tid unknownTid = std::numeric_limits<Tid>::min();

/// Every time stamp lies within plus or minus this, so that no difference of two overflows.
constexpr Timestamp timeLimit = (Timestamp{1} << 62) - 1;

/// `time` plus `distance`, kept within the limit.
constexpr Timestamp shifted(Timestamp time, Duration distance) {
    return static_cast<Timestamp>(std::clamp<__int128_t>(__int128_t{time} + distance, -timeLimit, timeLimit));
}

/// A range of time. Both ends are inclusive.
struct TimeRange {
    Timestamp start = -timeLimit;
    Timestamp end = timeLimit;

    [[nodiscard]] Duration length() const { return end - start; }
    [[nodiscard]] bool contains(Timestamp time) const { return start <= time && time <= end; }
    [[nodiscard]] bool contains(TimeRange other) const { return start <= other.start && other.end <= end; }
    [[nodiscard]] bool touches(TimeRange other) const { return start <= other.end && other.start <= end; }
    [[nodiscard]] Duration overlap(TimeRange other) const {
        return std::max<Duration>(0, std::min(end, other.end) - std::max(start, other.start));
    }
    /// What lies inside `other`, which it must touch.
    [[nodiscard]] TimeRange clampedTo(TimeRange other) const {
        return {std::max(start, other.start), std::min(end, other.end)};
    }
    /// The shortest range that holds both.
    [[nodiscard]] TimeRange joinedWith(TimeRange other) const {
        return {std::min(start, other.start), std::max(end, other.end)};
    }
    [[nodiscard]] TimeRange shiftedBy(Duration distance) const {
        return {shifted(start, distance), shifted(end, distance)};
    }
    bool operator==(const TimeRange&) const = default;
};

/// Events `first` up to, but not including, `last`.
struct EventRange {
    EventId first = 0;
    EventId last = 0;

    [[nodiscard]] EventId size() const { return last - first; }
};

} // namespace wakeline
