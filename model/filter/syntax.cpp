#include "model/filter/syntax.h"

#include "model/base/text.h"
#include "model/filter/filter.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

bool canBeFieldName(const FilterToken& token) {
    return token.kind == FilterToken::Kind::Quoted ||
           (token.kind == FilterToken::Kind::Word && !isDigit(token.text.front()) &&
            std::ranges::all_of(token.text, [](char c) { return isWordCharacter(c) || c == '.'; }));
}

class FilterParser {
public:
    using Kind = FilterToken::Kind;

    explicit FilterParser(std::string_view text) : text_(text), tokens_(tokenizeFilter(text)) {}

    FilterNode parseAll() {
        if (peek().kind == Kind::End)
            return {};
        FilterNode node = parseAny(0);
        if (peek().kind == Kind::Close)
            fail(peek(), "This bracket closes nothing.");
        if (peek().kind != Kind::End)
            failForLackOfJoin();
        return node;
    }

    /// Whether a text that does not parse is a mistake, rather than plain text such as `Box<i>::run`.
    [[nodiscard]] bool isMeantAsExpression() const {
        for (std::size_t at = 0; tokens_[at].kind != Kind::End; ++at) {
            const FilterToken& token = tokens_[at];
            if ((token.kind == Kind::And || token.kind == Kind::Or) && !isLetter(token.text.front()))
                return true;
            if (token.kind != Kind::Operator || at == 0 || !canBeFieldName(tokens_[at - 1]))
                continue;
            const bool isAngle = token.op == FilterOperator::Less || token.op == FilterOperator::Greater;
            const char next = token.end() < text_.size() ? text_[token.end()] : ' ';
            const bool standsApart =
                tokens_[at - 1].end() < token.offset && (isSpace(next) || !hasAngleAfter(at));
            if (!isAngle || standsApart || (isDigit(next) && !hasAngleAfter(at)))
                return true;
        }
        return tokens_.front().kind == Kind::UnclosedQuote;
    }

private:
    [[nodiscard]] bool hasAngleAfter(std::size_t at) const {
        return tokens_[at].op == FilterOperator::Less && at + 2 < tokens_.size() &&
               tokens_[at + 2].text == ">";
    }
    [[nodiscard]] const FilterToken& peek() const { return tokens_[next_]; }
    [[nodiscard]] bool isAtComparison() const {
        return canBeFieldName(peek()) && tokens_[next_ + 1].kind == Kind::Operator;
    }
    bool take(Kind kind) {
        const bool isThere = peek().kind == kind;
        next_ += isThere ? 1 : 0;
        return isThere;
    }
    [[noreturn]] static void fail(const FilterToken& token, const std::string& message) {
        throw FilterError(token.kind == Kind::UnclosedQuote ? "This quote is never closed." : message,
                          token.offset, token.length);
    }
    [[noreturn]] void failForLackOfJoin() const {
        fail(peek(), peek().kind == Kind::Operator
                         ? fmt::format("{} needs a column or a field on its left.", peek().text)
                         : "Expected && or || before this. A value with spaces in it needs quotes.");
    }
    static FilterNode simplified(FilterNode node) {
        if (node.children.size() != 1)
            return node;
        return std::move(node.children.front());
    }

    FilterNode parseAny(unsigned depth) {
        FilterNode node{FilterNode::Kind::Any};
        do
            node.children.push_back(parseAllOf(depth));
        while (take(Kind::Or));
        return simplified(std::move(node));
    }

    FilterNode parseAllOf(unsigned depth) {
        FilterNode node{FilterNode::Kind::All};
        do // a comparison needs no && before it, so that a piece of an event's text can be pasted
            node.children.push_back(parseTerm(depth));
        while (take(Kind::And) || isAtComparison());
        return simplified(std::move(node));
    }

    FilterNode parseTerm(unsigned depth) {
        const FilterToken& first = peek();
        if (depth > deepestFilter)
            fail(first, fmt::format("A filter can nest at most {} deep.", deepestFilter));
        if (take(Kind::Not)) {
            FilterNode node{FilterNode::Kind::Not};
            node.children.push_back(parseTerm(depth + 1));
            return node;
        }
        if (take(Kind::Open)) {
            FilterNode node = parseAny(depth + 1);
            if (peek().kind == Kind::End)
                fail(first, "This bracket is never closed.");
            if (!take(Kind::Close))
                failForLackOfJoin();
            return node;
        }
        if (first.kind == Kind::Operator)
            failForLackOfJoin();
        if (!first.isText())
            fail(first, "Expected a comparison or words to look for.");
        return isAtComparison() ? parseComparison() : parseWords();
    }

    FilterNode parseComparison() {
        FilterNode node{
            FilterNode::Kind::Compare, {}, tokens_[next_], tokens_[next_ + 1].op, tokens_[next_ + 2]};
        if (!node.value.isText())
            fail(node.value, fmt::format("Expected a value after {}.", tokens_[next_ + 1].text));
        next_ += 3;
        const bool isUnitNext = peek().kind == Kind::Word && !isAtComparison() &&
                                TimeArgument::parse(node.value.text + ' ' + peek().text);
        if (node.value.kind == Kind::Word && isUnitNext && !isDigit(peek().text.front())) {
            node.value.text += peek().text;
            node.value.length = tokens_[next_++].end() - node.value.offset;
        }
        return node;
    }

    FilterNode parseWords() {
        FilterNode node{.kind = FilterNode::Kind::Words, .value = tokens_[next_++]};
        if (node.value.kind == Kind::Quoted)
            return node;
        while (peek().kind == Kind::Word && !isAtComparison())
            node.value.length = tokens_[next_++].end() - node.value.offset;
        node.value.text = text_.substr(node.value.offset, node.value.length);
        return node;
    }

    std::string_view text_;
    std::vector<FilterToken> tokens_;
    std::size_t next_ = 0;
};

} // namespace

FilterNode parseFilter(std::string_view text) {
    if (text.size() > longestFilter) {
        throw FilterError(fmt::format("A filter can be at most {} long.", counted(longestFilter, "byte")),
                          longestFilter, text.size() - longestFilter);
    }
    FilterParser parser(text);
    try {
        return parser.parseAll();
    } catch (const FilterError&) {
        if (parser.isMeantAsExpression())
            throw;
    }
    return {.kind = FilterNode::Kind::Words,
            .value = {FilterToken::Kind::Word, std::string(trimmed(text)), 0, text.size()}};
}

} // namespace wakeline
