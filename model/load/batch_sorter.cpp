#include "model/load/batch_sorter.h"

#include <bit>
#include <numeric>

namespace wakeline {
namespace {

constexpr unsigned maxDigitBits = 11;

unsigned bitsFor(std::uint64_t value) {
    return static_cast<unsigned>(std::bit_width(value));
}

void sortByComparing(std::span<const Run> runs, std::vector<const DecodedEvent*>& order) {
    order.clear();
    for (const Run run : runs) {
        for (const DecodedEvent& event : run)
            order.push_back(&event);
    }
    std::ranges::stable_sort(order, {}, &DecodedEvent::time);
}

} // namespace

void BatchSorter::sort(std::span<const Run> runs, std::vector<const DecodedEvent*>& order) {
    std::size_t size = 0;
    std::size_t longestRun = 0;
    TimeRange times{timeLimit, -timeLimit};
    for (const Run run : runs) {
        size += run.size();
        longestRun = std::max(longestRun, run.size());
        times = {std::min(times.start, run.front().time), std::max(times.end, run.back().time)};
    }
    // A key is the time since the batch's start, then the run, then the place in that run.
    const unsigned offsetBits = bitsFor(longestRun);
    const unsigned placeBits = offsetBits + bitsFor(runs.size());
    const unsigned timeBits = bitsFor(static_cast<std::uint64_t>(times.length()) | 1);
    if (runs.size() < 2 || timeBits + placeBits > 64)
        return sortByComparing(runs, order);

    keys_.resize(std::max(keys_.size(), size));
    spareKeys_.resize(keys_.size());
    std::uint64_t* keys = keys_.data();
    std::uint64_t* spare = spareKeys_.data();
    const unsigned passes = (timeBits + maxDigitBits - 1) / maxDigitBits;
    const unsigned digitBits = (timeBits + passes - 1) / passes;
    const std::size_t digits = std::size_t{1} << digitBits;
    const std::uint64_t digitMask = digits - 1;

    // Each pass counts the digits of the next one as it goes.
    counts_.assign(digits * (passes + 1), 0);
    std::uint32_t* counts = counts_.data();
    std::uint64_t* nextKey = keys;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        std::uint64_t place = run << offsetBits;
        for (const DecodedEvent& event : runs[run]) {
            const auto time = static_cast<std::uint64_t>(event.time - times.start);
            *nextKey++ = time << placeBits | place++;
            ++counts[time & digitMask];
        }
    }
    for (unsigned pass = 0; pass + 1 < passes; ++pass, counts += digits) {
        std::exclusive_scan(counts, counts + digits, counts, 0U);
        const unsigned shift = placeBits + pass * digitBits;
        for (const std::uint64_t key : std::span(keys, size)) {
            spare[counts[key >> shift & digitMask]++] = key;
            ++counts[digits + (key >> shift >> digitBits & digitMask)];
        }
        std::swap(keys, spare);
    }

    order.resize(size);
    std::exclusive_scan(counts, counts + digits, counts, 0U);
    const unsigned shift = placeBits + (passes - 1) * digitBits;
    const std::uint64_t placeMask = (std::uint64_t{1} << placeBits) - 1;
    const std::uint64_t offsetMask = (std::uint64_t{1} << offsetBits) - 1;
    for (const std::uint64_t key : std::span(keys, size))
        order[counts[key >> shift]++] = &runs[(key & placeMask) >> offsetBits][key & offsetMask];
}

} // namespace wakeline
