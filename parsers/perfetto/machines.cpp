#include "parsers/perfetto/machines.h"

#include "model/base/text.h"
#include "parsers/common/wire.h"

namespace wakeline::perfetto {
namespace {

constexpr std::string_view machinePrefix = "machine ";

using Readings = std::map<ClockId, Timestamp>;

Readings readingsIn(std::string_view snapshot) {
    Readings readings;
    for (Fields fields(snapshot); fields.next();) {
        if (const std::uint64_t time = fields.key() == bytesKey(1) ? numberIn(fields.bytes(), 2) : 0;
            time != 0 && time <= timeLimit)
            readings[static_cast<std::uint32_t>(numberIn(fields.bytes(), 1))] = static_cast<Timestamp>(time);
    }
    return readings;
}

} // namespace

std::string nameOfMachine(std::uint32_t id) {
    return id == 0 ? "host" : std::string(machinePrefix).append(std::to_string(id));
}

std::uint32_t idOfMachine(std::string_view name) {
    return name.starts_with(machinePrefix)
               ? parseNumber<std::uint32_t>(name.substr(machinePrefix.size())).value_or(0)
               : 0;
}

void RemoteClocks::add(std::string_view message, Clocks& own) {
    constexpr Duration betweenRounds = 30'000'000'000;
    Readings ownBefore;
    Readings hostBefore;
    for (Fields fields(message); fields.next();) {
        if (fields.key() != bytesKey(1))
            continue;
        Readings ownNow = readingsIn(bytesIn(fields.bytes(), 2));
        Readings hostNow = readingsIn(bytesIn(fields.bytes(), 3));
        std::vector<Clocks::Reading> snapshot;
        for (const auto& [clock, time] : ownNow) {
            snapshot.push_back({clock, time});
            if (!ownBefore.contains(clock) || !hostBefore.contains(clock) || !hostNow.contains(clock) ||
                time - ownBefore[clock] >= betweenRounds)
                continue;
            Estimates& estimates = estimates_[clock];
            estimates.sum += 3 * (__int128_t{hostBefore[clock]} - time) + hostNow[clock] - ownBefore[clock];
            ++estimates.count;
        }
        own.addSnapshot(std::move(snapshot));
        ownBefore = std::move(ownNow);
        hostBefore = std::move(hostNow);
    }
}

std::optional<Duration> RemoteClocks::distanceToHost(ClockId clock) const {
    const auto found = estimates_.find(clock);
    if (found == estimates_.end())
        return std::nullopt;
    return shifted(0, static_cast<Duration>(found->second.sum / found->second.count / 4));
}

} // namespace wakeline::perfetto
