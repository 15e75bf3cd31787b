#include "parsers/perfetto/clocks.h"

#include "parsers/perfetto/problems.h"

#include <array>

namespace wakeline::perfetto {

Timestamp clampedTime(__int128_t time, Diagnostics& diagnostics) {
    if (time >= -timeLimit && time <= timeLimit)
        return static_cast<Timestamp>(time);
    diagnostics.add(Problem::TimeOutOfRange);
    return time < 0 ? -timeLimit : timeLimit;
}

void Clocks::addSnapshot(std::vector<Reading> readings) {
    constexpr std::size_t mostClocks = 64;
    readings.resize(std::min(readings.size(), mostClocks));
    snapshots_.push_back(std::move(readings));
}

/// A breadth-first search from the primary clock, so that each route is a shortest one.
void Clocks::chooseHops() {
    constexpr int longestRoute = 8;
    std::map<ClockId, int> distances{{primary_, 0}};
    for (int distance = 0; distance < longestRoute; ++distance) {
        const std::size_t known = distances.size();
        for (const std::vector<Reading>& snapshot : snapshots_) {
            const auto nearer = std::ranges::find_if(snapshot, [&](const Reading& reading) {
                const auto found = distances.find(reading.clock);
                return found != distances.end() && found->second == distance;
            });
            if (nearer == snapshot.end())
                continue;
            for (const Reading& reading : snapshot) {
                if (distances.try_emplace(reading.clock, distance + 1).second)
                    hops_[reading.clock].to = nearer->clock;
            }
        }
        if (distances.size() == known)
            break;
    }
}

void Clocks::findRoutes() {
    chooseHops();
    for (const std::vector<Reading>& snapshot : snapshots_) {
        for (const Reading& from : snapshot) {
            const auto hop = hops_.find(from.clock);
            if (hop == hops_.end())
                continue;
            if (const auto to = std::ranges::find(snapshot, hop->second.to, &Reading::clock);
                to != snapshot.end())
                hop->second.readings.emplace_back(from.time, to->time);
        }
    }
    for (auto& [clock, hop] : hops_)
        std::ranges::stable_sort(hop.readings, {}, &std::pair<Timestamp, Timestamp>::first);
    snapshots_ = {};
}

std::string Clocks::primaryName() const {
    constexpr std::array names{"", "realtime", "realtime_coarse", "mono", "mono_coarse", "mono_raw", "boot"};
    return primary_ < names.size() ? names[primary_] : std::string("clock ").append(std::to_string(primary_));
}

std::optional<Duration> Clocks::distanceToRealtime() const {
    const auto hop = hops_.find(realtimeClock);
    if (hop == hops_.end())
        return isPrimary(realtimeClock) ? std::optional<Duration>(0) : std::nullopt;
    Diagnostics unused;
    const Timestamp real = hop->second.readings.front().first;
    return shifted(real, -convert(realtimeClock, real, unused));
}

Timestamp Clocks::convert(ClockId clock, Timestamp time, Diagnostics& diagnostics) const {
    while (clock != primary_) {
        const auto hop = hops_.find(clock);
        if (hop == hops_.end()) {
            diagnostics.add(problems::unconvertedClock);
            break;
        }
        const auto& readings = hop->second.readings;
        auto reading = std::ranges::upper_bound(readings, time, {}, &std::pair<Timestamp, Timestamp>::first);
        if (reading != readings.begin())
            --reading;
        time = clampedTime(__int128_t{time} - reading->first + reading->second, diagnostics);
        clock = hop->second.to;
    }
    return time;
}

} // namespace wakeline::perfetto
