#include "parsers/ftrace/expression.h"

#include "parsers/ftrace/c_lexer.h"

namespace wakeline::ftrace {
namespace {

using Kind = Expression::Kind;

constexpr std::size_t maxCost = 2000;

Expression make(Kind kind, IntType type, std::vector<const Expression*> operands = {}) {
    Expression expression;
    expression.kind = kind;
    expression.type = type;
    expression.operands = std::move(operands);
    return expression;
}

} // namespace

ExpressionPool::Node ExpressionPool::add(Expression expression) {
    for (const Node operand : expression.operands)
        expression.cost += operand->cost;
    if (expression.cost > maxCost)
        throw UnsupportedFormat();
    return &nodes_.emplace_back(std::move(expression));
}

ExpressionPool::Node ExpressionPool::number(std::uint64_t value, IntType type) {
    Expression expression = make(Kind::Number, type);
    expression.number = type.wrap(value);
    return add(std::move(expression));
}

ExpressionPool::Node ExpressionPool::string(std::string text) {
    Expression expression = make(Kind::String, {});
    expression.text = std::move(text);
    return add(std::move(expression));
}

ExpressionPool::Node ExpressionPool::field(Kind kind, const Field& field) {
    Expression expression = make(kind, kind == Kind::Field ? field.type : IntType{4, false});
    expression.field = &field;
    expression.innerType = field.type;
    return add(std::move(expression));
}

ExpressionPool::Node ExpressionPool::cast(Node operand, IntType type, IntType pointee) {
    if (operand->kind == Kind::Number)
        return number(operand->number, type);
    if (operand->kind == Kind::Unknown || operand->kind == Kind::String)
        return operand;
    Expression expression = make(Kind::Cast, type, {operand});
    expression.innerType = pointee;
    return add(std::move(expression));
}

ExpressionPool::Node ExpressionPool::binary(Operator op, Node left, Node right) {
    if (left->kind == Kind::Unknown || right->kind == Kind::Unknown)
        return unknown();
    const IntType working = workingType(op, left->type, right->type);
    Expression expression = make(Kind::Binary, op >= Operator::Equal ? IntType{} : working, {left, right});
    if (left->kind == Kind::Number && right->kind == Kind::Number) {
        const auto value = apply(op, working, left->number, right->number);
        return value ? number(*value, expression.type) : unknown();
    }
    expression.op = op;
    expression.innerType = working;
    return add(std::move(expression));
}

ExpressionPool::Node ExpressionPool::conditional(Node condition, Node whenTrue, Node whenFalse) {
    if (condition->kind == Kind::Number)
        return condition->number != 0 ? whenTrue : whenFalse;
    return add(make(Kind::Conditional, commonType(whenTrue->type, whenFalse->type),
                    {condition, whenTrue, whenFalse}));
}

ExpressionPool::Node ExpressionPool::element(Node array, Node index) {
    return add(make(Kind::Element, array->innerType, {array, index}));
}

} // namespace wakeline::ftrace
