#include "parsers/io/cursor.h"

#include <algorithm>

namespace wakeline {

Cursor::Cursor(const InputFile& file, std::uint64_t offset, ByteOrder order)
    : file_(&file), bufferOffset_(offset), end_(file.size()), order_(order) {}

Cursor::Cursor(std::string bytes, ByteOrder order)
    : buffer_(std::move(bytes)), end_(buffer_.size()), order_(order) {}

std::string_view Cursor::take(std::uint64_t size) {
    constexpr std::uint64_t readAhead = 16384;
    if (size > remaining())
        throw EndOfData();
    if (size > buffer_.size() - at_) {
        bufferOffset_ = offset();
        at_ = 0;
        buffer_ = file_->read(bufferOffset_, std::max(size, readAhead));
        if (size > buffer_.size())
            throw EndOfData();
    }
    at_ += size;
    return std::string_view(buffer_).substr(at_ - size, size);
}

std::string Cursor::text() {
    std::string result;
    for (char c = take(1)[0]; c != '\0'; c = take(1)[0])
        result += c;
    return result;
}

} // namespace wakeline
