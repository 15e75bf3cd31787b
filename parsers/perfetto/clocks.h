#pragma once

#include "model/base/types.h"
#include "model/source/diagnostics.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wakeline::perfetto {

/// Perfetto's clock number, and above it the sequence if the clock is private to one.
using ClockId = std::uint64_t;

constexpr ClockId realtimeClock = 1;
constexpr ClockId monotonicClock = 3;
constexpr ClockId rawMonotonicClock = 5;
constexpr ClockId bootClock = 6;

constexpr ClockId clockOnSequence(std::uint32_t clock, std::uint32_t sequence) {
    return clock >= 64 && clock < 128 ? ClockId{sequence} << 32 | clock : clock;
}

/// Counts a time that lies beyond the limit.
Timestamp clampedTime(__int128_t time, Diagnostics& diagnostics);

/// Converts times to the trace's clock, through snapshots that give one instant on several clocks.
class Clocks {
public:
    struct Reading {
        ClockId clock = 0;
        Timestamp time = 0;
    };

    void addSnapshot(std::vector<Reading> readings);
    void setPrimary(ClockId clock) { primary_ = clock; }
    /// Call after the last snapshot, and before any conversion.
    void findRoutes();

    [[nodiscard]] ClockId primary() const { return primary_; }
    [[nodiscard]] bool isPrimary(ClockId clock) const { return clock == primary_; }
    [[nodiscard]] bool canConvert(ClockId clock) const { return isPrimary(clock) || hops_.contains(clock); }
    [[nodiscard]] std::string primaryName() const;
    /// What to add to a time of the trace for the time of day, by the first snapshot that has that.
    [[nodiscard]] std::optional<Duration> distanceToRealtime() const;
    /// A time that cannot be converted is kept, and counted.
    [[nodiscard]] Timestamp convert(ClockId clock, Timestamp time, Diagnostics& diagnostics) const;

private:
    /// One step towards the primary clock.
    struct Hop {
        ClockId to = 0;
        /// Readings of this clock and of `to`, in order.
        std::vector<std::pair<Timestamp, Timestamp>> readings = {};
    };

    void chooseHops();

    ClockId primary_ = bootClock;
    std::vector<std::vector<Reading>> snapshots_;
    std::map<ClockId, Hop> hops_;
};

} // namespace wakeline::perfetto
