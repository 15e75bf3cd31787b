#include "parsers/tracedat/ring_buffer.h"

#include "model/base/job.h"

namespace wakeline::tracedat {
namespace {

constexpr std::uint64_t lostEventsBit = 1U << 31;
constexpr std::uint64_t lostCountStoredBit = 1U << 30;
constexpr unsigned absoluteStampBits = 59;

} // namespace

PageFormat::PageFormat(std::string_view headerPage, ByteOrder order) : order_(order) {
    if (headerPage.empty())
        throw Error("it comes from a kernel older than 2.6.31, whose pages cannot be read");
    const auto format = ftrace::EventFormat::parse(headerPage, 8);
    const ftrace::Field* commit = format.find("commit");
    const ftrace::Field* data = format.find("data");
    if (commit == nullptr || data == nullptr || (commit->size != 4 && commit->size != 8) ||
        commit->offset < 8 || data->offset < std::uint64_t{commit->offset} + commit->size ||
        data->offset % 4 != 0)
        throw Error("its header is damaged: the description of its pages makes no sense");
    commitOffset_ = commit->offset;
    commitSize_ = static_cast<std::uint8_t>(commit->size);
    dataOffset_ = data->offset;
}

LossCount PageFormat::lostBefore(std::string_view page) const {
    const std::uint64_t commit = page.size() >= dataOffset_ ? commitWord(page) : 0;
    if ((commit & lostEventsBit) == 0)
        return 0;
    const std::size_t countOffset = dataOffset_ + (commit & lengthMask);
    if ((commit & lostCountStoredBit) == 0 || countOffset + commitSize_ > page.size())
        return unknownLoss;
    const std::uint64_t count = order_.load(page.data() + countOffset, commitSize_);
    return count == 0 ? unknownLoss : addLosses(0, count);
}

std::optional<std::string_view> PageFormat::payloadAt(std::string_view bytes) const {
    if (bytes.size() < 8)
        return std::nullopt;
    const unsigned type = header(bytes.data()).type;
    const std::size_t offset = type == largeEvent ? 8 : 4;
    const std::size_t words =
        type == largeEvent ? (std::size_t{order_.load<std::uint32_t>(bytes.data() + 4)} + 3) / 4 : type;
    const std::size_t end = 4 + 4 * words;
    if (type >= padding || end < offset || end > bytes.size())
        return std::nullopt;
    return bytes.substr(offset, end - offset);
}

bool PageFormat::appendEvent(std::string& records, std::uint64_t step, std::string_view record,
                             std::size_t pageSize) const {
    if (step >> deltaBits != 0 || dataOffset_ + records.size() + record.size() > pageSize)
        return false;
    const std::uint64_t type = header(record.data()).type;
    records += order_.bytesOf(order_.isBigEndian ? type << deltaBits | step : step << 5 | type, 4);
    records += record.substr(4);
    return true;
}

std::string PageFormat::pageOf(std::uint64_t time, std::string_view records, LossCount lostBefore,
                               std::size_t pageSize) const {
    const bool storesCount = lostBefore != 0 && lostBefore != unknownLoss &&
                             dataOffset_ + records.size() + commitSize_ <= pageSize;
    const std::uint64_t flags =
        (lostBefore != 0 ? lostEventsBit : 0) | (storesCount ? lostCountStoredBit : 0);
    std::string page = order_.bytesOf(time, 8);
    page.resize(commitOffset_);
    page += order_.bytesOf(records.size() | flags, commitSize_);
    page.resize(dataOffset_);
    page.append(records).append(storesCount ? order_.bytesOf(lostBefore, commitSize_) : "");
    page.resize(pageSize);
    return page;
}

std::uint64_t PageFormat::timeAfter(unsigned type, std::uint32_t delta, std::uint64_t word,
                                    std::uint64_t time) {
    if (type == padding)
        return time + delta;
    const std::uint64_t value = (word << deltaBits) + delta;
    if (type == timeExtend)
        return time + value;
    // An absolute stamp lacks the top bits, which clocks such as `tai` use. They come from the running time.
    const std::uint64_t topBits = time >> absoluteStampBits << absoluteStampBits;
    const std::uint64_t stamp = value | topBits;
    return topBits != 0 && stamp < time ? stamp + (std::uint64_t{1} << absoluteStampBits) : stamp;
}

} // namespace wakeline::tracedat
