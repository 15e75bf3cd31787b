#include "parsers/tracedat/recording.h"

#include "model/base/text.h"
#include "parsers/tracedat/metadata.h"

#include <fmt/core.h>

#include <numeric>

namespace wakeline::tracedat {
namespace {

/// From `sysname nodename release machine`.
std::string_view kernelRelease(std::string_view uname) {
    takeUntil(uname, ' ');
    takeUntil(uname, ' ');
    return takeUntil(uname, ' ');
}

/// That of the first buffer with data.
Clock clockOf(const Layout& layout, Diagnostics& diagnostics) {
    std::string name;
    for (const Buffer& buffer : layout.buffers) {
        if (buffer.clock.empty() ||
            std::ranges::none_of(buffer.cpus, [](const CpuData& cpu) { return cpu.size != 0; }))
            continue;
        if (name.empty())
            name = buffer.clock;
        else if (buffer.clock != name)
            diagnostics.add(Problem::MixedClocks, 1,
                            fmt::format("Buffer {} uses {}, not {}.", buffer.name, buffer.clock, name));
    }
    if (name.empty())
        name = layout.buffers.front().clock;
    const bool countsCycles = name == "x86-tsc" || name == "ppc-tb" || name == "tsc2nsec";
    const bool countsTicks =
        name == "counter" || name == "uptime" || (countsCycles && !layout.timeCorrection.scalesCycles());
    return {name, !countsTicks};
}

SourceInfo describe(const Layout& layout, ftrace::Abi abi) {
    SourceInfo info;
    info.format = "trace.dat";
    info.cutEnding = ".dat";
    info.diagnostics = layout.diagnostics;
    info.links = layout.links;
    info.clock = clockOf(layout, info.diagnostics);
    info.clockSkew +=
        static_cast<Duration>(std::min<std::uint64_t>(layout.timeCorrection.spreadOfCpus(), worstShift));
    info.cpuCount = layout.cpuCount <= maxCpus ? layout.cpuCount : 0;
    for (const Buffer& buffer : layout.buffers)
        info.buffers.push_back(buffer.name);

    info.properties = {{"File version", std::to_string(layout.version)},
                       {"Compression", layout.version == 6 ? "none" : layout.compressionName},
                       {"Processor", fmt::format("{}-bit, {}-endian, pages of {} bytes", abi.longSize * 8,
                                                 abi.order.isBigEndian ? "big" : "little", layout.pageSize)}};
    info.architecture = layout.uname.substr(layout.uname.rfind(' ') + 1);
    if (!layout.uname.empty())
        info.properties.emplace_back("Kernel", layout.uname);
    if (!layout.recorderVersion.empty())
        info.properties.emplace_back("Recorder", "trace-cmd " + layout.recorderVersion);

    readSavedThreads(layout, info);
    for (const CpuStatistics& statistics : layout.statistics) {
        info.diagnostics.add(Problem::OverwrittenEvents, statistics.overwritten);
        info.diagnostics.add(Problem::DroppedEvents, statistics.dropped);
    }
    return info;
}

/// Where each extent must end: at the next one, so that no byte is read as the events of two CPUs.
std::vector<std::uint64_t> limitsOf(const std::vector<CpuData>& extents, std::uint64_t fileSize) {
    std::vector<std::size_t> order(extents.size());
    std::iota(order.rbegin(), order.rend(), 0); // of those that start together, the first keeps the data
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return extents[index].offset; });
    std::vector<std::uint64_t> limits(extents.size(), noLimit);
    for (std::size_t at = 1; at < order.size() && extents[order[at]].offset < fileSize; ++at)
        limits[order[at - 1]] = extents[order[at]].offset;
    return limits;
}

} // namespace

Recording::Recording(std::unique_ptr<InputFile> input, Layout layout, std::uint64_t mostBytes, const Job& job)
    : file(std::move(input)), compression(layout.compression), timeCorrection(layout.timeCorrection),
      pageFormat(layout.pageHeader, layout.order),
      kernel(pageFormat.abi(), std::move(layout.kallsyms), std::move(layout.printkFormats),
             kernelRelease(layout.uname)),
      info(describe(layout, pageFormat.abi())),
      catalog(layout.earlierBoots.empty() ? std::move(layout.formats) : std::vector(layout.formats), kernel,
              info.diagnostics) {
    findChunks(layout, mostBytes, job);
    assignLocators();
    countLosses(layout, job);
}

Recording::EarlierBoot::EarlierBoot(const ftrace::Kernel& present, ftrace::Kernel::EarlierBoot where,
                                    const Layout& layout)
    : place(where), kernel(present, where), catalog(layout.formats, kernel, repeated) {}

const ftrace::Catalog* Recording::catalogOf(const Buffer& buffer, const Layout& layout) {
    constexpr std::size_t mostBoots = 8;
    auto boot = layout.earlierBoots.find(buffer.name);
    if (layout.buffers.size() == 1) // trace-cmd split can make the top buffer of an instance
        boot = layout.earlierBoots.begin();
    if (boot == layout.earlierBoots.end())
        return &catalog;
    if (const auto known = std::ranges::find(earlierBoots, boot->second, &EarlierBoot::place);
        known != earlierBoots.end())
        return &known->catalog;
    if (earlierBoots.size() == mostBoots)
        throw Error("its buffers come from more than 8 earlier boots");
    return &earlierBoots.emplace_back(kernel, boot->second, layout).catalog;
}

