#include "parsers/tracedat/chunk_index.h"

#include "parsers/io/stream_decompressor.h"

namespace wakeline::tracedat {
namespace {

/// Large enough to make a read cheap, and small enough to stay in cache while it is decoded.
constexpr std::uint32_t plainChunkBytes = 64 << 10;
/// trace-cmd packs ten pages into a chunk. A size far beyond that is damage.
constexpr std::uint32_t maxChunkBytes = 256 << 20;

} // namespace

ChunkList listCompressedChunks(const InputFile& file, std::uint64_t offset, std::uint64_t limit,
                               ByteOrder order, const Job& job, std::uint64_t mostBytes) {
    // The count is trusted over the CPU's size, which trace-cmd before 3.2 wrote 4 bytes too small.
    ChunkList list{{}, true};
    std::array<char, 8> header{};
    if (file.readInto(offset, std::span(header).first(4)) != 4)
        return list;
    offset += 4;
    for (auto left = order.load<std::uint32_t>(header.data()); left > 0 && mostBytes > 0; --left) {
        job.throwIfCancelled();
        if (file.readInto(offset, header) != header.size())
            return list;
        ChunkLocation chunk{offset + header.size(), order.load<std::uint32_t>(header.data()),
                            order.load<std::uint32_t>(header.data() + 4)};
        offset = chunk.fileOffset + chunk.storedSize;
        list.runsIntoNext = offset > limit;
        if (list.runsIntoNext || chunk.storedSize == 0 || chunk.plainSize > maxChunkBytes ||
            chunk.storedSize > 2 * maxChunkBytes)
            return list;
        chunk.isCut = offset > file.size();
        if (chunk.isCut)
            chunk.storedSize = static_cast<std::uint32_t>(file.size() - chunk.fileOffset);
        list.chunks.push_back(chunk);
        mostBytes -= std::min<std::uint64_t>(mostBytes, chunk.plainSize);
        if (chunk.isCut)
            return list;
    }
    list.isCutShort = false;
    return list;
}

ChunkList listPlainChunks(const InputFile& file, const CpuData& data, std::uint64_t limit,
                          std::uint32_t pageSize, std::uint64_t mostBytes) {
    const std::uint64_t end = std::min(limit, file.size());
    const std::uint64_t size = data.offset < end ? std::min(data.size, end - data.offset) : 0;
    const std::uint64_t step = std::max(pageSize, plainChunkBytes / pageSize * pageSize);
    ChunkList list{{}, size < data.size, size < data.size && limit != noLimit};
    for (std::uint64_t at = 0; at < std::min(size, mostBytes); at += step) {
        const auto bytes = static_cast<std::uint32_t>(std::min(step, size - at));
        list.chunks.push_back({data.offset + at, bytes, bytes});
    }
    return list;
}

bool ChunkLoader::load(const ChunkLocation& chunk, bool isCompressed, std::string& pages) {
    std::string& stored = isCompressed ? packed_ : pages;
    stored.resize(chunk.storedSize);
    if (file_.readInto(chunk.fileOffset, stored) != stored.size())
        return false;
    if (chunk.isCut)
        unpackWhatIsThere(chunk.plainSize, pages);
    return !isCompressed || chunk.isCut || decompressor_.unpack(packed_, chunk.plainSize, pages);
}

/// zlib gives all that precedes the cut, and zstd its whole blocks.
void ChunkLoader::unpackWhatIsThere(std::size_t plainSize, std::string& pages) {
    constexpr std::size_t step = 256;
    pages.clear();
    if (compression_ == Compression::None)
        return;
    StreamDecompressor stream(compression_);
    const auto keep = [&](std::string_view plain) { pages += plain.substr(0, plainSize - pages.size()); };
    for (std::size_t at = 0; at < packed_.size() && pages.size() < plainSize; at += step) {
        if (!stream.feed(std::string_view(packed_).substr(at, step), keep))
            return;
    }
}

} // namespace wakeline::tracedat
