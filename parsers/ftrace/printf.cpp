#include "parsers/ftrace/printf.h"

#include "model/base/text.h"

#include <algorithm>

namespace wakeline::ftrace {
namespace {

/// Damaged formats must not make one event's text enormous.
constexpr int maxWidth = 16384;

int takeCount(std::string_view& text) {
    if (text.starts_with('*')) {
        text.remove_prefix(1);
        return Padding::fromArgument;
    }
    int count = Padding::absent;
    for (; !text.empty() && isDigit(text.front()); text.remove_prefix(1))
        count = std::min(maxWidth, std::max(count, 0) * 10 + (text.front() - '0'));
    return count;
}

void takeFlags(std::string_view& text, Conversion& conversion) {
    for (; !text.empty(); text.remove_prefix(1)) {
        const char flag = text.front();
        if (flag == '-')
            conversion.padding.alignLeft = true;
        else if (flag == '0')
            conversion.padWithZeros = true;
        else if (flag == '#')
            conversion.showBase = true;
        else if (flag == '+' || flag == ' ')
            conversion.positiveSign = conversion.positiveSign == '+' ? '+' : flag;
        else
            return;
    }
}

std::uint8_t takeSize(std::string_view& text, std::uint8_t longSize) {
    const std::string_view modifier = text.substr(0, text.find_first_not_of("hlLzZtj"));
    text.remove_prefix(modifier.size());
    if (modifier.empty())
        return 4;
    if (modifier.starts_with('h'))
        return modifier == "h" ? 2 : 1;
    return modifier == "ll" || modifier == "L" || modifier == "j" ? 8 : longSize;
}

bool takeConversion(std::string_view& text, std::uint8_t longSize, Conversion& conversion) {
    takeFlags(text, conversion);
    conversion.padding.width = takeCount(text);
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        const int precision = takeCount(text);
        conversion.padding.precision = precision == Padding::absent ? 0 : precision;
    }
    conversion.type.size = takeSize(text, longSize);
    if (text.empty() || !contains("diuxXocsp", text.substr(0, 1)))
        return false;
    conversion.letter = text.front();
    text.remove_prefix(1);
    conversion.type.isSigned = conversion.letter == 'd' || conversion.letter == 'i';
    if (conversion.letter == 'p') {
        conversion.type.size = longSize;
        for (; !text.empty() && (isLetter(text.front()) || isDigit(text.front())); text.remove_prefix(1))
            conversion.extension += text.front();
    }
    return true;
}

void appendInteger(const Conversion& conversion, const Padding& padding, std::uint64_t value,
                   std::string& out) {
    const bool negative = conversion.type.isSigned && static_cast<std::int64_t>(value) < 0;
    const int base = conversion.letter == 'x' || conversion.letter == 'X' ? 16
                     : conversion.letter == 'o'                           ? 8
                                                                          : 10;
    const std::size_t start = out.size();
    if (negative)
        out += '-';
    else if (conversion.type.isSigned && conversion.positiveSign != '\0')
        out += conversion.positiveSign;
    if (conversion.showBase && base != 10) // unlike C, the kernel writes 0x0
        out += base == 16 ? "0x" : value != 0 ? "0" : "";
    const std::size_t digitsStart = out.size();
    appendNumber(out, negative ? 0 - value : value, base);
    for (std::size_t at = start; conversion.letter == 'X' && at < out.size(); ++at)
        out[at] = isLetter(out[at]) ? static_cast<char>(out[at] - 'a' + 'A') : out[at];

    int zeros = padding.precision - static_cast<int>(out.size() - digitsStart);
    if (conversion.padWithZeros && !padding.alignLeft)
        zeros = std::max(zeros, padding.width - static_cast<int>(out.size() - start));
    if (zeros > 0)
        out.insert(digitsStart, static_cast<std::size_t>(zeros), '0');
    padText({padding.width, Padding::absent, padding.alignLeft}, start, out);
}

void appendPointer(const Conversion& conversion, std::uint64_t value, const Kernel& kernel,
                   std::string& out) {
    const char kind = conversion.extension.empty() ? '\0' : conversion.extension.front();
    const auto signedValue = static_cast<std::int64_t>(IntType{conversion.type.size, true}.wrap(value));
    if (kind == 's' || kind == 'f') {
        kernel.appendSymbol(value, Kernel::SymbolStyle::WithModule, out);
    } else if (kind == 'S' || kind == 'F' || kind == 'B') {
        kernel.appendSymbol(value, Kernel::SymbolStyle::WithOffset, out);
    } else if (kind == 'e' && signedValue < 0 && signedValue > -4096) {
        appendNumber(out, signedValue);
    } else if (kind == 'x' || kind == 'K' || value == 0) {
        const std::size_t start = out.size();
        appendNumber(out, value, 16);
        out.insert(start, start + std::size_t{2} * conversion.type.size - out.size(), '0');
    } else { // the kernel would print a hash that no file records; trace-cmd prints this
        appendNumber(out += "0x", value, 16);
    }
}

} // namespace

void Padding::setWidth(std::int32_t value) {
    alignLeft = alignLeft || value < 0;
    width = std::abs(std::clamp(value, -maxWidth, maxWidth));
}

void Padding::setPrecision(std::int32_t value) {
    precision = std::clamp(value, 0, maxWidth);
}

bool Conversion::printsAddress() const {
    return extension.empty() || contains("sSfFBxKe", std::string_view(extension).substr(0, 1));
}

std::optional<FormatString> FormatString::parse(std::string_view text, std::uint8_t longSize) {
    FormatString format;
    while (!text.empty()) {
        const bool hasPercent = contains(text, "%");
        format.tail += takeUntil(text, '%');
        if (!hasPercent)
            break;
        if (text.starts_with('%')) {
            format.tail += '%';
            text.remove_prefix(1);
            continue;
        }
        Conversion& conversion = format.conversions.emplace_back();
        conversion.before.swap(format.tail);
        if (!takeConversion(text, longSize, conversion))
            return std::nullopt;
    }
    return format;
}

void appendValue(const Conversion& conversion, const Padding& padding, std::uint64_t value,
                 const Kernel& kernel, std::string& out) {
    value = conversion.type.wrap(value);
    if (conversion.letter != 'p' && conversion.letter != 'c')
        return appendInteger(conversion, padding, value, out);
    const std::size_t start = out.size();
    if (conversion.letter == 'p')
        appendPointer(conversion, value, kernel, out);
    else if (static_cast<char>(value) != '\0')
        out += static_cast<char>(value);
    padText({padding.width, Padding::absent, padding.alignLeft}, start, out);
}

void padText(const Padding& padding, std::size_t start, std::string& out) {
    if (padding.precision >= 0)
        out.resize(std::min(out.size(), start + static_cast<std::size_t>(padding.precision)));
    if (const int spaces = padding.width - static_cast<int>(out.size() - start); spaces > 0)
        out.insert(padding.alignLeft ? out.size() : start, static_cast<std::size_t>(spaces), ' ');
}

} // namespace wakeline::ftrace
