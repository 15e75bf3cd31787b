#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

namespace wakeline {

template <typename T>
T loadNative(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// Reads unaligned integers in a file's byte order.
struct ByteOrder {
    bool isBigEndian = false;

    [[nodiscard]] bool isNative() const { return isBigEndian == (std::endian::native == std::endian::big); }

    template <typename T>
    [[nodiscard]] T load(const char* bytes) const {
        const T value = loadNative<T>(bytes);
        if (isNative()) [[likely]]
            return value;
        return static_cast<T>(__builtin_bswap64(value) >> (64 - 8 * sizeof value));
    }

    /// `size` is 1, 2, 4 or 8.
    [[nodiscard]] std::uint64_t load(const char* bytes, std::size_t size) const {
        if (size == 4)
            return load<std::uint32_t>(bytes);
        if (size == 8)
            return load<std::uint64_t>(bytes);
        return size == 2 ? load<std::uint16_t>(bytes) : load<std::uint8_t>(bytes);
    }

    [[nodiscard]] std::string bytesOf(std::uint64_t value, std::size_t size) const {
        std::string bytes(size, '\0');
        for (std::size_t at = 0; at < size; ++at)
            bytes[isBigEndian ? size - 1 - at : at] = static_cast<char>(value >> 8 * at);
        return bytes;
    }
};

constexpr bool isIntegerSize(std::size_t size) {
    return size == 1 || size == 2 || size == 4 || size == 8;
}

} // namespace wakeline
