#include "parsers/tracedat/version6.h"

#include "model/base/text.h"
#include "parsers/tracedat/metadata.h"

#include <fmt/core.h>

namespace wakeline::tracedat {
namespace {

struct Instance {
    std::string name;
    std::uint64_t offset = 0;
    std::uint32_t cpuCount = 0;
};

struct Options {
    std::vector<Instance> instances;
    bool clockFollowsTable = false;
};

std::string takeTag(Cursor& cursor) {
    return std::string(trimmed(untilNul(cursor.take(10))));
}

Options readOptions(Cursor& cursor, Layout& layout) {
    Options options;
    OptionReader reader(layout);
    const std::uint32_t cpuCount = layout.cpuCount;
    OptionId previous = OptionId::Done;
    for (auto id = OptionId{cursor.u16()}; id != OptionId::Done;
         previous = std::exchange(id, OptionId{cursor.u16()})) {
        const std::string payload = cursor.blob32();
        Cursor fields(payload, layout.order);
        if (id == OptionId::Buffer) {
            const std::uint64_t offset = fields.u64();
            options.instances.push_back({fields.text(), offset, cpuCount});
        } else if (id == OptionId::CpuCount && previous == OptionId::Buffer && payload.size() == 4) {
            options.instances.back().cpuCount = fields.u32();
        } else {
            options.clockFollowsTable = options.clockFollowsTable || id == OptionId::TraceClock;
            reader.read(id, payload);
        }
    }
    return options;
}

void readCpuTable(Cursor& cursor, std::uint32_t cpuCount, bool clockFollows, Buffer& buffer) {
    if (cpuCount > maxCpus)
        throw Error(fmt::format("its header is damaged: it claims {} CPUs", cpuCount));
    for (std::uint32_t cpu = 0; cpu < cpuCount; ++cpu)
        buffer.cpus.push_back({cpu, cursor.u64(), cursor.u64()});

    constexpr std::uint64_t longestClockList = 1024;
    if (clockFollows && cursor.remaining() >= 8) {
        const std::uint64_t size = cursor.u64();
        if (size <= std::min(longestClockList, cursor.remaining())) {
            if (std::string clock = activeClock(cursor.take(size)); !clock.empty())
                buffer.clock = std::move(clock);
        }
    }
}

void readInstance(const InputFile& file, const Instance& instance, bool clockFollows, Layout& layout) {
    try {
        Cursor cursor(file, instance.offset, layout.order);
        if (takeTag(cursor) != "flyrecord")
            return layout.diagnostics.add(Problem::DamagedMetadata, 1,
                                          fmt::format("Buffer {} has no table of CPUs.", instance.name));
        Buffer buffer{instance.name, "", layout.pageSize, false, {}};
        readCpuTable(cursor, instance.cpuCount, clockFollows, buffer);
        layout.buffers.push_back(std::move(buffer));
    } catch (const Error&) {
        layout.diagnostics.add(Problem::TruncatedFile, 1,
                               fmt::format("Buffer {} is missing.", instance.name));
    }
}

} // namespace

void readVersion6(const InputFile& file, Cursor& cursor, Layout& layout) {
    for (const OptionId block : metadataBlocks)
        readMetadataBlock(block, cursor, layout);
    const std::uint32_t cpuCount = layout.cpuCount = cursor.u32();

    Options options;
    std::string tag = takeTag(cursor);
    if (tag == "options") {
        options = readOptions(cursor, layout);
        tag = takeTag(cursor);
    }
    if (tag == "latency") {
        layout.latencyText = {cursor.offset(), cursor.remaining(), false};
        return;
    }
    if (tag != "flyrecord")
        throw Error("its header is damaged: the table of CPUs is missing");
    readCpuTable(cursor, cpuCount, options.clockFollowsTable, layout.buffers.front());
    for (const Instance& instance : options.instances)
        readInstance(file, instance, options.clockFollowsTable, layout);
}

} // namespace wakeline::tracedat
