#include "parsers/tracedat/cut_pages.h"

#include "model/base/zstd_frame.h"
#include "parsers/io/input_file.h"

namespace wakeline::tracedat {
namespace {

/// Fills the pages of one CPU, and compresses them a few at a time.
class PagePacker {
public:
    PagePacker(const PageFormat& format, std::uint32_t pageSize) : format_(format), pageSize_(pageSize) {}

    void add(std::uint64_t time, std::string_view record, const Cut::Loss* loss) {
        if (loss != nullptr && !loss->isMarked)
            addLoneLoss(loss->lost);
        const LossCount lost = loss != nullptr && loss->isMarked ? loss->lost : 0;
        // A page starts with a whole time stamp, so it also serves where a delta does not.
        if (!records_.empty() &&
            (lost != 0 || !format_.appendEvent(records_, time - latest_, record, room())))
            endPage();
        if (records_.empty()) {
            start_ = time;
            lost_ = lost;
            if (!format_.appendEvent(records_, 0, record, pageSize_))
                throwFileChanged();
        }
        latest_ = time;
    }

    /// On a page with no events, of which trace-cmd prints nothing.
    void addLoneLoss(LossCount lost) {
        if (!records_.empty())
            endPage();
        start_ = latest_;
        lost_ = lost;
        endPage();
    }

    std::string finish() {
        if (!records_.empty())
            endPage();
        if (!pages_.empty())
            endChunk();
        return format_.abi().order.bytesOf(chunkCount_, 4) + chunks_;
    }

private:
    /// The count of a loss follows the events.
    [[nodiscard]] std::size_t room() const { return pageSize_ - (lost_ != 0 ? format_.abi().longSize : 0); }

    void endPage() {
        constexpr std::size_t pagesInChunk = 10;
        pages_ += format_.pageOf(start_, std::exchange(records_, {}), lost_, pageSize_);
        if (pages_.size() >= pagesInChunk * pageSize_)
            endChunk();
    }
    void endChunk() {
        chunks_ += packedBlock(std::exchange(pages_, {}), format_.abi().order);
        ++chunkCount_;
    }

    const PageFormat& format_;
    std::uint32_t pageSize_;
    std::string records_;
    std::uint64_t start_ = 0;
    std::uint64_t latest_ = 0;
    LossCount lost_ = 0;
    std::string pages_;
    std::string chunks_;
    std::uint32_t chunkCount_ = 0;
};

/// Reads records back with their raw times, which the model does not keep. Each origin needs its own.
class RawRecords {
public:
    struct Record {
        std::uint32_t locator = 0;
        std::uint64_t time = 0;
        std::string_view bytes;
    };

    const Record& at(const Recording& recording, ChunkLoader& loader, RecordAddress address) {
        if (records_.empty() || address.locator < records_.front().locator ||
            address.locator > records_.back().locator)
            load(recording, loader, address);
        const auto found = std::ranges::lower_bound(records_, address.locator, {}, &Record::locator);
        if (found == records_.end() || found->locator != address.locator)
            throwFileChanged(recording.file->path());
        return *found;
    }

private:
    void load(const Recording& recording, ChunkLoader& loader, RecordAddress address) {
        const Recording::Segment& segment = recording.segments[address.origin];
        const CpuStream& stream = *segment.stream;
        const ChunkLocation& chunk = segment.chunkOf(address.locator);
        records_.clear();
        if (!loader.load(chunk, stream.isCompressed, pages_))
            return;
        const auto add = [&](std::uint64_t time, const char* record, std::string_view payload) {
            records_.push_back({chunk.firstLocator + static_cast<std::uint32_t>(record - pages_.data()) / 4,
                                time,
                                {record, payload.data() + payload.size()}});
        };
        for (std::size_t offset = 0; offset < pages_.size(); offset += stream.pageSize) {
            const std::string_view page = std::string_view(pages_).substr(offset, stream.pageSize);
            std::ignore = recording.pageFormat.forEachEvent(page, page.size() < stream.pageSize, add);
        }
    }

    std::string pages_;
    std::vector<Record> records_;
};

} // namespace

std::string packedBlock(std::string_view plain, ByteOrder order) {
    const std::string_view packed = zstdFrameOf(plain, 3);
    return (order.bytesOf(packed.size(), 4) + order.bytesOf(plain.size(), 4)).append(packed);
}

std::vector<CutPages> pagesOfCut(const Recording& recording, const Layout& layout, const Cut& cut, Job& job) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, PagePacker> packers;
    const auto packerOf = [&](Origin origin) -> PagePacker& {
        const std::uint32_t pageSize = layout.buffers.at(origin.buffer).pageSize;
        if (!isValidPageSize(pageSize))
            throw Error("Cannot cut the trace: its header is damaged, and gives no size of a page.");
        return packers.try_emplace({origin.buffer, origin.cpu}, recording.pageFormat, pageSize).first->second;
    };
    ChunkLoader loader(*recording.file, recording.compression);
    std::vector<RawRecords> records(recording.segments.size());
    const std::vector<Cut::Loss> lastLosses =
        cut.forEachEvent(job, [&](EventId event, const Cut::Loss* loss) {
            const RecordAddress address = cut.trace.events.address(event);
            const RawRecords::Record& record = records[address.origin].at(recording, loader, address);
            packerOf(cut.trace.origin(event)).add(record.time, record.bytes, loss);
        });
    for (const Cut::Loss& loss : lastLosses) {
        if (loss.origin.cpu != noCpu)
            packerOf(loss.origin).addLoneLoss(loss.lost);
    }
    std::vector<CutPages> all;
    all.reserve(packers.size());
    for (auto& [key, packer] : packers)
        all.push_back({{key.second, key.first}, packer.finish()});
    return all;
}

} // namespace wakeline::tracedat
