#pragma once

#include "model/base/cell.h"
#include "model/base/text.h"

#include <string>

namespace wakeline {

/// Builds RFC 4180 rows in UTF-8, the same in every locale.
class CsvWriter {
public:
    /// Unless `verbatim`, text that a spreadsheet would run as a formula gets a leading apostrophe.
    explicit CsvWriter(bool verbatim, char separator = ',') : verbatim_(verbatim), separator_(separator) {}

    CsvWriter& text(std::string_view cell);
    CsvWriter& number(std::int64_t cell);
    /// A number that is written out already.
    CsvWriter& digits(std::string_view cell) {
        size_ += cell.copy(room(cell.size()), cell.size());
        return empty();
    }
    CsvWriter& cell(const Cell& value) {
        if (value.type == Cell::Type::Integer && value.text.empty())
            return number(value.integer);
        return value.type == Cell::Type::Text ? text(value.text)
               : value.isEmpty()              ? empty()
                                              : digits(value.toString());
    }
    CsvWriter& empty() { return put(separator_); }
    void endRow() {
        buffer_[size_ - 1] = '\r';
        put('\n');
    }

    [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }
    void clear() { size_ = 0; }

private:
    [[gnu::noinline]] CsvWriter& awkwardText(std::string_view cell);
    /// Where that many more bytes can go. Appending to a string would cost a call for each.
    char* room(std::size_t bytes) {
        if (buffer_.size() - size_ < bytes) [[unlikely]]
            buffer_.resize((size_ + bytes) * 3 / 2);
        return buffer_.data() + size_;
    }
    CsvWriter& put(char c) {
        *room(1) = c;
        ++size_;
        return *this;
    }

    std::string buffer_;
    std::size_t size_ = 0;
    bool verbatim_;
    char separator_;
};

} // namespace wakeline
