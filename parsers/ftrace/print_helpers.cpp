#include "parsers/ftrace/print_helpers.h"

namespace wakeline::ftrace {

std::optional<Expression::Kind> fieldHelper(std::string_view function) {
    if (!function.starts_with("__get_"))
        return std::nullopt;
    function.remove_prefix(function.starts_with("__get_rel_") ? 10 : 6);
    if (function == "str" || function == "dynamic_array" || function == "sockaddr")
        return Expression::Kind::FieldBytes;
    if (function == "bitmask" || function == "cpumask")
        return Expression::Kind::FieldBitmap;
    return function == "dynamic_array_len" ? std::optional(Expression::Kind::FieldLength) : std::nullopt;
}

std::optional<Expression::Kind> nameTableHelper(std::string_view function) {
    if (function.starts_with("__print_flags"))
        return Expression::Kind::Flags;
    return function.starts_with("__print_symbolic") ? std::optional(Expression::Kind::Symbolic)
                                                    : std::nullopt;
}

const Expression* callHelper(std::string_view function, const std::vector<const Expression*>& arguments,
                             ExpressionPool& pool) {
    if (arguments.empty())
        return pool.unknown();
    if (function == "__builtin_expect")
        return arguments[0];
    if (function == "__builtin_constant_p")
        return pool.number(arguments[0]->kind == Expression::Kind::Number ? 1 : 0);
    if (function == "__builtin_choose_expr" && arguments.size() == 3)
        return pool.conditional(arguments[0], arguments[1], arguments[2]);
    if (function == "__print_ns_to_secs" || function == "__print_ns_without_secs")
        return pool.binary(function == "__print_ns_to_secs" ? Operator::Divide : Operator::Remainder,
                           arguments[0], pool.number(1'000'000'000, {8, false}));

    Expression expression;
    expression.operands = arguments;
    if ((function == "__print_hex" || function == "__print_hex_str") && arguments.size() == 2) {
        expression.kind = Expression::Kind::HexBytes;
        expression.text.append(function == "__print_hex" ? " " : "");
    } else if (function == "__print_array" && arguments.size() == 3) {
        expression.kind = Expression::Kind::ArrayOfHex;
    }
    return pool.add(std::move(expression));
}

} // namespace wakeline::ftrace
