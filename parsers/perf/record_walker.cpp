#include "parsers/perf/record_walker.h"

#include "model/base/memory_guard.h"
namespace wakeline::perf {

RecordWalker::RecordWalker(const InputFile& file, std::uint64_t start, std::uint64_t end, ByteOrder order,
                           const Job& job)
    : file_(file), job_(job), order_(order), end_(std::min(end, file.size())), isCut_(end > file.size()),
      offset_(std::min(start, end_)), nextOffset_(offset_), bufferStart_(offset_), bufferEnd_(offset_) {}

void RecordWalker::fill(std::size_t size) {
    constexpr std::size_t readSize = 8 * lookAhead;
    if (std::min(offset_ + size, end_) <= bufferEnd_)
        return;
    job_.throwIfCancelled();
    watchMemory();
    buffer_.resize(std::min<std::uint64_t>(readSize, end_ - offset_));
    if (file_.readInto(offset_, buffer_) != buffer_.size())
        throwFileChanged();
    bufferStart_ = offset_;
    bufferEnd_ = offset_ + buffer_.size();
}

RecordWalker::Step RecordWalker::nextNearEdge() {
    if (offset_ >= end_)
        return isCut_ || offset_ > end_ ? Step::Cut : Step::End;
    fill(lookAhead);
    if (end_ - offset_ >= RecordHeader::ownSize) {
        header_ = RecordHeader::load(at(offset_), order_);
        if (!header_.isPlausible())
            return skipDamage();
        if (header_.size <= end_ - offset_) {
            nextOffset_ += header_.size;
            return Step::Record;
        }
    }
    return end_ == file_.size() ? Step::Cut : skipDamage();
}

std::string_view RecordWalker::remainder() const {
    return offset_ < end_ ? std::string_view(at(offset_), end_ - offset_) : std::string_view();
}

RecordWalker::Step RecordWalker::skipDamage() {
    for (++offset_; offset_ < end_; ++offset_) {
        fill(convincingChain * lookAhead);
        if (startsChain())
            break;
    }
    nextOffset_ = offset_;
    return Step::Damage;
}

bool RecordWalker::startsChain() const {
    std::uint64_t offset = offset_;
    for (int links = 0; links < convincingChain && offset != end_; ++links) {
        if (offset + RecordHeader::ownSize > end_)
            return false;
        const RecordHeader header = RecordHeader::load(at(offset), order_);
        if (!header.isPlausible())
            return false;
        offset += header.size;
    }
    return offset <= end_;
}

} // namespace wakeline::perf
