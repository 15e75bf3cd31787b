#pragma once

#include "model/text.h"

#include <initializer_list>
#include <optional>
#include <string>

namespace wakeline {

/// Builds RFC 4180 rows in UTF-8, the same in every locale.
class CsvWriter {
public:
    /// Unless `verbatim`, text that a spreadsheet would run as a formula gets a leading apostrophe.
    explicit CsvWriter(bool verbatim, char separator = ',') : verbatim_(verbatim), separator_(separator) {}

    CsvWriter& text(std::string_view cell);
    CsvWriter& texts(std::initializer_list<std::string_view> cells);
    CsvWriter& number(std::int64_t cell) {
        appendNumber(buffer_, cell);
        return empty();
    }
    template <typename T>
    CsvWriter& number(std::optional<T> cell) {
        return cell ? number(*cell) : empty();
    }
    /// A number that is written out already.
    CsvWriter& digits(std::string_view cell) {
        buffer_ += cell;
        return empty();
    }
    CsvWriter& flag(bool cell) { return number(cell ? 1 : 0); }
    CsvWriter& empty() {
        buffer_ += separator_;
        return *this;
    }
    void endRow() {
        buffer_.back() = '\r';
        buffer_ += '\n';
    }

    [[nodiscard]] std::string_view bytes() const { return buffer_; }
    void clear() { buffer_.clear(); }

private:
    std::string buffer_;
    bool verbatim_;
    char separator_;
};

} // namespace wakeline
