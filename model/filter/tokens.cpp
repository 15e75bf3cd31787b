#include "model/filter/tokens.h"

#include "model/base/text.h"

#include <array>

namespace wakeline {
namespace {

using TokenKind = FilterToken::Kind;

struct FilterSymbol {
    std::string_view text;
    TokenKind kind;
    FilterOperator op = FilterOperator::Equal;
};

/// The longer before the shorter.
constexpr std::array<FilterSymbol, 15> filterSymbols{{{"==", TokenKind::Operator, FilterOperator::Equal},
                                                      {"!=", TokenKind::Operator, FilterOperator::NotEqual},
                                                      {"<=", TokenKind::Operator, FilterOperator::AtMost},
                                                      {">=", TokenKind::Operator, FilterOperator::AtLeast},
                                                      {"=~", TokenKind::Operator, FilterOperator::Match},
                                                      {"!~", TokenKind::Operator, FilterOperator::NoMatch},
                                                      {"&&", TokenKind::And},
                                                      {"||", TokenKind::Or},
                                                      {"=", TokenKind::Operator, FilterOperator::Equal},
                                                      {"<", TokenKind::Operator, FilterOperator::Less},
                                                      {">", TokenKind::Operator, FilterOperator::Greater},
                                                      {"~", TokenKind::Operator, FilterOperator::Match},
                                                      {"!", TokenKind::Not},
                                                      {"(", TokenKind::Open},
                                                      {")", TokenKind::Close}}};

const FilterSymbol* symbolStarting(std::string_view text) {
    for (const FilterSymbol& symbol : filterSymbols) {
        if (text.starts_with(symbol.text))
            return &symbol;
    }
    return nullptr;
}

FilterToken quotedToken(std::string_view text) {
    FilterToken token{TokenKind::UnclosedQuote, {}, 0, text.size()};
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at] == text.front())
            return {TokenKind::Quoted, token.text, 0, at + 1};
        // Any other backslash stays, for patterns such as "\d".
        if (text[at] == '\\' && at + 1 < text.size() &&
            (text[at + 1] == text.front() || text[at + 1] == '\\'))
            ++at;
        token.text += text[at];
    }
    return token;
}

/// A value may hold operators and pairs of brackets: `<idle>`, `^(a|b)`.
std::size_t lengthOfBareValue(std::string_view text) {
    std::size_t length = 0;
    for (int depth = 0; length < text.size() && !isSpace(text[length]); ++length) {
        depth += text[length] == '(' ? 1 : text[length] == ')' ? -1 : 0;
        if (depth < 0 || text.substr(length, 2) == "&&" || text.substr(length, 2) == "||")
            break;
    }
    return text.starts_with('=') ? 0 : length;
}

FilterToken tokenStarting(std::string_view text, bool isValue) {
    if (text.front() == '"' || text.front() == '\'')
        return quotedToken(text);
    if (const std::size_t length = isValue ? lengthOfBareValue(text) : 0; length != 0)
        return {TokenKind::Word, std::string(text.substr(0, length)), 0, length};
    if (const FilterSymbol* symbol = symbolStarting(text))
        return {symbol->kind, std::string(symbol->text), 0, symbol->text.size(), symbol->op};
    std::size_t length = 0;
    while (length < text.size() && !isSpace(text[length]) && symbolStarting(text.substr(length)) == nullptr)
        ++length;
    const std::string_view word = text.substr(0, length);
    const TokenKind kind = word == "and" || word == "AND"   ? TokenKind::And
                           : word == "or" || word == "OR"   ? TokenKind::Or
                           : word == "not" || word == "NOT" ? TokenKind::Not
                                                            : TokenKind::Word;
    return {kind, std::string(word), 0, length};
}

} // namespace

std::vector<FilterToken> tokenizeFilter(std::string_view text) {
    std::vector<FilterToken> tokens;
    bool isValue = false;
    for (std::size_t at = 0; at < text.size();) {
        if (isSpace(text[at])) {
            ++at;
            continue;
        }
        FilterToken& token = tokens.emplace_back(tokenStarting(text.substr(at), isValue));
        token.offset = at;
        at = token.end();
        // Not after < and >, so that `Box<i>::run` is no comparison.
        isValue = token.kind == TokenKind::Operator && token.op != FilterOperator::Less &&
                  token.op != FilterOperator::Greater;
    }
    tokens.push_back({TokenKind::End, {}, text.size()});
    return tokens;
}

} // namespace wakeline
