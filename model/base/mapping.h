#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace wakeline {

/// Pages of the address space, which are given back when it goes. Its functions throw std::bad_alloc.
class Mapping {
public:
    enum class Access : std::uint8_t { Read, Write };

    static constexpr std::size_t hugePageBytes = std::size_t{2} << 20;

    /// Addresses with nothing behind them yet, which cost no memory. They start at a huge page.
    explicit Mapping(std::size_t bytes);

    /// These two put something behind a part of them, and return that part. Memory is zeroed, and in huge
    /// pages where they pay.
    std::span<std::byte> placeMemory(std::size_t offset, std::size_t bytes);
    /// The same part of a file. Only for files of our own: a mapped file that someone truncates kills the
    /// process.
    std::span<std::byte> placeFile(std::size_t offset, std::size_t bytes, int descriptor, Access access);

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    struct Unmapper {
        std::size_t size;
        void operator()(void* start) const;
    };

    [[nodiscard]] std::span<std::byte> partAt(std::size_t offset, std::size_t bytes) const;

    std::unique_ptr<void, Unmapper> pages_{nullptr, Unmapper{0}};
    std::span<std::byte> bytes_;
};

} // namespace wakeline
