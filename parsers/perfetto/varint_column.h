#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

// Packed varints in bulk, which is nearly all of a compact trace. Their lengths vary at random, so
// protozero's decoder, which branches on each byte, would spend most of its time on wrong guesses.

namespace wakeline::perfetto {

/// VarintCursor reads this far past the end of a column.
constexpr std::size_t columnPadding = 3;

constexpr bool endsVarint(char byte) {
    return (byte & 0x80) == 0;
}

/// The whole ones.
std::size_t countVarints(std::string_view column);
/// From the start of the last one. The column must end with a whole one.
std::string_view lastVarint(std::string_view column);
/// Adds up a time stamp and its deltas without taking them apart. Absent unless the first takes 5 bytes or
/// more and each of the others at most 5.
std::optional<std::uint64_t> sumOfDeltas(std::string_view column);

/// Takes varints from a column that is known to have them. One of more than 10 bytes gives some number.
class VarintCursor {
public:
    explicit VarintCursor(std::string_view column) : at_(column.data()) {}

    /// Quickest for numbers that are mostly below 128.
    [[gnu::always_inline]] std::uint64_t takeSmall() {
        return endsVarint(*at_) ? static_cast<unsigned char>(*at_++) : take();
    }

    [[gnu::always_inline]] std::uint64_t take() {
        std::uint32_t word = byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24;
        const std::uint32_t ends = ~word & 0x80808080;
        if (ends == 0) [[unlikely]]
            return takeLong();
        at_ += static_cast<unsigned>(std::countr_zero(ends)) / 8 + 1;
        word &= ends ^ (ends - 1);
        word = (word & 0x007f007f) | (word & 0x7f007f00) >> 1;
        return (word & 0x3fff) | word >> 16 << 14;
    }

private:
    [[nodiscard]] std::uint32_t byte(int ahead) const { return static_cast<unsigned char>(at_[ahead]); }

    [[gnu::always_inline]] std::uint64_t takeLong() {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            value |= std::uint64_t{byte(0) & 0x7f} << (shift & 63);
            if (endsVarint(*at_++))
                return value;
        }
    }

    const char* at_;
};

} // namespace wakeline::perfetto
