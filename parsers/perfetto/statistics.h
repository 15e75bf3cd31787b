#pragma once

#include "model/base/types.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

// The packets that Perfetto's probes write at intervals, as samples of counters. Sizes become bytes.

namespace wakeline::perfetto {

struct Sample {
    std::string name;
    /// The bits of a double if `isReal`.
    std::int64_t value = 0;
    bool isReal = false;
    Tid pid = unknownTid;
    /// On the boot clock; absent for the packet's time.
    std::optional<Timestamp> time = {};
};

std::vector<Sample> samplesOfProcessStats(std::string_view message);
std::vector<Sample> samplesOfSystemStats(std::string_view message);
std::vector<Sample> samplesOfBattery(std::string_view message);

/// A rail reports the energy used since boot. The mean power between two reports is a counter too.
class PowerRails {
public:
    std::vector<Sample> samplesOf(std::string_view message, Timestamp packetTime);

private:
    struct Rail {
        std::string name;
        std::optional<Timestamp> lastTime;
        std::int64_t lastEnergy = 0;
    };

    /// By session and index.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Rail> rails_;
};

} // namespace wakeline::perfetto
