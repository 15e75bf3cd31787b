#include "parsers/perf/unpacker.h"

namespace wakeline::perf {

void Unpacker::add(std::string_view record) {
    constexpr std::size_t countedStart = RecordHeader::ownSize + 8;
    if (record.size() <= RecordHeader::ownSize)
        return;
    const RecordType type = RecordHeader::load(record.data(), order_).type;
    std::string_view packed;
    if (type == RecordType::Compressed)
        packed = record.substr(RecordHeader::ownSize);
    else if (type == RecordType::Compressed2 && record.size() >= countedStart)
        packed =
            record.substr(countedStart, order_.load<std::uint64_t>(record.data() + RecordHeader::ownSize));
    isDamaged_ = !decompressor_.feed(packed, [this](std::string_view plain) {
        job_.throwIfCancelled();
        spool_->append(plain);
    });
}

} // namespace wakeline::perf
