#include "parsers/perf/header.h"

#include "model/base/text.h"
#include "parsers/tracedat/metadata.h"

#include <fmt/core.h>

#include <bit>

namespace wakeline::perf {
namespace {

enum Feature : std::uint8_t {
    BuildIds = 2,
    HostName = 3,
    OsRelease = 4,
    Version = 5,
    Architecture = 6,
    CpuCount = 7,
    CommandLine = 11,
    EventNames = 12,
    DirectoryFormat = 24,
    ClockData = 29,
    SimpleperfFiles = 128,
    SimpleperfFiles2 = 132,
};

constexpr std::uint64_t pipeHeaderSize = 16;
constexpr std::uint64_t fileHeaderSize = 104;

struct Section {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    static Section take(Cursor& cursor) { return {cursor.u64(), cursor.u64()}; }
    [[nodiscard]] bool liesIn(const InputFile& file) const {
        return offset <= file.size() && size <= file.size() - offset;
    }
};

Duration takeWallClockDistance(Cursor& cursor) {
    cursor.u64(); // the version and the clock
    const std::uint64_t wall = cursor.u64();
    return shifted(0, static_cast<Duration>(wall - cursor.u64()));
}

bool isWanted(std::uint64_t feature) {
    return feature == Header::tracingDataFeature || feature == SimpleperfFiles ||
           feature == SimpleperfFiles2 || (feature >= BuildIds && feature <= CpuCount) ||
           feature == CommandLine || feature == EventNames || feature == ClockData ||
           feature == Header::simpleperfFeature;
}

std::string takeString(Cursor& cursor) {
    return std::string(untilNul(cursor.take(cursor.u32())));
}

/// The start of a trace.dat of version 6, under another version number.
void readTracingData(Cursor& cursor, Header& header) {
    if (cursor.take(tracedat::magic.size()) != tracedat::magic)
        throw EndOfData();
    const bool hasSavedNames = cursor.text() != "0.5";
    header.abi.order.isBigEndian = cursor.u8() != 0;
    cursor.setOrder(header.abi.order);
    header.abi.longSize = cursor.u8() == 4 ? 4 : 8;
    cursor.u32(); // the page size
    for (const tracedat::OptionId block : tracedat::metadataBlocks) {
        if (block != tracedat::OptionId::Cmdlines || hasSavedNames)
            tracedat::readMetadataBlock(block, cursor, header.tracing);
    }
    // That was the size of perf's own long. A page's `commit` has the size of the kernel's.
    const auto page = ftrace::EventFormat::parse(header.tracing.pageHeader, header.abi.longSize);
    if (const ftrace::Field* commit = page.find("commit"); commit != nullptr)
        header.abi.longSize = commit->size == 4 ? 4 : 8;
}

void readEventNames(Cursor& cursor, Header& header) {
    Attributes& attributes = header.attributes;
    const std::uint32_t count = cursor.u32();
    const std::uint32_t attributeSize = cursor.u32();
    for (std::uint32_t place = 0; place < count; ++place) {
        cursor.take(attributeSize);
        const std::uint64_t idCount = cursor.u32();
        std::string name = takeString(cursor);
        const std::string_view ids = cursor.take(8 * idCount);
        const auto found = ids.empty() ? attributes.byId.end()
                                       : attributes.byId.find(header.order.load<std::uint64_t>(ids.data()));
        const std::size_t index = found != attributes.byId.end() ? found->second.attribute : place;
        if (index < attributes.all.size())
            attributes.all[index].name = std::move(name);
    }
}

/// Pairs of a key and a value. The events are lines of `NAME,TYPE,CONFIG`, in the order of the attributes.
void readSimpleperfInfo(Cursor& cursor, Header& header) {
    while (cursor.remaining() != 0) {
        const std::string key = cursor.text();
        if (key.empty()) // padding
            return;
        const std::string value = cursor.text();
        if (key == "simpleperf_version")
            header.recorder = "simpleperf " + value;
        std::string_view lines = key == "event_type_info" ? std::string_view(value) : std::string_view();
        for (std::size_t index = 0; index < header.attributes.all.size() && !lines.empty(); ++index) {
            Attribute& attribute = header.attributes.all[index];
            const std::string_view line = takeUntil(lines, '\n');
            if (const std::string numbers = fmt::format(",{},{}", attribute.type, attribute.config);
                line.ends_with(numbers))
                attribute.name = line.substr(0, line.size() - numbers.size());
        }
    }
}

std::string takeCommandLine(Cursor& cursor) {
    std::string line;
    for (std::uint32_t left = cursor.u32(); left > 0; --left)
        line.append(line.empty() ? "" : " ").append(takeString(cursor));
    return line;
}

void readAttributes(const InputFile& file, Section section, std::uint64_t stride, Header& header) {
    constexpr std::uint64_t sectionSize = 16;
    if (!section.liesIn(file))
        throw EndOfData();
    if (stride < Attribute::smallestSize + sectionSize || stride > section.size)
        throw Error("its header is damaged: it does not say which events were recorded");
    Cursor cursor(file, section.offset, header.order);
    for (std::uint64_t left = section.size / stride; left > 0; --left) {
        Attribute attribute = Attribute::parse(cursor.take(stride - sectionSize), header.order);
        const Section ids = Section::take(cursor);
        if (!ids.liesIn(file))
            throw EndOfData();
        header.attributes.add(std::move(attribute),
                              file.read(ids.offset, std::min(ids.size, 8 * (Attributes::mostIds + 1))),
                              header.order);
    }
}

using FeatureBitmap = std::array<std::uint64_t, 4>;

/// It is an array of perf's longs, whose size the file does not give. On a 32-bit big-endian machine, the
/// first word therefore seems to have its bits in the upper half, where there are hardly any features.
FeatureBitmap takeFeatureBitmap(Cursor& cursor, ByteOrder order) {
    FeatureBitmap bitmap{cursor.u64(), cursor.u64(), cursor.u64(), cursor.u64()};
    if (order.isBigEndian && std::popcount(bitmap[0] >> 32) > std::popcount(bitmap[0] << 32)) {
        for (std::uint64_t& word : bitmap)
            word = std::rotl(word, 32);
    }
    return bitmap;
}

/// The table has one section for each bit that is set, and follows the records.
void readFeatures(const InputFile& file, const FeatureBitmap& bitmap, Header& header) {
    Cursor table(file, header.dataEnd, header.order);
    bool isCut = false;
    for (unsigned feature = 0; feature < 64 * bitmap.size(); ++feature) {
        if ((bitmap[feature / 64] >> feature % 64 & 1) == 0)
            continue;
        const Section section =
            table.remaining() >= sizeof(Section) ? Section::take(table) : Section{~0ULL, 0};
        isCut = isCut || !section.liesIn(file);
        // Even a part of the tracepoint formats is worth having.
        if (isWanted(feature) &&
            (section.liesIn(file) || (feature == Header::tracingDataFeature && section.offset < file.size())))
            header.readFeature(feature,
                               file.read(section.offset, std::min(section.size, Header::largestFeature)));
    }
    if (isCut)
        header.diagnostics.add(Problem::TruncatedFile, 1,
                               "Part of what perf writes last is missing: event names and formats.");
}

} // namespace

void Header::readFeature(std::uint64_t feature, std::string content) {
    if (feature == BuildIds)
        return maps.addBuildIds(content, order);
    if (feature == SimpleperfFiles || feature == SimpleperfFiles2)
        return maps.addSavedSymbols(std::move(content), feature == SimpleperfFiles2, order);
    Cursor cursor(std::move(content), order);
    try {
        switch (feature) {
        case tracingDataFeature: readTracingData(cursor, *this); break;
        case HostName: hostName = takeString(cursor); break;
        case OsRelease: kernelRelease = takeString(cursor); break;
        case Version: recorder = "perf " + takeString(cursor); break;
        case Architecture: architecture = takeString(cursor); break;
        case CpuCount: cpuCount = cursor.u32(); break;
        case CommandLine: commandLine = takeCommandLine(cursor); break;
        case EventNames: readEventNames(cursor, *this); break;
        case ClockData: toWallClock = takeWallClockDistance(cursor); break;
        case simpleperfFeature: readSimpleperfInfo(cursor, *this); break;
        default: break;
        }
    } catch (const Error&) {
        diagnostics.add(Problem::DamagedMetadata, 1,
                        feature == tracingDataFeature ? "It holds the formats of tracepoints."
                                                      : fmt::format("It is perf's feature {}.", feature));
    }
}

Header Header::read(const InputFile& file) {
    Header header;
    Cursor cursor(file, 0, {});
    const std::string_view magic = cursor.take(littleEndianMagic.size());
    if (magic == version1Magic)
        throw Error("it is a perf.data of version 1, from before Linux 3.4, and only version 2 can be read");
    header.order.isBigEndian = magic == bigEndianMagic;
    header.abi.order = header.order;
    cursor.setOrder(header.order);

    const std::uint64_t size = cursor.u64();
    if (size == pipeHeaderSize) {
        header.isPipe = true;
        header.dataStart = pipeHeaderSize;
        header.dataEnd = file.size();
        return header;
    }
    if (size < fileHeaderSize)
        throw Error(fmt::format("its header is damaged: it claims a size of {} bytes", size));
    const std::uint64_t stride = cursor.u64();
    const Section attributes = Section::take(cursor);
    const Section data = Section::take(cursor);
    Section::take(cursor); // event types, which perf no longer writes
    const FeatureBitmap bitmap = takeFeatureBitmap(cursor, header.order);
    // Unlike the features, their bits are written first, so even a perf that was killed leaves this one.
    header.isDirectory = (bitmap[0] >> DirectoryFormat & 1) != 0;
    readAttributes(file, attributes, stride, header);
    if (data.offset < fileHeaderSize || data.offset > file.size())
        throw EndOfData();

    header.dataStart = data.offset;
    header.isUnfinished = data.size == 0;
    header.dataEnd = header.isUnfinished ? file.size() : data.offset + std::min(data.size, file.size());
    if (!header.isUnfinished && data.liesIn(file))
        readFeatures(file, bitmap, header);
    return header;
}

} // namespace wakeline::perf
