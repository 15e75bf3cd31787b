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
        buffer_ += '"';
    if (!verbatim_ && startsLikeFormula(cell))
        buffer_ += '\'';
    if (needsQuotes == 0)
        return digits(cell);
    for (const char c : cell)
        buffer_.append(c == '"' ? 2 : 1, c);
    buffer_ += '"';
    return empty();
}

CsvWriter& CsvWriter::texts(std::initializer_list<std::string_view> cells) {
    for (const std::string_view cell : cells)
        text(cell);
    return *this;
}

} // namespace wakeline
