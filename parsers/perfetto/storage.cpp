#include "parsers/perfetto/storage.h"

#include <algorithm>

namespace wakeline::perfetto {

Extent Storage::spool(std::string_view payload) {
    const Extent extent{spool_.size(), static_cast<std::uint32_t>(payload.size()), true};
    spool_.append(payload);
    return extent;
}

void Storage::read(Extent extent, char* out) const {
    if (holderOf(extent).readInto(extent.offset, {out, extent.size}) != extent.size)
        throwFileChanged();
}

std::string_view BlockCache::read(Extent extent) {
    constexpr std::uint64_t blockSize = 16 << 10;
    const std::uint64_t inBlock = extent.offset % blockSize;
    if (inBlock + extent.size > blockSize) {
        large_.resize(extent.size);
        storage_.read(extent, large_.data());
        return large_;
    }
    const std::uint64_t start = extent.offset - inBlock;
    Block& block = blocks_[start / blockSize % blocks_.size()];
    if (block.bytes.empty() || block.extent.offset != start || block.extent.isSpooled != extent.isSpooled) {
        block.bytes = storage_.holderOf(extent).read(start, blockSize);
        block.extent = {start, 0, extent.isSpooled};
    }
    if (inBlock + extent.size > block.bytes.size())
        throwFileChanged();
    return std::string_view(block.bytes).substr(inBlock, extent.size);
}

} // namespace wakeline::perfetto
