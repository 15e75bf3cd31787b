#include "parsers/tracedat/recovery.h"

#include "parsers/tracedat/chunk_index.h"

namespace wakeline::tracedat {
namespace {

std::uint64_t alignedUp(std::uint64_t offset, std::uint32_t pageSize) {
    return (offset + pageSize - 1) / pageSize * pageSize;
}

/// Each CPU's list of chunks starts on a page boundary and says how long it is.
std::vector<CpuData> findCompressed(const InputFile& file, std::uint64_t offset, std::uint64_t end,
                                    const Layout& layout) {
    std::vector<CpuData> found;
    while (offset < end && found.size() < maxCpus) {
        const ChunkList list = listCompressedChunks(file, offset, noLimit, layout.order, Job());
        if (list.chunks.empty())
            break;
        const std::uint64_t listEnd = list.chunks.back().fileOffset + list.chunks.back().storedSize;
        found.push_back({0, offset, listEnd - offset});
        offset = list.isCutShort ? end : alignedUp(listEnd, layout.pageSize);
    }
    return found;
}

/// The next CPU begins where the pages' time stamps go back.
std::vector<CpuData> findPlain(const InputFile& file, std::uint64_t offset, std::uint64_t end,
                               const Layout& layout) {
    std::vector<CpuData> found;
    std::uint64_t previous = std::numeric_limits<std::uint64_t>::max();
    for (std::array<char, 8> stamp{}; offset < end && file.readInto(offset, stamp) == stamp.size();
         offset += layout.pageSize) {
        const auto time = layout.order.load<std::uint64_t>(stamp.data());
        if (found.empty() || (time < previous && found.size() < maxCpus))
            found.push_back({0, offset, 0});
        found.back().size += layout.pageSize;
        previous = time;
    }
    return found;
}

} // namespace

void recoverBuffer(const InputFile& file, std::uint64_t start, std::uint64_t end, bool isCompressed,
                   Layout& layout) {
    if (!isValidPageSize(layout.pageSize))
        return;
    std::vector<CpuData> cpus =
        (isCompressed ? findCompressed : findPlain)(file, alignedUp(start, layout.pageSize), end, layout);
    if (cpus.empty())
        return;
    if (!layout.buffers.front().cpus.empty())
        layout.buffers.push_back(
            {"recovered" + std::to_string(layout.buffers.size()), "", layout.pageSize, false, {}});
    Buffer& buffer = layout.buffers.front().cpus.empty() ? layout.buffers.front() : layout.buffers.back();

    std::vector<std::uint32_t> withEvents;
    for (const CpuStatistics& statistics : layout.statistics) {
        if (statistics.buffer == buffer.name && statistics.hadEvents)
            withEvents.push_back(statistics.cpu);
    }
    for (std::uint32_t index = 0; index < cpus.size(); ++index)
        cpus[index].cpu = withEvents.size() >= cpus.size() ? withEvents[index] : index;
    // A CPU whose data lay beyond the cut is listed past the end of the file, so that it shows as a gap.
    for (std::size_t index = cpus.size(); index < withEvents.size(); ++index)
        cpus.push_back({withEvents[index], file.size(), layout.pageSize});
    buffer.cpus = std::move(cpus);
    buffer.isCompressed = isCompressed;
    layout.diagnostics.add(Problem::RecoveredLayout);
}

} // namespace wakeline::tracedat
