#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wakeline {

enum class FilterOperator : std::uint8_t { Equal, NotEqual, Less, AtMost, Greater, AtLeast, Match, NoMatch };

struct FilterToken {
    enum class Kind : std::uint8_t { End, Word, Quoted, UnclosedQuote, Operator, And, Or, Not, Open, Close };

    Kind kind = Kind::End;
    /// Without quotes and escapes.
    std::string text;
    std::size_t offset = 0;
    std::size_t length = 0;
    FilterOperator op = FilterOperator::Equal;

    [[nodiscard]] std::size_t end() const { return offset + length; }
    [[nodiscard]] bool isText() const { return kind == Kind::Word || kind == Kind::Quoted; }
};

/// Takes any text. The last token is End.
std::vector<FilterToken> tokenizeFilter(std::string_view text);

} // namespace wakeline
