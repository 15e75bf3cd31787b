#pragma once

#include "parsers/tracedat/chunk_index.h"
#include "parsers/tracedat/ring_buffer.h"

#include <deque>
#include <span>

namespace wakeline::tracedat {

/// One CPU of one buffer.
struct CpuStream {
    std::uint32_t cpu = 0;
    std::uint32_t buffer = 0;
    std::uint32_t pageSize = 0;
    bool isCompressed = false;
    ChunkList list;
    /// Gives its addresses the meaning that they had when it was recorded.
    const ftrace::Catalog* catalog = nullptr;
};

/// An open trace.dat with its chunks found: all that decoders and readers share. It never changes.
struct Recording {
    /// The chunks that share one origin. A stream needs another for each 16 GiB, where locators run out.
    struct Segment {
        const CpuStream* stream = nullptr;
        std::span<const ChunkLocation> chunks;

        [[nodiscard]] const ChunkLocation& chunkOf(std::uint32_t locator) const {
            return *std::prev(std::ranges::upper_bound(chunks, locator, {}, &ChunkLocation::firstLocator));
        }
    };

    /// The formats once more, for the buffers that outlived one reboot.
    struct EarlierBoot {
        EarlierBoot(const ftrace::Kernel& present, ftrace::Kernel::EarlierBoot where, const Layout& layout);

        ftrace::Kernel::EarlierBoot place;
        ftrace::Kernel kernel;
        /// The present catalog reports the same.
        Diagnostics repeated;
        ftrace::Catalog catalog;
    };

    /// It takes `mostBytes` of each CPU.
    Recording(std::unique_ptr<InputFile> input, Layout layout, std::uint64_t mostBytes, const Job& job);

    std::unique_ptr<InputFile> file;
    Compression compression;
    TimeCorrection timeCorrection;
    PageFormat pageFormat;
    ftrace::Kernel kernel;
    SourceInfo info;
    ftrace::Catalog catalog;
    std::deque<EarlierBoot> earlierBoots;
    /// In the order of `info.streams` and `info.origins`.
    std::vector<CpuStream> streams;
    std::vector<Segment> segments;

private:
    const ftrace::Catalog* catalogOf(const Buffer& buffer, const Layout& layout);
    void findChunks(const Layout& layout, std::uint64_t mostBytes, const Job& job);
    void assignLocators();
    [[nodiscard]] bool marksLoss(const CpuStream& stream, const Job& job) const;
    void countLosses(const Layout& layout, const Job& job);
};

} // namespace wakeline::tracedat
