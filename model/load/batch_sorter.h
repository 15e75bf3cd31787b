#pragma once

#include "model/facts.h"

#include <span>
#include <vector>

namespace wakeline {

/// Events in time order.
using Run = std::span<const DecodedEvent>;

/// Merges runs into one order. Equal times keep the order of the runs.
///
/// It is a radix sort, not a tournament: it has no branches to mispredict, and costs the same for 512 CPUs
/// as for 2. A batch spans a short time, so an event's time and place fit in one 64-bit key.
class BatchSorter {
public:
    void sort(std::span<const Run> runs, std::vector<const DecodedEvent*>& order);

private:
    std::vector<std::uint64_t> keys_;
    std::vector<std::uint64_t> spareKeys_;
    std::vector<std::uint32_t> counts_;
};

} // namespace wakeline
