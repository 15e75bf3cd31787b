#pragma once

#include "parsers/ftrace/c_lexer.h"
#include "parsers/ftrace/expression.h"

#include <map>

namespace wakeline::ftrace {

/// Parses the C of one event's print format by recursive descent. Throws UnsupportedFormat.
class ExpressionParser {
public:
    using Node = ExpressionPool::Node;

    /// The nodes point into `format`, which must outlive them.
    ExpressionParser(const EventFormat& format, std::uint8_t longSize, ExpressionPool& pool);

    /// The format string, then its arguments.
    std::vector<Node> parseAll();

private:
    struct TypeName {
        /// Absent for a typedef that is not known here.
        std::optional<IntType> type;
        IntType pointee{1, false};
    };

    Node conditional();
    Node binary(int lowestPrecedence);
    Node unary();
    Node prefixed();
    Node primary();
    Node named(const std::string& word);
    Node statementExpression();
    Node sizeOf();
    Node call(std::string_view function);
    Node nameTable(Expression::Kind kind);
    const Field& fieldName();

    [[nodiscard]] bool atCast() const;
    TypeName typeName(std::size_t end);
    [[nodiscard]] std::size_t endOfType(std::size_t from) const;

    [[nodiscard]] const Token& at(std::size_t index) const {
        return tokens_[std::min(index, tokens_.size() - 1)];
    }
    const Token& take() { return at(next_++); }
    bool accept(std::string_view punctuation);
    void expect(std::string_view punctuation);

    const EventFormat& format_;
    std::uint8_t longSize_;
    ExpressionPool& pool_;
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
    int depth_ = 0;
    /// The variables of statement expressions, which the kernel's min() and max() expand to.
    std::map<std::string, Node> locals_;
};

} // namespace wakeline::ftrace
