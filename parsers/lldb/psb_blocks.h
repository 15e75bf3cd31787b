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
};

/// False in a build without libipt, which finds no blocks.
bool canFindPsbBlocks();

std::vector<PsbBlock> findPsbBlocks(const InputFile& file, Diagnostics& diagnostics, const Job& job);

} // namespace wakeline::lldb