void Recording::findChunks(const Layout& layout, std::uint64_t mostBytes, const Job& job) {
    std::vector<CpuData> extents;
    for (std::uint32_t index = 0; index < layout.buffers.size(); ++index) {
        const Buffer& buffer = layout.buffers[index];
        for (const CpuData& data : buffer.cpus) {
            if (data.size == 0)
                continue;
            if (!isValidPageSize(buffer.pageSize))
                throw Error(
                    fmt::format("its header is damaged: it claims pages of {} bytes", buffer.pageSize));
            if (data.cpu >= maxCpus) {
                info.diagnostics.add(Problem::DamagedMetadata, 1,
                                     fmt::format("There is data for a CPU {}.", data.cpu));
                continue;
            }
            streams.push_back(
                {data.cpu, index, buffer.pageSize, buffer.isCompressed, {}, catalogOf(buffer, layout)});
            extents.push_back(data);
            info.cpuCount = std::max(info.cpuCount, data.cpu + 1);
        }
    }
    const std::vector<std::uint64_t> limits = limitsOf(extents, file->size());
    parallelFor(job, streams.size(), [&](std::size_t index, unsigned) {
        CpuStream& stream = streams[index];
        stream.list = stream.isCompressed
                          ? listCompressedChunks(*file, extents[index].offset, limits[index], layout.order,
                                                 job, mostBytes)
                          : listPlainChunks(*file, extents[index], limits[index], stream.pageSize, mostBytes);
    });
    // Ties in time go to the lower CPU.
    std::ranges::stable_sort(streams, {}, &CpuStream::cpu);
}

void Recording::assignLocators() {
    const auto addOrigin = [&](const CpuStream& stream) {
        if (segments.size() > std::numeric_limits<OriginId>::max())
            throw Error("it has more than 65,536 per-CPU buffers");
        segments.push_back({&stream, {}});
        info.origins.push_back({stream.cpu, stream.buffer});
        return static_cast<OriginId>(segments.size() - 1);
    };
    for (CpuStream& stream : streams) {
        OriginId origin = addOrigin(stream);
        std::uint64_t locator = 0;
        for (ChunkLocation& chunk : stream.list.chunks) {
            const std::uint32_t locators = (chunk.plainSize + 3) / 4;
            if (locator + locators > std::numeric_limits<std::uint32_t>::max()) {
                origin = addOrigin(stream);
                locator = 0;
            }
            chunk.origin = origin;
            chunk.firstLocator = static_cast<std::uint32_t>(locator);
            locator += locators;
            std::span<const ChunkLocation>& chunks = segments[origin].chunks;
            chunks = {chunks.empty() ? &chunk : chunks.data(), chunks.size() + 1};
        }
        // A stream that is cut short gets one more chunk, which holds only the loss.
        info.streams.push_back({stream.list.chunks.size() + (stream.list.isCutShort ? 1 : 0), origin});
        if (stream.list.runsIntoNext)
            info.diagnostics.add(Problem::DamagedMetadata, 1, "The data of two CPUs overlaps.");
        else if (stream.list.isCutShort && info.diagnostics.count(Problem::TruncatedFile) == 0)
            info.diagnostics.add(Problem::TruncatedFile);
    }
}

bool Recording::marksLoss(const CpuStream& stream, const Job& job) const {
    ChunkLoader loader(*file, compression);
    std::string pages;
    for (const ChunkLocation& chunk : stream.list.chunks) {
        job.throwIfCancelled();
        if (!loader.load(chunk, stream.isCompressed, pages))
            continue;
        for (std::size_t offset = 0; offset < pages.size(); offset += stream.pageSize) {
            if (pageFormat.lostBefore(std::string_view(pages).substr(offset, stream.pageSize)) != 0)
                return true;
        }
    }
    return false;
}

/// The kernel marks the page that follows each overrun, so a CPU with any mark has them all. It never marks
/// the events that a full buffer refuses.
void Recording::countLosses(const Layout& layout, const Job& job) {
    using Key = std::pair<std::string_view, std::uint32_t>;
    std::map<Key, const CpuStatistics*> statisticsOf;
    for (const CpuStatistics& statistics : layout.statistics)
        statisticsOf[{statistics.buffer, statistics.cpu}] = &statistics;
    std::vector<std::vector<CountedLoss>> found(streams.size());
    parallelFor(job, streams.size(), [&](std::size_t index, unsigned) {
        const CpuStream& stream = streams[index];
        const auto entry = statisticsOf.find({layout.buffers[stream.buffer].name, stream.cpu});
        if (entry == statisticsOf.end())
            return;
        const CpuStatistics& counts = *entry->second;
        const Origin origin{stream.cpu, stream.buffer};
        if (counts.overwritten != 0 && !marksLoss(stream, job))
            found[index].push_back(
                {CountedLoss::Kind::Overwritten, origin, addLosses(0, counts.overwritten)});
        if (counts.dropped != 0)
            found[index].push_back({CountedLoss::Kind::Dropped, origin, addLosses(0, counts.dropped)});
    });
    for (const std::vector<CountedLoss>& losses : found)
        info.countedLosses.insert(info.countedLosses.end(), losses.begin(), losses.end());
}

} // namespace wakeline::tracedat
