#include "parsers/perfetto/varint_column.h"

#include <algorithm>
#include <array>

// The loops here are shaped for the compiler to vectorise: narrow sums over blocks too short to overflow
// them.

namespace wakeline::perfetto {

std::size_t countVarints(std::string_view column) {
    constexpr std::size_t blockSize = 240;
    std::size_t count = 0;
    for (std::size_t start = 0; start < column.size(); start += blockSize) {
        std::uint8_t inBlock = 0;
        for (const char byte : column.substr(start, blockSize))
            inBlock += endsVarint(byte) ? 1 : 0;
        count += inBlock;
    }
    return count;
}

std::string_view lastVarint(std::string_view column) {
    std::size_t start = column.size() - 1;
    while (start > 0 && !endsVarint(column[start - 1]))
        --start;
    return column.substr(start);
}

std::optional<std::uint64_t> sumOfDeltas(std::string_view column) {
    constexpr std::size_t longest = 5;
    constexpr std::size_t blockSize = 512;
    const std::size_t firstSize = std::ranges::find_if(column, endsVarint) - column.begin() + 1;
    if (firstSize < longest || firstSize > column.size())
        return std::nullopt;
    const auto* const bytes = reinterpret_cast<const std::int8_t*>(column.data());
    std::uint64_t total = VarintCursor(column).take();
    for (std::size_t start = firstSize; start < column.size(); start += blockSize) {
        // Sum n is of the bytes that have at least n bytes of their own varint before them.
        std::array<std::uint16_t, longest> sums{};
        std::uint8_t tooLong = 0;
        const std::size_t end = std::min(column.size(), start + blockSize);
        for (std::size_t at = start; at < end; ++at) {
            std::uint8_t bits = bytes[at] & 0x7f;
            for (std::size_t before = 0; before < longest; ++before) {
                sums[before] += bits;
                bits &= bytes[at - before - 1] < 0 ? 0xff : 0;
            }
            tooLong |= bits;
        }
        if (tooLong != 0)
            return std::nullopt;
        total += sums[0];
        for (std::size_t before = 1; before < longest; ++before)
            total += std::uint64_t{127} * sums[before] << 7 * (before - 1);
    }
    return total;
}

} // namespace wakeline::perfetto
