#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace wakeline {

/// Pages of the address space, which are given back when it goes. Its makers throw std::bad_alloc.
class Mapping {
public:
    enum class Access : std::uint8_t { Read, Write };

    Mapping() = default;
    /// Zeroed memory. A large piece is in huge pages where they pay.
    static Mapping ofMemory(std::size_t bytes);
    /// Only for files of our own: a mapped file that someone truncates kills the process.
    static Mapping ofFile(int descriptor, std::uint64_t offset, std::size_t bytes, Access access);

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    struct Unmapper {
        std::size_t size;
        void operator()(void* start) const;
    };

    /// Takes what mmap() returned.
    Mapping(void* start, std::size_t size);

    std::unique_ptr<void, Unmapper> pages_{nullptr, Unmapper{0}};
    std::span<std::byte> bytes_;
};

} // namespace wakeline
