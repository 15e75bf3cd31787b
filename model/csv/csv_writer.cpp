#include "model/csv/csv_writer.h"

namespace wakeline {
namespace {

bool startsLikeFormula(std::string_view cell) {
    if (cell.empty())
        return false;
    const char c = cell.front();
    return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
}

} // namespace

CsvWriter& CsvWriter::text(std::string_view cell) {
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

CsvWriter& CsvWriter::texts(std::initializer_list<std::string_view> cells) {
    for (const std::string_view cell : cells)
        text(cell);
    return *this;
}

} // namespace wakeline
