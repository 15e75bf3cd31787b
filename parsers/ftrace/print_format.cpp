#include "parsers/ftrace/print_format.h"

#include "model/base/text.h"
#include "parsers/ftrace/byte_text.h"
#include "parsers/ftrace/evaluator.h"
#include "parsers/ftrace/expression_parser.h"

namespace wakeline::ftrace {

std::unique_ptr<PrintFormat> PrintFormat::compile(const EventFormat& format, std::uint8_t longSize) {
    auto result = std::make_unique<PrintFormat>();
    try {
        const std::vector<const Expression*> nodes =
            ExpressionParser(format, longSize, result->pool_).parseAll();
        auto string = FormatString::parse(nodes.front()->text, longSize);
        if (nodes.front()->kind != Expression::Kind::String || !string)
            return nullptr;
        result->string_ = std::move(*string);

        std::size_t used = 1;
        const auto next = [&] { return used < nodes.size() ? nodes[used++] : throw UnsupportedFormat(); };
        for (const Conversion& conversion : result->string_.conversions) {
            Arguments& arguments = result->arguments_.emplace_back();
            arguments.width = conversion.padding.width == Padding::fromArgument ? next() : nullptr;
            arguments.precision = conversion.padding.precision == Padding::fromArgument ? next() : nullptr;
            arguments.value = next();
        }
    } catch (const UnsupportedFormat&) {
        return nullptr;
    }
    return result;
}

bool PrintFormat::append(std::string_view payload, const Kernel& kernel, std::string& out) const {
    const std::size_t start = out.size();
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
        out += string_.conversions[index].before;
        if (!appendConversion(index, payload, kernel, out)) {
            out.resize(start);
            return false;
        }
    }
    out += string_.tail;
    return true;
}

bool PrintFormat::appendConversion(std::size_t index, std::string_view payload, const Kernel& kernel,
                                   std::string& out) const {
    const Conversion& conversion = string_.conversions[index];
    const Arguments& arguments = arguments_[index];
    const Evaluator evaluator(payload, kernel);
    Padding padding = conversion.padding;
    if (arguments.width != nullptr || arguments.precision != nullptr) {
        const auto width = arguments.width != nullptr ? evaluator.number(*arguments.width) : 0;
        const auto precision = arguments.precision != nullptr ? evaluator.number(*arguments.precision) : 0;
        if (!width || !precision)
            return false;
        if (arguments.width != nullptr)
            padding.setWidth(static_cast<std::int32_t>(*width));
        if (arguments.precision != nullptr)
            padding.setPrecision(static_cast<std::int32_t>(*precision));
    }

    if (conversion.letter == 's') {
        const std::size_t start = out.size();
        if (!evaluator.appendText(*arguments.value, out))
            return false;
        padText(padding, start, out);
        return true;
    }
    if (const auto value = evaluator.number(*arguments.value)) {
        appendValue(conversion, padding, *value, kernel, out);
        return true;
    }
    if (conversion.letter != 'p')
        return false;
    if (conversion.extension.empty()) {
        // Such as `page=`, computed from a kernel variable. It repeats another field, so the rest is worth
        // having.
        out += '?';
        return true;
    }
    const auto bytes = evaluator.bytes(*arguments.value);
    return bytes && appendPointee(conversion.extension, padding.width, *bytes, kernel.abi(), out);
}

bool PrintFormat::printsAsSymbol(const Field& field) const {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
        const Expression* value = arguments_[index].value;
        while (value->kind == Expression::Kind::Cast)
            value = value->operands[0];
        const std::string_view extension = string_.conversions[index].extension;
        if (value->field == &field && !extension.empty() && contains("sSfFB", extension.substr(0, 1)))
            return true;
    }
    return false;
}

} // namespace wakeline::ftrace
