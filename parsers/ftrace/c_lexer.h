#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace wakeline::ftrace {

/// Thrown for a print format that is damaged, or that uses C which the evaluator does not have.
class UnsupportedFormat : public std::exception {};

struct Token {
    enum class Kind : std::uint8_t { End, Word, Number, Character, String, Punctuation };

    Kind kind = Kind::End;
    /// Without quotes and escapes. Adjacent strings are one token.
    std::string text;

    [[nodiscard]] bool is(std::string_view punctuation) const {
        return kind == Kind::Punctuation && text == punctuation;
    }
};

/// Splits C source. The last token is End.
std::vector<Token> tokenize(std::string_view source);

} // namespace wakeline::ftrace
