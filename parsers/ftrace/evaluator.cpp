#include "parsers/ftrace/evaluator.h"

#include "model/base/text.h"
#include "parsers/ftrace/byte_text.h"

namespace wakeline::ftrace {

using Kind = Expression::Kind;

const Expression* Evaluator::chosenBranch(const Expression& conditional) const {
    const Expression& condition = *conditional.operands[0];
    // An array is a pointer that is never null.
    const auto value = condition.kind == Kind::FieldBytes ? 1 : number(condition);
    return value ? conditional.operands[*value != 0 ? 1 : 2] : nullptr;
}

std::optional<std::uint64_t> Evaluator::number(const Expression& expression) const {
    switch (expression.kind) {
    case Kind::Number: return expression.number;
    case Kind::Field: return expression.field->number(payload_, abi_.order);
    case Kind::FieldLength: {
        const auto data = expression.field->bytes(payload_, abi_.order);
        return data ? std::optional<std::uint64_t>(data->size()) : std::nullopt;
    }
    case Kind::Cast:
    case Kind::Conditional: {
        const Expression* operand =
            expression.kind == Kind::Cast ? expression.operands[0] : chosenBranch(expression);
        const auto value = operand != nullptr ? number(*operand) : std::nullopt;
        return value ? std::optional(expression.type.wrap(*value)) : std::nullopt;
    }
    case Kind::Binary: {
        const auto left = number(*expression.operands[0]);
        const auto right = number(*expression.operands[1]);
        return left && right ? apply(expression.op, expression.innerType, *left, *right) : std::nullopt;
    }
    case Kind::Element: return element(expression);
    default: return std::nullopt;
    }
}

std::optional<std::uint64_t> Evaluator::element(const Expression& expression) const {
    const auto array = bytes(*expression.operands[0]);
    const auto index = number(*expression.operands[1]);
    const std::size_t size = expression.type.size;
    if (!array || !index || *index >= array->size() / size)
        return std::nullopt;
    return expression.type.wrap(abi_.order.load(array->data() + *index * size, size));
}

std::optional<std::string_view> Evaluator::bytes(const Expression& expression) const {
    switch (expression.kind) {
    case Kind::String: return expression.text;
    case Kind::FieldBytes: return expression.field->bytes(payload_, abi_.order);
    case Kind::Cast: return bytes(*expression.operands[0]);
    case Kind::Conditional: {
        const Expression* branch = chosenBranch(expression);
        return branch != nullptr ? bytes(*branch) : std::nullopt;
    }
    case Kind::Binary: { // a pointer into an array
        const auto array = expression.op == Operator::Add ? bytes(*expression.operands[0]) : std::nullopt;
        const auto index = array ? number(*expression.operands[1]) : std::nullopt;
        const std::size_t size = expression.operands[0]->innerType.size;
        if (!array || !index || *index > array->size() / size)
            return std::nullopt;
        return array->substr(*index * size);
    }
    default: return std::nullopt;
    }
}

bool Evaluator::appendText(const Expression& expression, std::string& out) const {
    switch (expression.kind) {
    case Kind::Conditional: {
        const Expression* branch = chosenBranch(expression);
        return branch != nullptr && appendText(*branch, out);
    }
    case Kind::Flags:
    case Kind::Symbolic: return appendNames(expression, out);
    case Kind::HexBytes:
    case Kind::ArrayOfHex: return appendHex(expression, out);
    case Kind::FieldBitmap: {
        const auto bitmap = expression.field->bytes(payload_, abi_.order);
        if (bitmap)
            appendBitmapWords(*bitmap, bitmap->size() * 8, abi_, out);
        return bitmap.has_value();
    }
    default: return appendPointedText(expression, out);
    }
}

bool Evaluator::appendPointedText(const Expression& expression, std::string& out) const {
    if (const auto text = bytes(expression)) {
        out += untilNul(*text);
        return true;
    }
    const auto value = number(expression);
    if (!value)
        return false;
    const std::uint64_t address = IntType{abi_.longSize, false}.wrap(*value);
    if (const std::string* text = kernel_.stringAt(address))
        out += *text;
    else if (address == 0)
        out += "(null)";
    else
        appendNumber(out += "0x", address, 16);
    return true;
}

bool Evaluator::appendNames(const Expression& expression, std::string& out) const {
    const Expression& operand = *expression.operands[0];
    const auto value = number(operand);
    if (!value)
        return false;
    // The kernel passes an unsigned long, or a u64 to the _u64 forms.
    const IntType passed{std::max(abi_.longSize, operand.type.size), false};
    std::uint64_t rest = passed.wrap(*value);
    if (expression.kind == Kind::Symbolic) {
        for (const Expression::NamedValue& entry : expression.names) {
            if (passed.wrap(entry.value) == rest) {
                out += entry.name;
                return true;
            }
        }
        appendNumber(out += "0x", rest, 16);
        return true;
    }

    std::string_view separator;
    for (auto entry = expression.names.begin(); entry != expression.names.end() && rest != 0; ++entry) {
        if (const std::uint64_t mask = passed.wrap(entry->value); (rest & mask) == mask) {
            out.append(separator).append(entry->name);
            separator = expression.text;
            rest &= ~mask;
        }
    }
    if (rest != 0)
        appendNumber(out.append(separator).append("0x"), rest, 16);
    return true;
}

bool Evaluator::appendHex(const Expression& expression, std::string& out) const {
    const auto data = bytes(*expression.operands[0]);
    const auto count = number(*expression.operands[1]);
    if (!data || !count)
        return false;
    if (expression.kind == Kind::HexBytes) {
        appendHexBytes(data->substr(0, *count), expression.text, out);
        return true;
    }
    const std::uint64_t size = number(*expression.operands[2]).value_or(0);
    if (!isIntegerSize(size))
        return false;
    out += '{';
    for (std::size_t index = 0; index < std::min(*count, data->size() / size); ++index)
        appendNumber(out += index == 0 ? "0x" : ",0x", abi_.order.load(data->data() + index * size, size),
                     16);
    out += '}';
    return true;
}

} // namespace wakeline::ftrace
