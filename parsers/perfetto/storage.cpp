#include "parsers/perfetto/storage.h"

#include <algorithm>

namespace wakeline::perfetto {

Extent Storage::spool(std::string_view payload) {
    const Extent extent{spool_.size(), static_cast<std::uint32_t>(payload.size()), true};
    spool_.append(payload);
    return extent;
}

std::string_view BlockCache::read(Extent extent) {
    constexpr std::uint64_t blockSize = 64 << 10;
    const InputFile& file = storage_.holderOf(extent);
    const std::uint64_t inBlock = extent.offset % blockSize;
    if (inBlock + extent.size > blockSize || extent.size > blockSize / 4) {
        large_.resize(extent.size);
        if (file.readInto(extent.offset, large_) != extent.size)
            throwFileChanged();
        return large_;
    }
    const std::uint64_t start = extent.offset - inBlock;
    Block& block = blocks_[start / blockSize % blocks_.size()];
    if (block.extent.size == 0 || block.extent.offset != start ||
        block.extent.isSpooled != extent.isSpooled) {
        block.extent = {}; // in case the read fails
        block.bytes.resize(std::min(blockSize, file.size() - start));
        block.extent = {start, static_cast<std::uint32_t>(file.readInto(start, block.bytes)),
                        extent.isSpooled};
    }
    if (inBlock + extent.size > block.extent.size)
        throwFileChanged();
    return std::string_view(block.bytes).substr(inBlock, extent.size);
}

} // namespace wakeline::perfetto
