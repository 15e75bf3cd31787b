#include "model/export/csv_writer.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace wakeline {
namespace {

bool startsLikeFormula(std::string_view cell) {
    if (cell.empty())
        return false;
    const char c = cell.front();
    return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
}

/// Whether a cell may need quotes or repair. It checks 16 bytes at once, and few cells need a closer look.
bool mayNeedCare(std::string_view cell, char separator) {
    using Bytes [[gnu::vector_size(16)]] = signed char;
    constexpr std::size_t half = sizeof(Bytes) / 2;
    const auto eightAt = [&](std::size_t at) {
        std::uint64_t word = 0;
        std::memcpy(&word, cell.data() + at, half);
        return word;
    };
    // Bytes above ASCII are negative.
    const auto isSpecial = [&](auto c) {
        return (c < ' ') | (c == '"') | (c == static_cast<signed char>(separator));
    };
    if (cell.size() < half)
        return std::ranges::any_of(cell, [&](char c) { return isSpecial(static_cast<signed char>(c)) != 0; });
    using Words = std::array<std::uint64_t, 2>;
    Bytes found{};
    for (std::size_t at = 0; at < cell.size(); at += sizeof(Bytes)) {
        const std::size_t last = cell.size() - half;
        found |= isSpecial(
            std::bit_cast<Bytes>(Words{eightAt(std::min(at, last)), eightAt(std::min(at + half, last))}));
    }
    const auto words = std::bit_cast<Words>(found);
    return (words[0] | words[1]) != 0;
}

} // namespace

CsvWriter& CsvWriter::text(std::string_view cell) {
    return startsLikeFormula(cell) || mayNeedCare(cell, separator_) ? awkwardText(cell) : digits(cell);
}

CsvWriter& CsvWriter::awkwardText(std::string_view cell) {
    // No early exit, so that the compiler can vectorise the scan.
    unsigned char needsQuotes = 0;
    unsigned char allBits = 0;
    for (const char c : cell) {
        needsQuotes |= static_cast<unsigned char>((c == separator_) + (c == '"') + (c == '\n') + (c == '\r'));
        allBits |= static_cast<unsigned char>(c);
    }
    std::string repaired;
    if (allBits >= 0x80)
        cell = repaired = validUtf8(cell);

    if (needsQuotes != 0)
        put('"');
    if (!verbatim_ && startsLikeFormula(cell))
        put('\'');
    if (needsQuotes == 0)
        return digits(cell);
    for (const char c : cell) {
        if (c == '"')
            put(c);
        put(c);
    }
    put('"');
    return empty();
}

CsvWriter& CsvWriter::number(std::int64_t cell) {
    constexpr std::size_t longest = 20;
    char* const start = room(longest);
    size_ += static_cast<std::size_t>(std::to_chars(start, start + longest, cell).ptr - start);
    return empty();
}

} // namespace wakeline
