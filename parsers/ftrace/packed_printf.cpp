#include "parsers/ftrace/packed_printf.h"

#include "model/base/text.h"
#include "parsers/ftrace/printf.h"

#include <algorithm>

namespace wakeline::ftrace {
namespace {

/// Reads the arguments in order. They are a stream of bytes, aligned to 4 at most.
class PackedArguments {
public:
    PackedArguments(std::string_view bytes, ByteOrder order) : bytes_(bytes), order_(order) {}

    [[nodiscard]] bool overran() const { return at_ > bytes_.size(); }

    std::uint64_t number(std::size_t size) {
        const std::size_t alignment = std::min<std::size_t>(size, 4);
        at_ = (at_ + alignment - 1) / alignment * alignment + size;
        return overran() ? 0 : order_.load(bytes_.data() + at_ - size, size);
    }
    std::string_view text() {
        const std::string_view result = peekText();
        at_ += result.size() + 1;
        return result;
    }
    [[nodiscard]] std::string_view peekText() const { return overran() ? "" : untilNul(bytes_.substr(at_)); }

private:
    std::string_view bytes_;
    ByteOrder order_;
    std::size_t at_ = 0;
};

/// Newer kernels store the finished text of a %p extension, older ones the pointer.
bool isPreformatted(const Conversion& conversion, const PackedArguments& arguments, const Kernel& kernel) {
    if (conversion.printsAddress())
        return false;
    if (kernel.isAtLeast(4, 17).value_or(false))
        return true;
    const std::string_view text = arguments.peekText();
    return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

std::size_t storedSize(const Conversion& conversion, const Kernel& kernel) {
    if (conversion.letter == 'c')
        return 1;
    return conversion.type.size < 4 && kernel.isAtLeast(6, 14).value_or(false) ? 4 : conversion.type.size;
}

} // namespace

bool appendPackedPrintf(std::string_view formatText, std::string_view bytes, const Kernel& kernel,
                        std::string& out) {
    const auto format = FormatString::parse(formatText, kernel.abi().longSize);
    if (!format)
        return false;
    const std::size_t start = out.size();
    PackedArguments arguments(bytes, kernel.abi().order);
    for (const Conversion& conversion : format->conversions) {
        out += conversion.before;
        Padding padding = conversion.padding;
        if (padding.width == Padding::fromArgument)
            padding.setWidth(static_cast<std::int32_t>(arguments.number(4)));
        if (padding.precision == Padding::fromArgument)
            padding.setPrecision(static_cast<std::int32_t>(arguments.number(4)));

        if (conversion.letter == 's') {
            const std::size_t textStart = out.size();
            padText(padding, textStart, out += arguments.text());
        } else if (conversion.letter == 'p' && isPreformatted(conversion, arguments, kernel)) {
            out += arguments.text();
        } else {
            appendValue(conversion, padding, arguments.number(storedSize(conversion, kernel)), kernel, out);
        }
    }
    out += format->tail;
    if (arguments.overran())
        out.resize(start);
    return !arguments.overran();
}

} // namespace wakeline::ftrace
