#pragma once

#include "model/base/text.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

namespace wakeline::text {

/// Takes the parts of a line from left to right. Every line passes through here, so it is all inline.
class Scan {
public:
    explicit Scan(std::string_view text)
        : at_(text.data()), end_(text.data() + text.size()), isLong_(text.size() >= 8) {}

    [[nodiscard]] bool isAtEnd() const { return at_ == end_; }
    /// NUL at the end.
    [[nodiscard]] char peek() const { return at_ != end_ ? *at_ : '\0'; }
    [[nodiscard]] const char* position() const { return at_; }
    [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

    void skip(std::size_t count) { at_ += std::min(count, rest().size()); }
    /// Returns whether there were any.
    [[gnu::always_inline]] bool skipSpaces() {
        return !takeUpTo([](Word word) { return word ^ repeated(' '); }).empty();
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
    [[gnu::always_inline]] std::string_view takeWord() {
        return takeUpTo([](Word word) { return firstEqual(word, ' '); });
    }
    /// Up to a space or a colon.
    [[gnu::always_inline]] std::string_view takeLabel() {
        return takeUpTo([](Word word) { return firstEqual(word, ' ') | firstEqual(word, ':'); });
    }

    /// Returns how many digits there were. A number that is too long becomes the largest there is.
    [[gnu::always_inline]] std::size_t takeDigits(std::uint64_t& value) {
        const Word digits = ahead() ^ repeated('0');
        const Word others = (digits | (digits + repeated(0x7f - 9))) & repeated(0x80);
        if (others == 0) [[unlikely]] {
            const auto [number, length] = longNumber(rest());
            value = number;
            at_ += length;
            return length;
        }
        const std::size_t count = bytesBefore(others);
        at_ += count;
        // Neighbouring digits are joined, then neighbouring pairs, then fours.
        Word sum = digits << (63 - 8 * count) << 1;
        sum = (sum * 10 + (sum >> 8)) & 0x00ff00ff00ff00ff;
        sum = (sum * 100 + (sum >> 16)) & 0x0000ffff0000ffff;
        value = (sum * 10000 + (sum >> 32)) & 0xffffffff;
        return count;
    }
    /// A decimal number of at most 18 digits, with or without a minus.
    [[gnu::always_inline]] bool takeInteger(std::int64_t& value) {
        const bool isNegative = take('-');
        std::uint64_t size = 0;
        if (const std::size_t digits = takeDigits(size); digits == 0 || digits > 18)
            return false;
        value = isNegative ? -static_cast<std::int64_t>(size) : static_cast<std::int64_t>(size);
        return true;
    }
    /// Digits that spell a number below `limit`.
    template <typename T>
    [[gnu::always_inline]] bool takeBelow(std::uint64_t limit, T& value) {
        std::uint64_t number = 0;
        if (takeDigits(number) == 0 || number >= limit)
            return false;
        value = static_cast<T>(number);
        return true;
    }

private:
    /// Eight characters, the first in the lowest byte.
    using Word = std::uint64_t;

    static constexpr Word repeated(unsigned char byte) { return Word{0x0101010101010101} * byte; }
    /// The lowest byte that is not 0 marks the first `c`.
    static constexpr Word firstEqual(Word word, unsigned char c) {
        word ^= repeated(c);
        return (word - repeated(1)) & ~word & repeated(0x80);
    }
    static std::size_t bytesBefore(Word marks) { return static_cast<unsigned>(std::countr_zero(marks)) / 8; }

    /// Filled with NUL beyond the end.
    [[nodiscard]] [[gnu::always_inline]] Word ahead() const {
        Word word = 0;
        if (std::endian::native != std::endian::little || !isLong_ || at_ == end_) [[unlikely]]
            return wordOf(rest());
        if (end_ - at_ >= 8) [[likely]] {
            std::memcpy(&word, at_, sizeof word);
            return word;
        }
        std::memcpy(&word, end_ - 8, sizeof word);
        return word >> (8 * (8 - (end_ - at_)));
    }

    template <typename MarkStops>
    [[gnu::always_inline]] std::string_view takeUpTo(MarkStops markStops) {
        const char* start = at_;
        Word stops = markStops(ahead());
        for (; stops == 0 && end_ - at_ > 8; stops = markStops(ahead()))
            at_ += 8;
        skip(bytesBefore(stops));
        return {start, at_};
    }

    // The rare cases take values, so that a Scan can stay in registers.

    [[gnu::noinline, gnu::pure]] static Word wordOf(std::string_view text) {
        Word word = 0;
        for (std::size_t left = std::min(sizeof word, text.size()); left > 0; --left)
            word = word << 8 | static_cast<unsigned char>(text[left - 1]);
        return word;
    }

    /// The number at the start of `text`, and how many digits it has.
    [[gnu::noinline, gnu::pure]] static std::pair<std::uint64_t, std::size_t>
    longNumber(std::string_view text) {
        std::uint64_t value = 0;
        std::size_t count = 0;
        for (; count < text.size() && isDigit(text[count]); ++count)
            value = value * 10 + static_cast<unsigned>(text[count] - '0');
        return {count <= 19 ? value : std::numeric_limits<std::uint64_t>::max(), count};
    }

    const char* at_;
    const char* end_;
    /// Whether the eight characters before the end may be read.
    bool isLong_;
};

} // namespace wakeline::text
