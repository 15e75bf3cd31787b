#include "parsers/text/line_reader.h"

#include <algorithm>

namespace wakeline::text {

void LineReader::seek(std::uint64_t offset) {
    if (offset >= bufferOffset_ && offset - bufferOffset_ <= filled_) {
        at_ = offset - bufferOffset_;
        return;
    }
    if (offset < bufferOffset_ || offset - bufferOffset_ > filled_ + shortestRead)
        readSize_ = shortestRead;
    bufferOffset_ = offset;
    at_ = filled_ = 0;
}

bool LineReader::nextAfterReading(Line& line) {
    std::memmove(buffer_.data(), buffer_.data() + at_, filled_ - at_);
    bufferOffset_ += at_;
    filled_ -= at_;
    at_ = 0;
    while (filled_ < longestLine) {
        const std::uint64_t from = bufferOffset_ + filled_;
        const auto wanted =
            std::min<std::size_t>({readSize_, longestLine - filled_, end_ - std::min(end_, from)});
        readSize_ = std::min(2 * readSize_, longestRead);
        buffer_.resize(std::max(buffer_.size(), filled_ + wanted));
        const std::size_t count = file_.readInto(from, {buffer_.data() + filled_, wanted});
        const bool hasNewline = std::memchr(buffer_.data() + filled_, '\n', count) != nullptr;
        filled_ += count;
        if (hasNewline)
            return next(line);
        if (count == 0)
            break;
    }
    take(filled_, line);
    line.isTooLong = filled_ == longestLine;
    return filled_ != 0;
}

} // namespace wakeline::text
