#include "parsers/ftrace/expression_parser.h"

#include "model/base/text.h"
#include "parsers/ftrace/print_helpers.h"

#include <algorithm>
#include <array>

namespace wakeline::ftrace {
namespace {

using Kind = Expression::Kind;
using Node = ExpressionParser::Node;

constexpr int maxDepth = 400;

struct Infix {
    std::string_view text;
    int precedence;
    /// Unused for || and &&, which become conditionals.
    Operator op;
};
constexpr std::array<Infix, 18> infixes{{
    {"||", 1, Operator::BitOr},
    {"&&", 2, Operator::BitAnd},
    {"|", 3, Operator::BitOr},
    {"^", 4, Operator::BitXor},
    {"&", 5, Operator::BitAnd},
    {"==", 6, Operator::Equal},
    {"!=", 6, Operator::NotEqual},
    {"<", 7, Operator::Less},
    {"<=", 7, Operator::LessEqual},
    {">", 7, Operator::Greater},
    {">=", 7, Operator::GreaterEqual},
    {"<<", 8, Operator::ShiftLeft},
    {">>", 8, Operator::ShiftRight},
    {"+", 9, Operator::Add},
    {"-", 9, Operator::Subtract},
    {"*", 10, Operator::Multiply},
    {"/", 10, Operator::Divide},
    {"%", 10, Operator::Remainder},
}};

void require(bool condition) {
    if (!condition)
        throw UnsupportedFormat();
}

/// Counts a level of recursion for the length of a scope.
class Nesting {
public:
    explicit Nesting(int& depth) : depth_(depth) { require(++depth_ <= maxDepth); }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

private:
    int& depth_;
};

} // namespace

ExpressionParser::ExpressionParser(const EventFormat& format, std::uint8_t longSize, ExpressionPool& pool)
    : format_(format), longSize_(longSize), pool_(pool), tokens_(tokenize(format.printFormat)) {}

bool ExpressionParser::accept(std::string_view punctuation) {
    if (!at(next_).is(punctuation))
        return false;
    ++next_;
    return true;
}

void ExpressionParser::expect(std::string_view punctuation) {
    require(accept(punctuation));
}

std::vector<Node> ExpressionParser::parseAll() {
    std::vector<Node> nodes{conditional()};
    while (accept(","))
        nodes.push_back(conditional());
    require(at(next_).kind == Token::Kind::End);
    return nodes;
}

Node ExpressionParser::conditional() {
    const Nesting nesting(depth_);
    const Node condition = binary(1);
    if (!accept("?"))
        return condition;
    const Node whenTrue = at(next_).is(":") ? condition : conditional();
    expect(":");
    return pool_.conditional(condition, whenTrue, conditional());
}

Node ExpressionParser::binary(int lowestPrecedence) {
    Node left = unary();
    while (true) {
        const auto* infix =
            std::ranges::find_if(infixes, [&](const Infix& one) { return at(next_).is(one.text); });
        if (infix == infixes.end() || infix->precedence < lowestPrecedence)
            return left;
        take();
        const Node right = binary(infix->precedence + 1);
        if (infix->text == "||")
            left = pool_.conditional(left, pool_.number(1), pool_.truth(right));
        else if (infix->text == "&&")
            left = pool_.conditional(left, pool_.truth(right), pool_.number(0));
        else
            left = pool_.binary(infix->op, left, right);
    }
}

Node ExpressionParser::unary() {
    const Nesting nesting(depth_);
    if (const Node node = prefixed())
        return node;
    Node node = primary();
    while (accept("[")) {
        node = pool_.element(node, conditional());
        expect("]");
    }
    return node;
}

/// A prefix operator or a cast, with its operand. Null if there is none here.
Node ExpressionParser::prefixed() {
    if (accept("+"))
        return unary();
    if (accept("-"))
        return pool_.binary(Operator::Subtract, pool_.number(0), unary());
    if (accept("~"))
        return pool_.binary(Operator::BitXor, pool_.number(~std::uint64_t{0}), unary());
    if (accept("!"))
        return pool_.binary(Operator::Equal, pool_.number(0), unary());
    if (accept("*"))
        return pool_.element(unary(), pool_.number(0));
    if (accept("&")) {
        const Node operand = unary();
        return operand->field != nullptr ? pool_.field(Kind::FieldBytes, *operand->field) : pool_.unknown();
    }
    if (!atCast())
        return nullptr;
    take();
    const TypeName name = typeName(endOfType(next_));
    expect(")");
    const Node operand = unary();
    return name.type ? pool_.cast(operand, *name.type, name.pointee) : operand;
}

/// The index of the first token from `from` on that cannot be part of a type's name.
std::size_t ExpressionParser::endOfType(std::size_t from) const {
    std::size_t index = from;
    for (bool sawStar = false; at(index).is("*") || (at(index).kind == Token::Kind::Word && !sawStar);
         ++index) {
        sawStar = at(index).is("*");
        if (!contains(at(index).text, "typeof") || !at(index + 1).is("("))
            continue;
        int open = 0;
        do {
            ++index;
            open += at(index).is("(") ? 1 : at(index).is(")") ? -1 : 0;
        } while (open > 0 && at(index).kind != Token::Kind::End);
    }
    return index;
}

/// With no table of typedefs, `(name)` is a cast if the name looks like a type or an operand follows.
bool ExpressionParser::atCast() const {
    if (!at(next_).is("(") || at(next_ + 1).kind != Token::Kind::Word)
        return false;
    const std::size_t end = endOfType(next_ + 1);
    if (!at(end).is(")"))
        return false;
    const std::string& word = at(next_ + 1).text;
    const Token& after = at(end + 1);
    const bool operandFollows = after.kind == Token::Kind::Word || after.kind == Token::Kind::Number ||
                                after.is("(") || after.is("~") || after.is("!");
    return end > next_ + 2 || operandFollows || word.ends_with("_t") ||
           integerType(word, longSize_).has_value();
}

ExpressionParser::TypeName ExpressionParser::typeName(std::size_t end) {
    std::string words;
    bool isPointer = false;
    bool isTypeof = false;
    while (next_ < end) {
        const Token& token = take();
        isTypeof = isTypeof || token.is("(");
        isPointer = token.is("*");
        if (token.kind == Token::Kind::Word)
            words.append(token.text).append(" ");
    }
    const std::optional<IntType> named = isTypeof ? std::nullopt : integerType(words, longSize_);
    if (isPointer)
        return {IntType{longSize_, false}, named.value_or(IntType{1, false})};
    return {named};
}

Node ExpressionParser::primary() {
    const Token& token = take();
    switch (token.kind) {
    case Token::Kind::Number:
        if (const auto literal = IntLiteral::parse(token.text, longSize_))
            return pool_.number(literal->value, literal->type);
        throw UnsupportedFormat();
    case Token::Kind::Character: return pool_.number(static_cast<unsigned char>(token.text[0]));
    case Token::Kind::String: return pool_.string(token.text);
    case Token::Kind::Word: return named(token.text);
    default: break;
    }
    require(token.is("("));
    if (at(next_).text == "REC" && at(next_ + 1).is(")")) {
        next_ += 2;
        return named("REC");
    }
    const Node inner = accept("{") ? statementExpression() : conditional();
    expect(")");
    return inner;
}

const Field& ExpressionParser::fieldName() {
    const Field* field = format_.find(take().text);
    if (field == nullptr)
        throw UnsupportedFormat();
    return *field;
}

Node ExpressionParser::named(const std::string& word) {
    if (word == "REC") {
        expect("->");
        const Field& field = fieldName();
        return pool_.field(field.isScalar() ? Kind::Field : Kind::FieldBytes, field);
    }
    if (accept("(")) {
        const Node result = word == "sizeof" ? sizeOf() : call(word);
        expect(")");
        return result;
    }
    if (word == "true" || word == "false" || word == "NULL")
        return pool_.number(word == "true" ? 1 : 0);
    const auto local = locals_.find(word);
    return local != locals_.end() ? local->second : pool_.unknown();
}

/// `{ type name = value; ... result; }`
Node ExpressionParser::statementExpression() {
    while (true) {
        const std::size_t end = endOfType(next_);
        if (end >= next_ + 2 && at(end).is("=")) {
            const TypeName name = typeName(end - 1);
            const std::string& variable = take().text;
            expect("=");
            const Node value = conditional();
            locals_[variable] = name.type ? pool_.cast(value, *name.type, name.pointee) : value;
            expect(";");
            continue;
        }
        const Node result = conditional();
        expect(";");
        if (accept("}"))
            return result;
    }
}

Node ExpressionParser::sizeOf() {
    const IntType sizeType{longSize_, false};
    if (const std::size_t end = endOfType(next_); at(end).is(")")) {
        const TypeName name = typeName(end);
        return name.type ? pool_.number(name.type->size, sizeType) : pool_.unknown();
    }
    const Node operand = conditional();
    if (operand->kind == Kind::Unknown)
        return operand;
    return pool_.number(operand->field != nullptr ? operand->field->size : operand->type.size, sizeType);
}

Node ExpressionParser::call(std::string_view function) {
    if (const auto kind = fieldHelper(function))
        return pool_.field(*kind, fieldName());
    if (const auto kind = nameTableHelper(function))
        return nameTable(*kind);
    std::vector<Node> arguments;
    while (!at(next_).is(")") && (arguments.empty() || accept(",")))
        arguments.push_back(conditional());
    return callHelper(function, arguments, pool_);
}

/// `value, "separator", {mask, "name"}, ...`, where only Flags has the separator.
Node ExpressionParser::nameTable(Kind kind) {
    Expression expression;
    expression.kind = kind;
    expression.operands.push_back(conditional());
    if (kind == Kind::Flags) {
        expect(",");
        expression.text = conditional()->text;
    }
    while (accept(",") && accept("{")) {
        if (accept("}"))
            continue;
        const Node value = conditional();
        expect(",");
        const Node name = conditional();
        expect("}");
        // An enum name with no value can match nothing, and the number is printed in its place.
        if (value->kind == Kind::Number && name->kind == Kind::String)
            expression.names.push_back({value->number, name->text});
    }
    return pool_.add(std::move(expression));
}

} // namespace wakeline::ftrace
