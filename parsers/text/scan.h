#pragma once

#include "model/text.h"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace wakeline::text {

/// Takes the parts of a line from left to right. Every line passes through here, so it is all inline.
class Scan {
public:
    explicit Scan(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

    [[nodiscard]] bool isAtEnd() const { return at_ == end_; }
    /// NUL at the end.
    [[nodiscard]] char peek() const { return at_ != end_ ? *at_ : '\0'; }
    [[nodiscard]] const char* position() const { return at_; }
    [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

    void skip(std::size_t count) { at_ += std::min(count, rest().size()); }
    /// Returns whether there were any.
    bool skipSpaces() {
        return !takeWhile([](char c) { return c == ' '; }).empty();
    }

    bool take(char c) {
        const bool isThere = at_ != end_ && *at_ == c;
        at_ += isThere ? 1 : 0;
        return isThere;
    }
    [[gnu::always_inline]] bool take(std::string_view literal) {
        if (rest().size() < literal.size() || !std::equal(literal.begin(), literal.end(), at_))
            return false;
        at_ += literal.size();
        return true;
    }

    template <typename Predicate>
    std::string_view takeWhile(Predicate isWanted) {
        const char* start = at_;
        const char* stop = at_;
        while (stop != end_ && isWanted(*stop))
            ++stop;
        at_ = stop;
        return {start, stop};
    }
    std::string_view takeWord() {
        return takeWhile([](char c) { return c != ' '; });
    }

    /// Returns how many digits there were. A number that is too long becomes the largest there is.
    std::size_t takeDigits(std::uint64_t& value) {
        const char* stop = at_;
        std::uint64_t sum = 0;
        for (; stop != end_ && isDigit(*stop); ++stop)
            sum = sum * 10 + static_cast<unsigned>(*stop - '0');
        const auto count = static_cast<std::size_t>(stop - at_);
        at_ = stop;
        value = count <= 19 ? sum : std::numeric_limits<std::uint64_t>::max();
        return count;
    }
    /// A decimal number of at most 18 digits, with or without a minus.
    bool takeInteger(std::int64_t& value) {
        const bool isNegative = take('-');
        std::uint64_t size = 0;
        if (const std::size_t digits = takeDigits(size); digits == 0 || digits > 18)
            return false;
        value = isNegative ? -static_cast<std::int64_t>(size) : static_cast<std::int64_t>(size);
        return true;
    }
    /// Digits that spell a number below `limit`.
    template <typename T>
    bool takeBelow(std::uint64_t limit, T& value) {
        std::uint64_t number = 0;
        if (takeDigits(number) == 0 || number >= limit)
            return false;
        value = static_cast<T>(number);
        return true;
    }

private:
    const char* at_;
    const char* end_;
};

} // namespace wakeline::text
