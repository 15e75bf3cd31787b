#pragma once

#include "model/base/job.h"
#include "model/source/diagnostics.h"
#include "parsers/io/input_file.h"

#include <optional>
#include <vector>

namespace wakeline::lldb {

/// Intel PT data from one synchronisation packet to the next, which can be decoded by itself.
struct PsbBlock {
    /// A TSC packet holds no more of the counter.
    static constexpr unsigned tscBits = 56;

    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::optional<std::uint64_t> tsc;
    /// Up to and including the packet that ends its header.
    std::uint32_t headerSize = 0;
};

/// The value with these low bits that is nearest to `nearby`.
inline std::uint64_t wholeTsc(std::uint64_t lowBits, std::uint64_t nearby) {
    constexpr unsigned spare = 64 - PsbBlock::tscBits;
    const std::int64_t distance = static_cast<std::int64_t>((lowBits - nearby) << spare) >> spare;
    return distance < 0 && static_cast<std::uint64_t>(-distance) > nearby
               ? lowBits
               : nearby + static_cast<std::uint64_t>(distance);
}

/// False in a build without libipt, which finds no blocks.
bool canFindPsbBlocks();

std::vector<PsbBlock> findPsbBlocks(const InputFile& file, Diagnostics& diagnostics, const Job& job);

} // namespace wakeline::lldb
