#include "parsers/ftrace/c_lexer.h"

#include "model/base/text.h"

#include <algorithm>
#include <array>

namespace wakeline::ftrace {
namespace {

constexpr std::array<std::string_view, 9> pairs{"->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

char takeEscape(std::string_view& source) {
    const bool isHex = source.starts_with('x');
    const std::string_view candidates = source.substr(isHex ? 1 : 0, isHex ? 2 : 3);
    unsigned value = 0;
    const auto [end, error] =
        std::from_chars(candidates.data(), candidates.data() + candidates.size(), value, isHex ? 16 : 8);
    if (error == std::errc()) {
        source.remove_prefix(static_cast<std::size_t>(end - source.data()));
        return static_cast<char>(value);
    }
    const char letter = source.front();
    source.remove_prefix(1);
    return letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter;
}

std::string takeQuoted(std::string_view& source) {
    const char quote = source.front();
    source.remove_prefix(1);
    std::string text;
    while (!source.empty()) {
        const char c = source.front();
        source.remove_prefix(1);
        if (c == quote)
            return text;
        text += c == '\\' && !source.empty() ? takeEscape(source) : c;
    }
    throw UnsupportedFormat();
}

} // namespace

std::vector<Token> tokenize(std::string_view source) {
    std::vector<Token> tokens;
    while (!source.empty()) {
        const char first = source.front();
        if (isSpace(first)) {
            source.remove_prefix(1);
        } else if (first == '\'') {
            tokens.push_back({Token::Kind::Character, takeQuoted(source)});
        } else if (first == '"') {
            if (tokens.empty() || tokens.back().kind != Token::Kind::String)
                tokens.push_back({Token::Kind::String, {}});
            tokens.back().text += takeQuoted(source);
        } else {
            Token::Kind kind = Token::Kind::Punctuation;
            std::size_t length = std::ranges::find(pairs, source.substr(0, 2)) != pairs.end() ? 2 : 1;
            if (isWordCharacter(first)) {
                kind = isDigit(first) ? Token::Kind::Number : Token::Kind::Word;
                length = static_cast<std::size_t>(std::ranges::find_if_not(source, isWordCharacter) -
                                                  source.begin());
            }
            tokens.push_back({kind, std::string(source.substr(0, length))});
            source.remove_prefix(length);
        }
    }
    tokens.emplace_back();
    return tokens;
}

} // namespace wakeline::ftrace
