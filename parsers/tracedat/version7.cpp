#include "parsers/tracedat/version7.h"

#include "model/base/text.h"
#include "parsers/tracedat/metadata.h"
#include "parsers/tracedat/recovery.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace wakeline::tracedat {
namespace {

constexpr std::uint64_t sectionHeaderSize = 16;
/// A damaged size must not exhaust memory. The largest real section, kallsyms, is tens of megabytes.
constexpr std::uint32_t maxSectionSize = 512 << 20;

struct SectionHeader {
    OptionId id = OptionId::Done;
    bool isCompressed = false;
    std::uint64_t size = 0;

    static SectionHeader read(Cursor& cursor) {
        SectionHeader header;
        header.id = OptionId{cursor.u16()};
        header.isCompressed = (cursor.u16() & 1) != 0;
        cursor.u32(); // the description
        header.size = cursor.u64();
        return header;
    }
};

class Reader {
public:
    Reader(const InputFile& file, Layout& layout)
        : file_(file), layout_(layout), options_(layout), decompressor_(layout.compression) {}

    void read(std::uint64_t firstSection, std::uint64_t firstOptions) {
        if (!followOptions(firstOptions))
            walkSections(firstSection);
        for (const OptionId block : metadataBlocks)
            readBlock(block);
        const bool hasEvents =
            std::ranges::any_of(layout_.buffers, [](const Buffer& buffer) { return !buffer.cpus.empty(); });
        if (!textSections_.empty() && !hasEvents)
            findLatencyText(*textSections_.begin());
        layout_.diagnostics.add(Problem::UnreadBuffer, textSections_.size() - (layout_.latencyText ? 1 : 0));
    }

private:
    Cursor sectionBody(std::uint64_t offset, OptionId expected) {
        Cursor cursor(file_, offset, layout_.order);
        const SectionHeader header = SectionHeader::read(cursor);
        if (header.id != expected)
            throw Error("its header is damaged: an offset points at the wrong section");
        if (!header.isCompressed)
            return cursor;
        const std::uint32_t packedSize = cursor.u32();
        const std::uint32_t plainSize = cursor.u32();
        const std::string_view packed = cursor.take(packedSize);
        std::string plain;
        if (plainSize > maxSectionSize || (plainSize != 0 && !decompressor_.unpack(packed, plainSize, plain)))
            throw Error("its header is damaged: a section cannot be unpacked");
        return {std::move(plain), layout_.order};
    }

    void findLatencyText(std::uint64_t offset) {
        Cursor cursor(file_, offset, layout_.order);
        const SectionHeader header = SectionHeader::read(cursor);
        if (header.id != OptionId::BufferText)
            throw Error("its header is damaged: an offset points at the wrong section");
        const std::uint64_t size = header.size == 0 ? cursor.remaining() : header.size;
        layout_.latencyText = {cursor.offset(), std::min(size, cursor.remaining()), header.isCompressed};
    }

    /// Returns false if the chain breaks, or ends before it has named any data.
    bool followOptions(std::uint64_t offset) {
        try {
            while (offset != 0) {
                if (!optionSections_.insert(offset).second)
                    throw Error("the options form a loop");
                offset = readOptions(offset);
            }
        } catch (const EndOfData&) {
            layout_.diagnostics.add(Problem::TruncatedFile);
            return false;
        } catch (const Error&) {
            layout_.diagnostics.add(Problem::DamagedMetadata, 1, "The chain of options is broken.");
            return false;
        }
        return !dataSections_.empty() || !textSections_.empty();
    }

    /// Returns the offset of the next section of options.
    std::uint64_t readOptions(std::uint64_t offset) {
        Cursor cursor = sectionBody(offset, OptionId::Done);
        while (true) {
            const auto id = OptionId{cursor.u16()};
            const std::string payload = cursor.blob32();
            Cursor fields(payload, layout_.order);
            if (id == OptionId::Done)
                return fields.u64();
            if (id == OptionId::Buffer)
                readBuffer(fields);
            else if (id == OptionId::BufferText)
                textSections_.insert(fields.u64());
            else if (std::ranges::find(metadataBlocks, id) != metadataBlocks.end())
                blocks_[id] = fields.u64();
            else
                options_.read(id, payload);
        }
    }

    void readBuffer(Cursor& fields) {
        const std::uint64_t sectionOffset = fields.u64();
        Buffer buffer{fields.text(), fields.text(), fields.u32(), false, {}};
        for (std::uint32_t left = fields.u32(); left > 0; --left)
            buffer.cpus.push_back({fields.u32(), fields.u64(), fields.u64()});
        Cursor section(file_, sectionOffset, layout_.order);
        buffer.isCompressed = SectionHeader::read(section).isCompressed;
        dataSections_.insert(sectionOffset);
        if (buffer.name.empty() && layout_.buffers.front().cpus.empty())
            layout_.buffers.front() = std::move(buffer);
        else
            layout_.buffers.push_back(std::move(buffer));
    }

    /// The table of CPUs is written last, so a file that was cut short lacks it. Sections lie end to end, and
    /// can be found without it.
    void walkSections(std::uint64_t offset) {
        while (offset + sectionHeaderSize <= file_.size()) {
            Cursor cursor(file_, offset, layout_.order);
            const SectionHeader header = SectionHeader::read(cursor);
            // The size is still 0 if the recorder was stopped while it wrote the section.
            const std::uint64_t size =
                header.size == 0 ? cursor.remaining() : std::min(header.size, cursor.remaining());
            const std::uint64_t end = cursor.offset() + size;
            if (header.id == OptionId::Buffer && !dataSections_.contains(offset))
                recoverBuffer(file_, cursor.offset(), end, header.isCompressed, layout_);
            else if (header.id == OptionId::BufferText)
                textSections_.insert(offset);
            else if (header.id != OptionId::Done)
                blocks_.emplace(header.id, offset);
            else if (!optionSections_.contains(offset))
                followOptions(offset);
            offset = end;
        }
    }

    void readBlock(OptionId block) {
        const auto found = blocks_.find(block);
        if (found == blocks_.end()) {
            if (block == OptionId::HeaderInfo)
                throw EndOfData();
            return;
        }
        try {
            Cursor cursor = sectionBody(found->second, block);
            readMetadataBlock(block, cursor, layout_);
        } catch (const Error&) {
            if (block == OptionId::HeaderInfo)
                throw;
            layout_.diagnostics.add(Problem::DamagedMetadata, 1,
                                    fmt::format("Section {} cannot be read.", static_cast<int>(block)));
        }
    }

    const InputFile& file_;
    Layout& layout_;
    OptionReader options_;
    Decompressor decompressor_;
    std::map<OptionId, std::uint64_t> blocks_;
    std::set<std::uint64_t> optionSections_;
    std::set<std::uint64_t> dataSections_;
    std::set<std::uint64_t> textSections_;
};

} // namespace

void readVersion7(const InputFile& file, Cursor& cursor, Layout& layout) {
    layout.compressionName = cursor.text();
    cursor.text(); // the library's version
    if (layout.compressionName == "zstd")
        layout.compression = Compression::Zstd;
    else if (layout.compressionName == "zlib")
        layout.compression = Compression::Zlib;
    else if (layout.compressionName != "none")
        throw Error(fmt::format("it is compressed with \"{}\", and only zstd and zlib can be read",
                                validUtf8(layout.compressionName.substr(0, 16))));
    const std::uint64_t firstOptions = cursor.u64();
    Reader(file, layout).read(cursor.offset(), firstOptions);
}

} // namespace wakeline::tracedat
