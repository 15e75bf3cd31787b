#include "parsers/tracedat/chunk_index.h"

namespace wakeline::tracedat {
namespace {

/// Large enough to make a read cheap, and small enough to stay in cache while it is decoded.
constexpr std::uint32_t plainChunkBytes = 64 << 10;
/// trace-cmd packs ten pages into a chunk. A size far beyond that is damage.
constexpr std::uint32_t maxChunkBytes = 256 << 20;

} // namespace

ChunkList listCompressedChunks(const InputFile& file, std::uint64_t offset, ByteOrder order, const Job& job) {
    // The count is trusted over the CPU's size, which trace-cmd before 3.2 wrote 4 bytes too small.
    ChunkList list{{}, true};
    std::array<char, 8> header{};
    if (file.readInto(offset, std::span(header).first(4)) != 4)
        return list;
    offset += 4;
    for (auto left = order.load<std::uint32_t>(header.data()); left > 0; --left) {
        job.throwIfCancelled();
        if (file.readInto(offset, header) != header.size())
            return list;
        const ChunkLocation chunk{offset + header.size(), order.load<std::uint32_t>(header.data()),
                                  order.load<std::uint32_t>(header.data() + 4)};
        offset = chunk.fileOffset + chunk.storedSize;
        if (chunk.storedSize == 0 || chunk.plainSize > maxChunkBytes || offset > file.size())
            return list;
        list.chunks.push_back(chunk);
    }
    list.isCutShort = false;
    return list;
}

ChunkList listPlainChunks(const InputFile& file, const CpuData& data, std::uint32_t pageSize) {
    const std::uint64_t size = data.offset < file.size() ? std::min(data.size, file.size() - data.offset) : 0;
    const std::uint64_t step = std::max(pageSize, plainChunkBytes / pageSize * pageSize);
    ChunkList list{{}, size < data.size};
    for (std::uint64_t at = 0; at < size; at += step) {
        const auto bytes = static_cast<std::uint32_t>(std::min(step, size - at));
        list.chunks.push_back({data.offset + at, bytes, bytes});
    }
    return list;
}

bool ChunkLoader::load(const ChunkLocation& chunk, bool isCompressed, std::string& pages) {
    pages.resize(chunk.plainSize);
    if (!isCompressed)
        return file_.readInto(chunk.fileOffset, pages) == pages.size();
    packed_.resize(chunk.storedSize);
    return file_.readInto(chunk.fileOffset, packed_) == packed_.size() &&
           decompressor_.unpack(packed_, pages);
}

} // namespace wakeline::tracedat
