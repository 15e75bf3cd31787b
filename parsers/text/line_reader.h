#pragma once

#include "parsers/io/input_file.h"

#include <cstring>
#include <string_view>

namespace wakeline::text {

/// Gives the lines of a file from any offset, through a buffer of bounded size.
class LineReader {
public:
    static constexpr std::size_t longestLine = 1 << 20;

    struct Line {
        /// Without its line end. Valid until the next call.
        std::string_view text;
        std::uint64_t offset = 0;
        /// If so, `text` is only a piece, and the next call gives the next piece.
        bool isTooLong = false;
    };

    /// The file counts as ending at `end`.
    LineReader(const InputFile& file, std::uint64_t end) : file_(file), end_(end) {}

    /// Cheap if `offset` is in the buffer. After a jump, reads start small and grow.
    void seek(std::uint64_t offset);
    [[nodiscard]] std::uint64_t offset() const { return bufferOffset_ + at_; }

    /// Returns false at the end.
    bool next(Line& line) {
        const void* newline = std::memchr(buffer_.data() + at_, '\n', filled_ - at_);
        if (newline == nullptr) [[unlikely]]
            return nextAfterReading(line);
        take(static_cast<std::size_t>(static_cast<const char*>(newline) - buffer_.data()), line);
        ++at_;
        return true;
    }

private:
    static constexpr std::size_t shortestRead = 4 << 10;
    static constexpr std::size_t longestRead = 64 << 10;

    bool nextAfterReading(Line& line);
    void take(std::size_t stop, Line& line) {
        line = {{buffer_.data() + at_, stop - at_}, offset(), false};
        while (line.text.ends_with('\r')) // adb on Windows gives two
            line.text.remove_suffix(1);
        at_ = stop;
    }

    const InputFile& file_;
    std::uint64_t end_;
    std::string buffer_;
    std::uint64_t bufferOffset_ = 0;
    std::size_t at_ = 0;
    std::size_t filled_ = 0;
    std::size_t readSize_ = shortestRead;
};

} // namespace wakeline::text
