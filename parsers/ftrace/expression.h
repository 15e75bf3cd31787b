#pragma once

#include "parsers/ftrace/event_format.h"

#include <deque>

namespace wakeline::ftrace {

/// One node of an argument of a print format.
struct Expression {
    enum class Kind : std::uint8_t {
        Unknown, ///< a name that only the kernel can resolve, or anything computed from one
        Number,
        String,
        Field,
        FieldBytes,
        FieldLength,
        FieldBitmap,
        Cast,
        Binary,
        Conditional,
        Element,    ///< operands: bytes, index
        Flags,      ///< operands: value; `text` separates the names
        Symbolic,   ///< operands: value
        HexBytes,   ///< operands: bytes, length; `text` separates them
        ArrayOfHex, ///< operands: bytes, count, element size
    };
    struct NamedValue {
        std::uint64_t value = 0;
        std::string name;
    };

    Kind kind = Kind::Unknown;
    /// Of the value, if it is a number.
    IntType type;
    /// For Binary, the type in which it computes. For bytes and pointers, the type of an element.
    IntType innerType{1, false};
    Operator op = Operator::Add;
    std::uint64_t number = 0;
    const Field* field = nullptr;
    std::vector<const Expression*> operands;
    std::string text;
    std::vector<NamedValue> names;
    /// The most nodes that evaluating this can visit. Bounding it bounds both time and stack.
    std::size_t cost = 1;
};

/// Makes and owns expressions. It gives each its C type and folds constants, which is most of a kernel's
/// print formats. Throws UnsupportedFormat when one grows too costly.
class ExpressionPool {
public:
    using Node = const Expression*;

    Node unknown() { return add({}); }
    Node number(std::uint64_t value, IntType type = {});
    Node string(std::string text);
    Node field(Expression::Kind kind, const Field& field);
    Node cast(Node operand, IntType type, IntType pointee = {1, false});
    Node binary(Operator op, Node left, Node right);
    Node conditional(Node condition, Node whenTrue, Node whenFalse);
    Node element(Node array, Node index);
    /// 1 or 0.
    Node truth(Node operand) { return binary(Operator::NotEqual, operand, number(0)); }
    Node add(Expression expression);

private:
    std::deque<Expression> nodes_;
};

} // namespace wakeline::ftrace
