#pragma once

#include "parsers/perfetto/clocks.h"

#include <optional>

// One file holds the packets of the host, and of the machines that are relayed to it.

namespace wakeline::perfetto {

/// "host", or "machine 4097".
std::string nameOfMachine(std::uint32_t id);
/// The host's for any other name.
std::uint32_t idOfMachine(std::string_view name);

/// How far a relayed machine's clocks lie from the host's. Each round of their exchange reads the machine,
/// the host, the machine and the host, so that each middle reading lies halfway between its neighbours.
class RemoteClocks {
public:
    /// Takes a RemoteClockSync. Its readings of the machine's own clocks are also snapshots for `own`.
    void add(std::string_view message, Clocks& own);
    /// What to add to a time of that clock; absent if no round was whole.
    [[nodiscard]] std::optional<Duration> distanceToHost(ClockId clock) const;

private:
    struct Estimates {
        /// Of four times the distance.
        __int128_t sum = 0;
        std::int64_t count = 0;
    };

    std::map<ClockId, Estimates> estimates_;
};

} // namespace wakeline::perfetto
