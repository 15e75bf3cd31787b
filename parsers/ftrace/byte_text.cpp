#include "parsers/ftrace/byte_text.h"

#include "model/base/text.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

namespace wakeline::ftrace {
namespace {

constexpr ByteOrder networkOrder{true};

bool bitAt(std::string_view bitmap, std::size_t bit, Abi abi) {
    const std::size_t wordBits = std::size_t{8} * abi.longSize;
    const std::size_t offset = bit / wordBits * abi.longSize;
    return offset + abi.longSize <= bitmap.size() &&
           (abi.order.load(bitmap.data() + offset, abi.longSize) >> bit % wordBits & 1) != 0;
}

void appendIpv4(std::string_view bytes, bool withZeros, std::string& out) {
    for (std::size_t at = 0; at < 4; ++at)
        fmt::format_to(std::back_inserter(out), "{}{:0{}}", at == 0 ? "" : ".",
                       unsigned{static_cast<unsigned char>(bytes[at])}, withZeros ? 3 : 1);
}

void appendIpv6(std::string_view bytes, std::string_view extension, std::string& out) {
    if (extension.starts_with('I') && contains(extension, "c")) {
        char text[INET6_ADDRSTRLEN];
        out += inet_ntop(AF_INET6, bytes.data(), text, sizeof text);
        return;
    }
    for (std::size_t at = 0; at < 16; at += 2)
        appendHexBytes(bytes.substr(at, 2), "", out += at != 0 && extension.starts_with('I') ? ":" : "");
}

bool appendSocketAddress(std::string_view extension, std::string_view bytes, Abi abi, std::string& out) {
    constexpr std::uint16_t linuxInet = 2;
    constexpr std::uint16_t linuxInet6 = 10;
    if (bytes.size() < 8)
        return false;
    const auto family = abi.order.load<std::uint16_t>(bytes.data());
    const bool withPort = contains(extension, "p");
    if (family == linuxInet) {
        appendIpv4(bytes.substr(4), extension.starts_with('i'), out);
    } else if (family == linuxInet6 && bytes.size() >= 24) {
        appendIpv6(bytes.substr(8), extension, out += withPort ? "[" : "");
        out += withPort ? "]" : "";
    } else {
        out += "(einval)";
        return true;
    }
    if (withPort)
        appendNumber(out += ':', networkOrder.load<std::uint16_t>(bytes.data() + 2));
    return true;
}

bool appendIpAddress(std::string_view extension, std::string_view bytes, Abi abi, std::string& out) {
    const std::string_view form = extension.substr(1);
    if (form.starts_with('S'))
        return appendSocketAddress(extension, bytes, abi, out);
    if (form.starts_with('4') && bytes.size() >= 4) {
        std::string address(bytes.substr(0, 4));
        if (form == "4l" || (form == "4h" && !abi.order.isBigEndian))
            std::ranges::reverse(address);
        appendIpv4(address, extension.starts_with('i'), out);
        return true;
    }
    if (!form.starts_with('6') || bytes.size() < 16)
        return false;
    appendIpv6(bytes, extension, out);
    return true;
}

void appendUuid(std::string_view extension, std::string_view bytes, std::string& out) {
    const bool littleEndian = extension == "Ul" || extension == "UL";
    std::string text;
    std::size_t at = 0;
    for (const std::size_t length : {4U, 2U, 2U, 2U, 6U}) {
        std::string group(bytes.substr(at, length));
        if (littleEndian && at < 8)
            std::ranges::reverse(group);
        appendHexBytes(group, "", text += at == 0 ? "" : "-");
        at += length;
    }
    for (const char c : text)
        out += isLetter(c) && (extension == "UB" || extension == "UL") ? static_cast<char>(c - 'a' + 'A') : c;
}

void appendMacAddress(std::string_view extension, std::string_view bytes, std::string& out) {
    std::string address(bytes.substr(0, 6));
    if (extension.ends_with('R'))
        std::ranges::reverse(address);
    appendHexBytes(address, extension.starts_with('m') ? "" : extension == "MF" ? "-" : ":", out);
}

} // namespace

void appendHexBytes(std::string_view bytes, std::string_view separator, std::string& out) {
    constexpr std::string_view digits = "0123456789abcdef";
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const auto byte = static_cast<unsigned char>(bytes[at]);
        out.append(at == 0 ? "" : separator).append({digits[byte >> 4], digits[byte & 15]});
    }
}

void appendBitmapWords(std::string_view bitmap, std::size_t bits, Abi abi, std::string& out) {
    for (std::size_t digit = (bits + 3) / 4; digit-- > 0;) {
        unsigned value = 0;
        for (unsigned bit = 0; bit < 4 && digit * 4 + bit < bits; ++bit)
            value |= bitAt(bitmap, digit * 4 + bit, abi) ? 1U << bit : 0;
        appendNumber(out, value, 16);
        out += digit % 8 == 0 && digit != 0 ? "," : "";
    }
}

void appendBitmapList(std::string_view bitmap, std::size_t bits, Abi abi, std::string& out) {
    const std::size_t start = out.size();
    for (std::size_t bit = 0; bit < bits; ++bit) {
        if (!bitAt(bitmap, bit, abi))
            continue;
        appendNumber(out += out.size() == start ? "" : ",", bit);
        const std::size_t first = bit;
        while (bit + 1 < bits && bitAt(bitmap, bit + 1, abi))
            ++bit;
        if (bit != first)
            appendNumber(out += '-', bit);
    }
}

bool appendPointee(std::string_view extension, int width, std::string_view bytes, Abi abi, std::string& out) {
    const auto count = static_cast<std::size_t>(std::max(width, 0));
    switch (extension.front()) {
    case 'I':
    case 'i': return appendIpAddress(extension, bytes, abi, out);
    case 'M':
    case 'm':
        if (bytes.size() >= 6)
            appendMacAddress(extension, bytes, out);
        return bytes.size() >= 6;
    case 'U':
        if (bytes.size() >= 16)
            appendUuid(extension, bytes, out);
        return bytes.size() >= 16;
    case 'h':
        appendHexBytes(bytes.substr(0, width < 0 ? 1 : std::min<std::size_t>(count, 64)),
                       extension == "hC"   ? ":"
                       : extension == "hD" ? "-"
                       : extension == "hN" ? ""
                                           : " ",
                       out);
        return true;
    case 'b': (extension == "bl" ? appendBitmapList : appendBitmapWords)(bytes, count, abi, out); return true;
    case 'a':
        if (!isIntegerSize(bytes.size()))
            return false;
        out += fmt::format("0x{:0{}x}", abi.order.load(bytes.data(), bytes.size()), bytes.size() * 2);
        return true;
    default: return false;
    }
}

} // namespace wakeline::ftrace
