#pragma once

#include "model/base/job.h"
#include "parsers/io/byte_order.h"
#include "parsers/io/input_file.h"

#include <string_view>

namespace wakeline {

/// Thrown when a Cursor is asked for more than there is.
class EndOfData : public Error {
public:
    EndOfData() : Error("it ends inside its own header, so it was cut short or is damaged") {}
};

/// Reads numbers and strings in sequence, from a file or from bytes in memory.
class Cursor {
public:
    Cursor(const InputFile& file, std::uint64_t offset, ByteOrder order);
    Cursor(std::string bytes, ByteOrder order);

    void setOrder(ByteOrder order) { order_ = order; }
    [[nodiscard]] std::uint64_t offset() const { return bufferOffset_ + at_; }
    [[nodiscard]] std::uint64_t remaining() const { return end_ > offset() ? end_ - offset() : 0; }

    /// Valid until the next call.
    std::string_view take(std::uint64_t size);
    std::uint8_t u8() { return number<std::uint8_t>(); }
    std::uint16_t u16() { return number<std::uint16_t>(); }
    std::uint32_t u32() { return number<std::uint32_t>(); }
    std::uint64_t u64() { return number<std::uint64_t>(); }
    /// Text that ends in a NUL.
    std::string text();
    /// Bytes that follow their own count.
    std::string blob32() { return std::string(take(u32())); }
    std::string blob64() { return std::string(take(u64())); }

private:
    template <typename T>
    T number() {
        return order_.load<T>(take(sizeof(T)).data());
    }

    const InputFile* file_ = nullptr;
    std::string buffer_;
    std::uint64_t bufferOffset_ = 0;
    std::size_t at_ = 0;
    std::uint64_t end_;
    ByteOrder order_;
};

} // namespace wakeline
