#pragma once

#include "parsers/ftrace/expression.h"

// What the macros and built-in functions in a print format stand for.

namespace wakeline::ftrace {

/// For those that take the bare name of a field, such as `__get_str`.
std::optional<Expression::Kind> fieldHelper(std::string_view function);

/// For those that take a table of names, such as `__print_flags`.
std::optional<Expression::Kind> nameTableHelper(std::string_view function);

/// For those that take values. Any other function gives an Unknown.
const Expression* callHelper(std::string_view function, const std::vector<const Expression*>& arguments,
                             ExpressionPool& pool);

} // namespace wakeline::ftrace
