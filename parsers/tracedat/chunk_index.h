#pragma once

#include "model/base/job.h"
#include "parsers/tracedat/layout.h"

namespace wakeline::tracedat {

/// A run of whole pages: the unit of decoding, and of reading a record back.
struct ChunkLocation {
    std::uint64_t fileOffset = 0;
    std::uint32_t storedSize = 0;
    std::uint32_t plainSize = 0;
    /// The chunk's first byte has this locator, and each further 4 bytes the next.
    std::uint32_t firstLocator = 0;
    OriginId origin = 0;
    /// The file ends within these compressed bytes, so they unpack to less than `plainSize`.
    bool isCut = false;
};

struct ChunkList {
    std::vector<ChunkLocation> chunks;
    /// The file ends, or stops making sense, before the CPU's data does.
    bool isCutShort = false;
    /// It is cut short because another CPU's data starts there.
    bool runsIntoNext = false;
};

constexpr bool isValidPageSize(std::uint32_t size) {
    return size >= 32 && size <= 64U << 20 && size % 4 == 0;
}

constexpr std::uint64_t noLimit = std::numeric_limits<std::uint64_t>::max();

/// These two leave locators and origins unset. `limit` is where another CPU's data starts. The list ends
/// early once it has `mostBytes` of pages.
ChunkList listCompressedChunks(const InputFile& file, std::uint64_t offset, std::uint64_t limit,
                               ByteOrder order, const Job& job, std::uint64_t mostBytes = noLimit);
ChunkList listPlainChunks(const InputFile& file, const CpuData& data, std::uint64_t limit,
                          std::uint32_t pageSize, std::uint64_t mostBytes);

/// Reads chunks as plain pages. Each thread needs its own.
class ChunkLoader {
public:
    ChunkLoader(const InputFile& file, Compression compression)
        : file_(file), compression_(compression), decompressor_(compression) {}

    /// Returns false if the chunk is damaged or gone.
    [[nodiscard]] bool load(const ChunkLocation& chunk, bool isCompressed, std::string& pages);

private:
    void unpackWhatIsThere(std::size_t plainSize, std::string& pages);

    const InputFile& file_;
    Compression compression_;
    Decompressor decompressor_;
    std::string packed_;
};

} // namespace wakeline::tracedat
